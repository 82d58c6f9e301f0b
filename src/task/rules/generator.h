// Drawing a task's cases from its rules. Errors are InputError, with the place in rules.yaml.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "task/rules/rules.h"

namespace cairn::task::rules {

struct GeneratedCase {
  Case full;         ///< With Case::small, if twins were asked for.
  std::string text;  ///< Its entry in cases.yaml.
  std::string small_text;
};

/// The public cases, with ids from 1. They depend on the rules and the function's name alone.
[[nodiscard]] std::vector<GeneratedCase> public_cases(const Task& task, const Rules& rules, bool with_twins);

/// Cases unlike each other and unlike the task's own, with the ids after those.
[[nodiscard]] std::vector<GeneratedCase> hidden_cases(const Task& task, const Rules& rules, int count,
                                                      std::uint64_t seed, bool with_twins);

/// Equal for two cases just if their shapes, dtypes and attrs are, and with `with_ranges` their ranges.
[[nodiscard]] std::string case_signature(const Case& of, bool with_ranges);

}  // namespace cairn::task::rules
