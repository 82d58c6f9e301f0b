// Which file of a built submission exports the ModelNew for a task.
#pragma once

#include <string>

#include "eval/submission.h"
#include "task/task.h"

namespace cairn::eval {

/// Paths are relative to `package`, and "" means that there is none.
/// This one is named after the task: 19_ReLU.py, or a folder 19_ReLU.
[[nodiscard]] std::string entry_named_after(const task::Task& task, const Submission& submission,
                                            const fs::path& package);

/// The one that serves whichever task is chosen. Throws InputError if several could.
[[nodiscard]] std::string sole_entry(const Submission& submission, const fs::path& package);

}  // namespace cairn::eval
