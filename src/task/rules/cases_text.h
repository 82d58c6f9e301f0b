// Generated cases as the text of a cases.yaml.
#pragma once

#include <string>

#include "task/rules/generator.h"

namespace cairn::task::rules {

/// With `small`, their twins.
[[nodiscard]] std::string cases_text(const std::vector<GeneratedCase>& cases, bool small = false);

struct WrittenCases {
  fs::path file;
  bool changed = false;
  fs::path superseded;  ///< Where the cases that someone else wrote now lie unread, or empty.
};

/// Writes the public cases to the task's cases.yaml, however that is spelt.
/// A file that someone else wrote is kept with .bak added; if that exists too, it throws InputError.
WrittenCases write_public_cases(const Task& task, const Rules& rules);

}  // namespace cairn::task::rules
