#include "task/task_folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "task/task_files.h"

namespace cairn::task {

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
  return fs::exists(folder / "proto.yaml", absent) || fs::exists(folder / "cases.yaml", absent);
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
  const fs::path path = folder / "proto.yaml";
  const std::string text = read_text_file(path, kMostYamlBytes);
  Task task = read_proto(parse_yaml(text, path.string()));
  task.folder = folder;
  task.rel_path = folder.lexically_relative(root).generic_string();
  if (const int level = level_in_path(folder, root); level != 0) task.level = level;
  task.digest = digest(text);
  return task;
}

Task load_task(const fs::path& folder, const fs::path& root) {
  Task task = load_proto(folder, root);
  const fs::path path = folder / "cases.yaml";
  const std::string text = read_text_file(path, kMostYamlBytes);
  task.cases = read_cases(parse_yaml(text, path.string()), task);
  std::vector<std::string> pieces = {task.digest, text, read_text_file(task.golden_file())};
  for (const fs::path& file : sorted_entries(folder)) {
    if (file.extension() != ".py" || file == task.golden_file()) continue;
    pieces.insert(pieces.end(), {file.filename().string(), digest_file(file)});
  }
  task.digest = digest_pieces(pieces);
  return task;
}

}  // namespace cairn::task
