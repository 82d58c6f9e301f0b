// Most of a small kernel's compile time would go to the parts of kernel_operator.h that it does not use.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "toolchain/declarations.h"

namespace cairn::toolchain {

/// The #include lines of the parts that declare any of `words`. A name can also be pasted together, so a file that
/// does not compile with these must be tried with all.
[[nodiscard]] std::string choose_headers(const std::vector<Declaration>& declarations,
                                         const std::unordered_set<std::string>& words);

}  // namespace cairn::toolchain
