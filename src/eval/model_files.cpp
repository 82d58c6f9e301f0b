#include "eval/model_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "task/task_folder.h"

namespace cairn::eval {
namespace {

constexpr std::size_t kMostFolders = 20'000;
constexpr std::string_view kDigits = "0123456789";

/// One that cannot be read counts, so that it is reported and not passed over.
bool looks_like_a_task(const fs::path& file) try {
  const std::string source = read_text_file(file);
  const bool has_manifest =
      fs::exists(fs::path(file).replace_extension(".json")) || fs::exists(fs::path(file).replace_extension(".jsonl"));
  const bool has_inputs = has_manifest || has_word(source, "get_inputs") || has_word(source, "get_input_groups");
  return has_inputs && has_word(source, "Model") && (has_word(source, "class Model") || !has_word(source, "ModelNew"));
} catch (const InputError&) {
  return true;
}

task::Task task_at(const fs::path& file, const fs::path& root) {
  const fs::path parent = file.parent_path();
  std::error_code dangling;
  const fs::path real = fs::canonical(file, dangling);
  task::Task task{.name = file.stem(),
                  .level = task::level_in_path(parent, parent.parent_path()),
                  .category = "Model",
                  .folder = parent,
                  .schema = {.function = "forward"},
                  .model_file = dangling ? file : real};
  // The seeds come from it, so it is the same whether the file, its folder or a folder of levels was given.
  task.rel_path =
      ((task.level > 0 ? parent.filename() : parent.lexically_relative(root)) / task.name).lexically_normal();
  return task;
}

void search(const fs::path& folder, const fs::path& root, std::set<fs::path>& visited, ModelFiles& found) {
  std::error_code absent;
  if (!visited.insert(fs::canonical(folder, absent)).second || fs::exists(folder / "pyvenv.cfg", absent)) return;
  if (visited.size() > kMostFolders) {
    throw InputError(fmt::format("{}: stopped looking for tasks after {} folders", folder.string(), kMostFolders));
  }
  if (task::is_task_folder(folder)) {
    found.has_task_folders = true;
    return;
  }
  for (const fs::path& entry : task::sorted_entries(folder)) {
    if (fs::is_directory(entry, absent)) {
      search(entry, root, visited, found);
    } else if (entry.extension() == ".py" && looks_like_a_task(entry)) {
      found.tasks.push_back(task_at(entry, root));
    }
  }
}

}  // namespace

bool has_word(std::string_view text, std::string_view word) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!is_in_name(at - 1) && !is_in_name(at + word.size())) return true;
  }
  return false;
}

ModelFiles find_model_files(const fs::path& place) {
  std::error_code error;
  const fs::path real = fs::canonical(place, error);
  if (error) throw InputError(fmt::format("{}: cannot read: {}", place.string(), error.message()));
  ModelFiles found;
  if (fs::is_directory(real)) {
    std::set<fs::path> visited;
    search(real, real, visited, found);
  } else if (place.extension() == ".py") {
    found.tasks.push_back(task_at(real, real.parent_path()));
  }
  std::ranges::sort(found.tasks, {}, [](const task::Task& task) {
    return std::tuple(task.folder, std::strtoull(task.name.c_str(), nullptr, 10), task.name);
  });
  return found;
}

bool answers_to(const task::Task& task, std::string_view name) {
  const auto simplify = [](std::string_view text) { return replace_all(to_lower(text), "_", ""); };
  if (name.ends_with(".py")) name.remove_suffix(3);
  const std::string typed = simplify(name);
  const std::size_t digits = std::min(task.name.find_first_not_of(kDigits), task.name.size());
  const bool is_numbered = digits > 0 && task.name[digits] == '_';
  return typed == simplify(task.name) || typed == simplify(task.rel_path) ||
         (is_numbered && (typed == task.name.substr(0, digits) || typed == simplify(task.name.substr(digits))));
}

}  // namespace cairn::eval
