// Turning a submission into a folder that `cann_bench` imports from.
#pragma once

#include <string>

#include "eval/confinement.h"
#include "eval/result.h"
#include "eval/submission.h"

namespace cairn::eval {

struct BuildRequest {
  const Submission& submission;
  Confinement confinement;
  fs::path package;                ///< The folder to fill.
  std::string toolchain_identity;  ///< An earlier build is reused only if this is the same.
  double timeout_seconds = 600;
  bool from_clean = false;
  bool has_chosen_memory = false;  ///< If not, the cap on memory is the machine's, and passing it is no fault.
  Announce announce;
  fs::path workspace;                ///< Empty: the submission's own in the cache.
  bool has_vendors_toolkit = false;  ///< It then lacks nothing, and an aclnn project's installer joins the package.
};

/// The object cache of the submission in that folder, which no other submission can read or write.
[[nodiscard]] fs::path submission_objects(const Submission& submission);

/// Runs build.sh on a copy of the submission, or replays the commands that an edit since its last run affects.
/// A failure of the submission's comes back in the result.
[[nodiscard]] BuildResult build_submission(const BuildRequest& request);

}  // namespace cairn::eval
