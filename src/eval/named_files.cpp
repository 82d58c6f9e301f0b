#include "eval/named_files.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace cairn::eval {
namespace {

constexpr std::size_t kMostFolderEntries = 2000;
constexpr std::uint64_t kMostFolderBytes = 256 * kMiB;
constexpr std::uint64_t kMostSourceBytes = 16 * kMiB;
constexpr std::size_t kMostNameLength = 255;

bool is_source(const fs::path& file) {
  static const std::set<fs::path> kExtensions = {".py", ".asc", ".cpp", ".cc", ".h", ".hpp", ".sh"};
  return kExtensions.contains(file.extension());
}

/// What stands between any two quotes of a line, and each module that a line imports.
std::set<std::string> names_in(const std::string& source) {
  std::set<std::string> names;
  for (const std::string& line : split(source, '\n')) {
    const std::vector<std::string> pieces = split(replace_all(line, "'", "\""), '"');
    for (std::size_t at = 1; at + 1 < pieces.size(); ++at) {
      // As in f"{here}/kernel.asc" and here + "/kernel.asc".
      const std::string tail = pieces[at].substr(pieces[at].rfind('}') + 1);
      names.insert(tail.starts_with('/') ? tail.substr(1) : tail);
    }
    if (const std::string_view code = trim(line); code.starts_with("import ") || code.starts_with("from ")) {
      const std::string modules(code.substr(0, std::min(code.find(" import"), code.find('#'))));
      const std::vector<std::string> words = split(replace_all(replace_all(modules, ",", " "), ";", " "), ' ');
      for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string module = words[at].substr(0, words[at].find('.'));
        if (!module.empty() && words[at - 1] != "as") names.insert({module, module + ".py"});
      }
    }
  }
  return names;
}

class Collector {
 public:
  explicit Collector(fs::path folder) : folder_(std::move(folder)) {}

  void add(const fs::path& name) {
    std::error_code absent;
    const auto is_hidden = [](const fs::path& part) { return part.native().starts_with('.') || part == "__pycache__"; };
    if (name.empty() || name.is_absolute() || std::ranges::any_of(name, is_hidden)) return;
    const fs::path real = fs::canonical(folder_ / name, absent);
    if (absent || real == folder_ || !is_within(real, folder_)) return;
    if (fs::is_regular_file(real, absent)) add_file(name);
    if (fs::is_directory(real, absent) && folders_.insert(real).second) add_folder(name);
  }

  void add_file(const fs::path& name) {
    if (!files.insert(name).second || !is_source(name) || fs::file_size(folder_ / name) > kMostSourceBytes) return;
    for (const std::string& named : names_in(read_text_file(folder_ / name, kMostSourceBytes))) {
      if (named.size() > kMostNameLength) continue;
      add(fs::path(named).lexically_normal());
      if (name.has_parent_path()) add((name.parent_path() / named).lexically_normal());
    }
  }

  std::set<fs::path> files;

 private:
  void add_folder(const fs::path& name) {
    std::vector<fs::path> found;
    std::uint64_t bytes = 0;
    std::size_t entries = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder_ / name, error), end; !error && at != end; at.increment(error)) {
      if (std::error_code unreadable; at->is_regular_file(unreadable)) {
        bytes += at->file_size();
        found.push_back(at->path().lexically_relative(folder_));
      }
      if (++entries > kMostFolderEntries || bytes > kMostFolderBytes) return;
    }
    for (const fs::path& file : found) add(file);
  }

  fs::path folder_;
  std::set<fs::path> folders_;
};

}  // namespace

std::set<fs::path> named_files(const fs::path& file) {
  Collector collector(file.parent_path());
  collector.add_file(file.filename());
  std::error_code unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), unlisted)) {
    if (entry.path().stem() == file.stem() && entry.path().has_extension()) collector.add(entry.path().filename());
  }
  return collector.files;
}

}  // namespace cairn::eval
