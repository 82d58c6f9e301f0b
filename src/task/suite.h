// Finding tasks under a folder, and choosing among them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "task/task.h"

namespace cairn::task {

/// An empty list selects everything.
struct Selection {
  std::vector<std::string> operators;  ///< Names, folder names or rel_paths; letter case and underscores are ignored.
  std::vector<int> levels;
  std::vector<std::int64_t> case_ids;
  std::string hardware = "910b2";  ///< Whose anchors: a metadata label, or a device name such as "Ascend910B2".
  /// Put the error of a selected task that cannot be read in Suite::unreadable, and go on without it.
  bool skip_unreadable = false;
  std::string part = "full";  ///< "micro" keeps the operators of the quick suite.
  int hidden_count = 0;       ///< Fresh cases to draw for each task, after its listed ones.
  std::uint64_t hidden_seed = 0;
  bool wants_small = false;  ///< Fill in Case::small where the task's rules give it.
};

struct Suite {
  fs::path root;            ///< What each rel_path is relative to.
  std::string version;      ///< From metadata/VERSION, or "" without one.
  std::vector<Task> tasks;  ///< Sorted by path; never empty, and each has a case.
  std::vector<std::string> unreadable;
  std::string anchor_statement;  ///< What the metadata file itself says of its source, or "".
};

struct TaskFolders {
  fs::path root;
  std::vector<fs::path> folders;
};

/// The folders of the selected tasks, without reading their cases. Throws as load_suite does.
[[nodiscard]] TaskFolders find_tasks(const fs::path& folder, const Selection& selection);

/// Keeps the cases with these ids, or all if there are none, and the tasks that still have one.
/// Throws InputError if an id matches nothing.
void keep_cases(const std::vector<std::int64_t>& ids, std::vector<Task>& tasks);

/// Reads the selected tasks at or below `folder`: a suite's root, a level or one operator. Only those are read whole.
/// Throws InputError if a selected task is malformed, or an operator, level or case id matches nothing.
[[nodiscard]] Suite load_suite(const fs::path& folder, const Selection& selection = {});

}  // namespace cairn::task
