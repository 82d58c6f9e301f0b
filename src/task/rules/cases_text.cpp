#include "task/rules/cases_text.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"

namespace cairn::task::rules {
namespace {

/// The checksum tells a file that was edited since from one that may be replaced.
std::string with_heading(std::string_view body) {
  return fmt::format("# Generated from rules.yaml by `cairn tasks cases --write`. Checksum {:.8}\n{}", digest(body),
                     body);
}

bool is_as_generated(const std::string& text) { return text == with_heading(text.substr(text.find('\n') + 1)); }

}  // namespace

std::string cases_text(const std::vector<GeneratedCase>& cases, bool small) {
  std::string body = "cases:\n";
  for (const GeneratedCase& one : cases) body += small ? one.small_text : one.text;
  return with_heading(body);
}

bool write_public_cases(const Task& task, const Rules& rules) {
  const std::string text = cases_text(public_cases(task, rules, /*with_twins=*/false));
  const fs::path file = task.folder / "cases.yaml";
  if (std::error_code absent; fs::exists(file, absent)) {
    const std::string earlier = read_text_file(file);
    if (earlier == text) return false;
    if (!is_as_generated(earlier)) {
      const fs::path backup = task.folder / "cases.yaml.bak";
      if (fs::exists(backup, absent)) {
        throw InputError(
            fmt::format("{}: it was edited, and {} is in the way of its backup", file.string(), backup.string()));
      }
      write_file(backup, read_file(file));
    }
  }
  write_users_file(file, text);
  return true;
}

}  // namespace cairn::task::rules
