// Make's syntax for "this object was built from these files".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cairn::toolchain {

/// The prerequisites of the one rule in `text`.
[[nodiscard]] std::vector<fs::path> parse_dependency_file(std::string_view text);

[[nodiscard]] std::string format_dependency_file(std::string_view target, const std::vector<fs::path>& dependencies);

}  // namespace cairn::toolchain
