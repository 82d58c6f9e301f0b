// The .run file in which an aclnn project delivers its operators.
#pragma once

#include "eval/confinement.h"
#include "eval/result.h"

namespace cairn::eval::silicon {

/// True for a cann_bench*.run that is no link.
[[nodiscard]] bool is_installer(const fs::path& file);

/// Copies each cann_bench*.run in `folder` into `package`. It follows no link.
void collect_installers(const fs::path& folder, const fs::path& package);

/// Runs those in `package`, confined, into a folder there and never into the user's toolkit. It then points
/// `confinement` at the operators. A failure goes to `build`.
void run_installers(const fs::path& package, double timeout_seconds, Confinement& confinement, BuildResult& build);

}  // namespace cairn::eval::silicon
