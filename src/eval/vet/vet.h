// Vetting tasks: `cairn tasks check` and `cairn tasks compare`. Each reports a task as it ends, and gives them all.
#pragma once

#include <functional>

#include "eval/settings.h"
#include "eval/vet/remarks.h"

namespace cairn::eval::vet {

using Report = std::function<void(const TaskRemarks&)>;

/// Whether each task loads, runs, repeats, and tells right answers from wrong ones.
[[nodiscard]] std::vector<TaskRemarks> check_tasks(Settings settings, const Report& report);

/// Whether, on each task's cases, the reference of its namesake in `other_tasks` passes as an answer.
[[nodiscard]] std::vector<TaskRemarks> compare_tasks(const Settings& settings, const fs::path& other_tasks,
                                                     const Report& report);

}  // namespace cairn::eval::vet
