#include "task/task_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "task/saved_file.h"
#include "task/spelling.h"
#include "task/task_files.h"

namespace cairn::task {
namespace {

fs::path find_cases_file(const fs::path& folder) {
  if (const auto yaml = find_saved_file(folder, {"cases.yaml", "cases.yml"})) return *yaml;
  if (const auto csv = find_saved_file(folder, {"cases.csv", "cases.tsv"})) return *csv;
  for (const fs::path& file : sorted_entries(folder)) {
    if (!to_lower(file.filename().string()).starts_with("cases.")) continue;
    throw InputError(fmt::format("{}: cases are read from cases.yaml or cases.csv; save it as one", file.string()));
  }
  return folder / "cases.yaml";
}

/// Applies SavedText::refuse_guessed to each value whose key folds to `key`.
void refuse_guessed_values(const SavedText& saved, const YamlNode& node, std::string_view key) {
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    if (node.is_map() && fold_name(node.keys[i].text) == key) saved.refuse_guessed(node.items[i]);
    refuse_guessed_values(saved, node.items[i], key);
  }
}

Task read_proto_file(const fs::path& folder, const fs::path& root, std::vector<std::string>& warnings) {
  const fs::path path = find_saved_file(folder, {"proto.yaml", "proto.yml"}).value_or(folder / "proto.yaml");
  const SavedText saved = read_saved_text(path);
  const YamlNode document = parse_yaml(saved.text, path.string());
  if (!saved.warning.empty()) {
    refuse_guessed_values(saved, document, "schema");
    warnings.push_back(saved.warning);
  }
  Task task = read_proto(document);
  task.folder = folder;
  task.rel_path = folder.lexically_relative(root).generic_string();
  if (const int level = level_in_path(folder, root); level != 0) task.level = level;
  task.digest = digest(saved.text);
  return task;
}

/// The workers are given the reference by this exact name.
std::string read_golden(const Task& task) {
  const std::optional<fs::path> found = find_saved_file(task.folder, {"golden.py"});
  if (found && *found != task.golden_file())
    throw InputError(fmt::format("{}: rename it to golden.py", found->string()));
  return read_text_file(task.golden_file());
}

}  // namespace

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (error) throw InputError(fmt::format("{}: cannot read: {}", folder.string(), error.message()));
  std::ranges::sort(entries);
  return entries;
}

bool is_task_folder(const fs::path& folder) {
  std::error_code absent;
  if (!fs::is_directory(folder, absent)) return false;
  std::set<std::string> names;
  for (const fs::path& file : sorted_entries(folder)) names.insert(to_lower(file.filename().string()));
  for (const char* name : {"proto.yaml", "proto.yml", "cases.yaml", "cases.yml"}) {
    if (names.contains(name)) return true;
  }
  return names.contains("cases.csv") && names.contains("golden.py");  // A table alone may be a suite's summary.
}

int level_in_path(const fs::path& folder, const fs::path& root) {
  for (fs::path above = folder;; above = above.parent_path()) {
    const std::string name = above.filename().string();
    if (name.starts_with("level") && name.size() > 5 && name.size() < 9 &&
        name.find_first_not_of("0123456789", 5) == std::string::npos) {
      return std::stoi(name.substr(5));
    }
    if (above == root) return 0;
  }
}

Task load_proto(const fs::path& folder, const fs::path& root) {
  std::vector<std::string> warnings;
  return read_proto_file(folder, root, warnings);
}

Task load_task(const fs::path& folder, const fs::path& root) {
  std::vector<std::string> warnings;
  Task task = read_proto_file(folder, root, warnings);
  const fs::path path = find_cases_file(folder);
  const SavedText saved = read_saved_text(path);
  const bool is_yaml = to_lower(path.extension().string()).starts_with(".y");
  const YamlNode document = (is_yaml ? parse_yaml : parse_cases_csv)(saved.text, path.string());
  if (!saved.warning.empty()) {
    refuse_guessed_values(saved, document, "attrs");
    warnings.push_back(saved.warning);
  }
  task.cases = read_cases(document, task);
  std::ranges::move(warnings, std::back_inserter(task.cases.front().warnings));

  std::vector<std::string> pieces = {task.digest, saved.text, read_golden(task)};
  for (const fs::path& file : sorted_entries(folder)) {
    if (file.extension() != ".py" || file == task.golden_file()) continue;
    pieces.insert(pieces.end(), {file.filename().string(), digest_file(file)});
  }
  task.digest = digest_pieces(pieces);
  return task;
}

}  // namespace cairn::task
