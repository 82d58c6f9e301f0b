// Generated cases as the text of a cases.yaml.
#pragma once

#include <string>

#include "task/rules/generator.h"

namespace cairn::task::rules {

/// With `small`, their twins.
[[nodiscard]] std::string cases_text(const std::vector<GeneratedCase>& cases, bool small = false);

/// Writes the public cases to the task's cases.yaml, and says whether that changed it.
/// A file that someone else wrote is kept as cases.yaml.bak; if that exists too, it throws InputError.
bool write_public_cases(const Task& task, const Rules& rules);

}  // namespace cairn::task::rules
