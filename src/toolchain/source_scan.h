// A quick look through a source file and the user's headers that it includes, before the compiler runs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace cairn::toolchain {

struct SourceScan {
  /// The source and the user's headers. It errs towards too many: conditions are not evaluated.
  std::vector<fs::path> files;
  /// The new text of those files that hold a launch, or a cast of a count.
  std::map<fs::path, std::string> rewritten;
  bool uses_torch = false;
  /// The PyTorch headers that are included unconditionally and before any macro that could change them.
  std::vector<std::string> leading_torch_headers;
};

[[nodiscard]] SourceScan scan_source(const fs::path& source, const std::vector<fs::path>& include_folders);

}  // namespace cairn::toolchain
