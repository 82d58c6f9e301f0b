// Deciding whether an edit can be built by repeating a few recorded commands.
#pragma once

#include <optional>
#include <vector>

#include "eval/submission.h"
#include "toolchain/journal.h"

namespace cairn::eval {

/// What a run of the build script left. Paths are absolute.
struct BuildRecord {
  std::vector<toolchain::BuildStep> steps;
  /// For each file of the package that is a plain copy of a source or of a step's output, its original.
  /// A library that has none is listed with an empty path.
  std::map<fs::path, fs::path> originals;
};

struct ReplayPlan {
  std::vector<toolchain::BuildStep> steps;  ///< In an order that builds each input before its use.
  std::map<fs::path, fs::path> copies;      ///< The package's files to renew, each with its original.
};

/// Empty if the record cannot account for everything that the changed files affect, so the script must run.
[[nodiscard]] std::optional<ReplayPlan> plan_replay(const BuildRecord& record, const std::vector<fs::path>& changed);

}  // namespace cairn::eval
