// Reading one task from its folder. `root` is what its rel_path is relative to. Errors are InputError.
#pragma once

#include <vector>

#include "base/files.h"
#include "task/task.h"

namespace cairn::task {

/// Without hidden files.
[[nodiscard]] std::vector<fs::path> sorted_entries(const fs::path& folder);

/// One of a task's files is enough, so that a task that lacks another is reported and not passed over.
[[nodiscard]] bool is_task_folder(const fs::path& folder);

/// N for the nearest folder named level<N> from the root down, or 0.
[[nodiscard]] int level_in_path(const fs::path& folder, const fs::path& root);

/// The task as far as proto.yaml and its place tell.
[[nodiscard]] Task load_proto(const fs::path& folder, const fs::path& root);

/// With its cases, but not their anchors.
[[nodiscard]] Task load_task(const fs::path& folder, const fs::path& root);

}  // namespace cairn::task
