// A quick look through a source file and the user's headers that it includes, before the compiler runs.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/files.h"
#include "toolchain/conditionals.h"

namespace cairn::toolchain {

struct SourceScan {
  /// The source and the user's headers. It errs towards too many: conditions are not evaluated.
  std::vector<fs::path> files;
  /// The new text of those files that hold what a stock compiler cannot do, such as a launch.
  std::map<fs::path, std::string> rewritten;
  std::map<fs::path, std::vector<LineRange>> host_branches;
  std::unordered_set<std::string> words;  ///< All their identifiers.
  bool uses_matmul = false;
  bool uses_torch = false;
  /// The PyTorch headers that are included unconditionally and before any macro that could change them.
  std::vector<std::string> leading_torch_headers;
};

/// `workspace_from_end` is that of rewrite_workspaces.
[[nodiscard]] SourceScan scan_source(const fs::path& source, const std::vector<fs::path>& include_folders,
                                     std::size_t workspace_from_end = 0);

}  // namespace cairn::toolchain
