// The confinement that one evaluation gives its submission, and the record of it.
#pragma once

#include "base/json.h"
#include "eval/confinement.h"
#include "eval/settings.h"
#include "eval/submission.h"

namespace cairn::eval {

/// Hides the run's tasks and reports too, and applies the user's caps. For all that runs the submission's code.
[[nodiscard]] Confinement for_submission(Confinement confinement, const Settings& settings, const task::Suite& suite);

/// Keeps tasks that lie in the submission's folder out of its copy. A Model's file may be part of a submission.
[[nodiscard]] Submission without_tasks(Submission submission, const Settings& settings, const task::Suite& suite);

enum class Workers : std::uint8_t { kOneForEachCase, kLongLived };

/// The report's `isolation`, for workers under `policy`.
[[nodiscard]] Json describe_isolation(sandbox::Policy policy, const Settings& settings, Workers workers);

}  // namespace cairn::eval
