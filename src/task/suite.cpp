#include "task/suite.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "base/text.h"
#include "task/metadata.h"
#include "task/rules/generator.h"
#include "task/task_folder.h"

namespace cairn::task {
namespace {

constexpr std::size_t kMostFolders = 20'000;

void find_task_folders(const fs::path& folder, std::set<fs::path>& visited, std::vector<fs::path>& found) {
  std::error_code absent;
  if (!fs::is_directory(folder, absent) || !visited.insert(fs::canonical(folder, absent)).second) return;
  if (visited.size() > kMostFolders) {
    throw InputError(fmt::format("{}: stopped looking for tasks after {} folders", folder.string(), kMostFolders));
  }
  if (is_task_folder(folder)) {
    found.push_back(folder);
    return;
  }
  for (const fs::path& entry : sorted_entries(folder)) find_task_folders(entry, visited, found);
}

fs::path suite_root(const fs::path& folder) {
  for (fs::path above = folder; above != above.parent_path(); above = above.parent_path()) {
    if (above.filename() == "tasks" || above.parent_path().filename() == "bench_lab") return above;
  }
  return folder;
}

/// Nothing for a broken task, which must not stop the search for another.
std::optional<Task> peek(const fs::path& folder, const fs::path& root) {
  try {
    return load_proto(folder, root);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool same_name(std::string_view a, std::string_view b) {
  return replace_all(to_lower(a), "_", "") == replace_all(to_lower(b), "_", "");
}

/// Folder names come first, since they cost no reading.
std::vector<fs::path> folders_of_operator(const std::string& name, const std::vector<fs::path>& folders,
                                          const fs::path& root) {
  std::vector<fs::path> matches;
  for (const fs::path& folder : folders) {
    if (same_name(name, folder.filename().string()) || same_name(name, folder.lexically_relative(root).string())) {
      matches.push_back(folder);
    }
  }
  if (!matches.empty()) return matches;
  std::vector<std::string> names;
  for (const fs::path& folder : folders) {
    const std::optional<Task> task = peek(folder, root);
    names.push_back(task ? task->name : folder.filename().string());
    if (task && (same_name(name, task->name) || same_name(name, task->schema.function))) matches.push_back(folder);
  }
  if (matches.empty()) throw InputError(fmt::format("unknown operator '{}'. {}", name, suggest_name(name, names)));
  return matches;
}

void keep_operators(const std::vector<std::string>& names, const fs::path& root, std::vector<fs::path>& folders) {
  std::set<fs::path> wanted;
  for (const std::string& name : names) {
    for (const fs::path& folder : folders_of_operator(name, folders, root)) wanted.insert(folder);
  }
  std::erase_if(folders, [&](const fs::path& folder) { return !wanted.contains(folder); });
}

/// A suite may list its own quick part. Any other has the operators that Cairn's list names.
void keep_micro_suite(const fs::path& root, std::vector<fs::path>& folders) {
  const fs::path list = fs::path("metadata") / "micro.txt";
  std::error_code absent;
  const fs::path file = fs::exists(root / list, absent) ? root / list : installation_root() / "tasks" / list;
  const std::vector<std::string> names = split(read_text_file(file), '\n');
  std::erase_if(folders, [&](const fs::path& folder) {
    return std::ranges::none_of(
        names, [&](const std::string& name) { return same_name(trim(name), folder.filename().string()); });
  });
  if (folders.empty())
    throw InputError(fmt::format("no selected task is in the micro suite, which {} lists", file.string()));
}

void keep_levels(const std::vector<int>& levels, const fs::path& root, std::vector<fs::path>& folders) {
  std::set<int> present;
  std::erase_if(folders, [&](const fs::path& folder) {
    int level = level_in_path(folder, root);
    if (level == 0) level = load_proto(folder, root).level;
    present.insert(level);
    return std::ranges::count(levels, level) == 0;
  });
  for (const int level : levels) {
    if (present.contains(level)) continue;
    throw InputError(fmt::format("no selected task is at level {}. Choose from: {}.", level, fmt::join(present, ", ")));
  }
}

void add_generated_cases(const Selection& selection, Task& task) {
  if (!selection.wants_small && selection.hidden_count == 0) return;
  const std::optional<rules::Rules> rules = rules::load_rules(task);
  if (!rules) {
    if (selection.hidden_count == 0) return;
    throw InputError(
        fmt::format("{}: hidden cases are drawn from a rules.yaml, and this task has none", task.folder.string()));
  }
  if (selection.wants_small) {
    std::map<std::pair<std::int64_t, std::string>, std::shared_ptr<const Case>> twins;
    const auto key = [](const Case& of) { return std::pair(of.id, rules::case_signature(of, /*with_ranges=*/true)); };
    for (const rules::GeneratedCase& generated : rules::public_cases(task, *rules, /*with_twins=*/true)) {
      twins[key(generated.full)] = generated.full.small;
    }
    for (Case& listed : task.cases) listed.small = twins[key(listed)];
  }
  for (rules::GeneratedCase& generated :
       rules::hidden_cases(task, *rules, selection.hidden_count, selection.hidden_seed, selection.wants_small)) {
    task.cases.push_back(std::move(generated.full));
  }
}

}  // namespace

void keep_cases(const std::vector<std::int64_t>& ids, std::vector<Task>& tasks) {
  std::set<std::int64_t> present;
  for (Task& task : tasks) {
    std::erase_if(task.cases, [&](const Case& each) {
      present.insert(each.id);
      return !ids.empty() && std::ranges::count(ids, each.id) == 0;
    });
  }
  for (const std::int64_t id : ids) {
    if (present.contains(id)) continue;
    throw InputError(
        fmt::format("no selected task has a case {}; ids run from {} to {}", id, *present.begin(), *present.rbegin()));
  }
  std::erase_if(tasks, [](const Task& task) { return task.cases.empty(); });
}

TaskFolders find_tasks(const fs::path& folder, const Selection& selection) {
  std::error_code error;
  const fs::path start = fs::canonical(folder, error);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
  if (!fs::is_directory(start, error)) throw InputError(fmt::format("{}: not a folder of tasks", folder.string()));
  std::set<fs::path> visited;
  std::vector<fs::path> folders;
  find_task_folders(start, visited, folders);
  if (folders.empty()) {
    throw InputError(
        fmt::format("{}: no task here; a task is a folder with proto.yaml, cases.yaml and golden.py", folder.string()));
  }

  const fs::path root = suite_root(start);
  if (!selection.operators.empty()) keep_operators(selection.operators, root, folders);
  if (selection.part == "micro") keep_micro_suite(root, folders);
  if (!selection.levels.empty()) keep_levels(selection.levels, root, folders);
  return {root, folders};
}

Suite load_suite(const fs::path& folder, const Selection& selection) {
  const auto [root, folders] = find_tasks(folder, selection);
  Suite suite{.root = root};
  const Metadata metadata(suite.root, selection.hardware);
  suite.version = metadata.version();
  suite.anchor_statement = metadata.statement();

  std::vector<Task> tasks(folders.size());
  std::vector<std::string> errors(folders.size());
  parallel_for(folders.size(), [&](std::size_t i) {
    try {
      tasks[i] = load_task(folders[i], suite.root);
      for (Case& each : tasks[i].cases) each.anchors = metadata.anchors(tasks[i], each.id);
      add_generated_cases(selection, tasks[i]);
    } catch (const InputError& unreadable) {
      errors[i] = unreadable.what();
    }
  });
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (errors[i].empty()) {
      suite.tasks.push_back(std::move(tasks[i]));
    } else {
      suite.unreadable.push_back(errors[i]);
    }
  }
  if (!suite.unreadable.empty() && (!selection.skip_unreadable || suite.tasks.empty())) {
    throw InputError(suite.unreadable.front());
  }
  keep_cases(selection.case_ids, suite.tasks);
  return suite;
}

}  // namespace cairn::task
