#include "eval/task_paths.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "eval/model_files.h"

namespace cairn::eval {
namespace {

bool is_in_own_suite(const std::string& name) try {
  return !task::find_tasks(installation_root() / "tasks", {.operators = {name}}).folders.empty();
} catch (const InputError&) {
  return false;
}

/// A folder that only shares an operator's name, as one with its kernel may, does not hide that operator.
bool is_path_of_tasks(const std::string& name) {
  if (name.ends_with(".py")) return true;
  if (std::error_code absent; !fs::is_directory(name, absent)) return false;
  if (!is_in_own_suite(name)) return true;
  const ModelFiles found = find_model_files(name);
  return found.has_task_folders || !found.tasks.empty();
}

/// Several paths become the folder that holds them, and the names of their tasks. A suite's levels may lie between.
void select_paths(Settings& settings) {
  std::set<fs::path> parents;
  std::set<fs::path> grandparents;
  std::vector<std::string> names;
  for (const std::string& given : settings.selection.operators) {
    const ModelFiles found = find_model_files(given);
    for (const task::Task& model : found.tasks) names.push_back(model.level > 0 ? model.rel_path : model.name);
    if (found.tasks.empty() || found.has_task_folders) {
      for (const fs::path& folder : task::find_tasks(given, {}).folders) names.push_back(folder.filename());
    }
    parents.insert(fs::canonical(given).parent_path());
    grandparents.insert(fs::canonical(given).parent_path().parent_path());
  }
  if (grandparents.size() > 1) throw InputError("tasks that are named together must lie in one folder, or one suite");
  settings.tasks = *(parents.size() == 1 ? parents : grandparents).begin();
  settings.selection.operators = names;
}

}  // namespace

void resolve_task_paths(Settings& settings) {
  std::vector<std::string>& names = settings.selection.operators;
  if (!settings.tasks.empty() || names.empty() || !std::ranges::all_of(names, is_path_of_tasks)) return;
  if (names.size() > 1) return select_paths(settings);
  settings.tasks = names.front();
  names.clear();
}

}  // namespace cairn::eval
