#include "task/saved_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"
#include "task/task_folder.h"

namespace cairn::task {

std::optional<fs::path> find_saved_file(const fs::path& folder, std::initializer_list<std::string_view> names) {
  std::error_code absent;
  if (fs::path usual = folder / *names.begin(); fs::exists(fs::symlink_status(usual, absent))) return usual;
  std::optional<fs::path> found;
  for (const fs::path& file : sorted_entries(folder)) {
    if (std::ranges::count(names, to_lower(file.filename().string())) == 0) continue;
    if (found) {
      throw InputError(fmt::format("{}: both {} and {} could be {}; remove one", folder.string(),
                                   found->filename().string(), file.filename().string(), *names.begin()));
    }
    found = file;
  }
  return found;
}

void SavedText::refuse_guessed(const YamlNode& value) const {
  if (warning.empty()) return;
  if (!is_ascii(value.text)) value.fail("this value is not ASCII and the file is not UTF-8; save it as UTF-8");
  for (const YamlNode& item : value.items) refuse_guessed(item);
}

SavedText read_saved_text(const fs::path& path) {
  std::string bytes = read_file(path, kMostYamlBytes);
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(fmt::format("{}:1: this is a workbook or an archive; save it as plain text", path.string()));
  }
  // UTF-16 without a byte-order mark shows in its first two characters, which are ASCII in a task's file.
  if (bytes.size() >= 4 && bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0)
    bytes.insert(0, "\xFF\xFE");
  if (bytes.size() >= 4 && bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0)
    bytes.insert(0, "\xFE\xFF");

  SavedText saved{decode_text(path, std::move(bytes))};
  const std::string valid = decode_as("UTF-8", saved.text).text;
  if (const std::string_view guess = decode_by_guess(saved.text); !guess.empty()) {
    saved.warning = fmt::format("{}:{}: not UTF-8, so read as {}; notes and descriptions may be garbled", path.string(),
                                std::ranges::count(valid, '\n') + 1, guess);
  }
  return saved;
}

}  // namespace cairn::task
