#include "task/rules/cases_text.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/error.h"
#include "task/saved_file.h"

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

WrittenCases write_public_cases(const Task& task, const Rules& rules) {
  const std::string text = cases_text(public_cases(task, rules, /*with_twins=*/false));
  WrittenCases written{find_saved_file(task.folder, {"cases.yaml", "cases.yml"}).value_or(task.folder / "cases.yaml")};
  if (std::error_code absent; !fs::exists(written.file, absent)) {
    written.superseded = find_saved_file(task.folder, {"cases.csv", "cases.tsv"}).value_or(fs::path());
  } else if (const std::string earlier = read_saved_text(written.file).text; earlier == text) {
    return written;
  } else if (!is_as_generated(earlier)) {
    written.superseded = fs::path(written.file).concat(".bak");
    if (fs::exists(written.superseded, absent)) {
      throw InputError(fmt::format("{}: it was edited, and {} is in the way of its backup", written.file.string(),
                                   written.superseded.string()));
    }
    write_file(written.superseded, read_file(written.file));
  }
  write_users_file(written.file, text);
  written.changed = true;
  return written;
}

}  // namespace cairn::task::rules
