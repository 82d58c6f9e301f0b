// One case from its inputs to its verdict.
#pragma once

#include <cstdint>

#include "chip/chip.h"
#include "eval/candidate.h"
#include "eval/reference.h"
#include "eval/settings.h"

namespace cairn::eval {

/// An operator that the submission exports.
struct Operator {
  const task::Task& task;
  std::string function;  ///< For a Model task, the file of the submission that exports ModelNew.
  TaskInterface interface;
};

/// A result that says only which case it is.
[[nodiscard]] CaseResult blank_result(const task::Task& task, const task::Case& of, const Settings& settings);

/// For a case that never ran.
[[nodiscard]] CaseResult failed_result(const task::Task& task, const task::Case& full, const Settings& settings,
                                       const Failure& failure);

/// The forms of the case that `size` allows, in the order to try them.
[[nodiscard]] std::vector<task::Case> case_forms(const task::Case& full, Size size);

/// An estimate of the most memory that judging the case takes at once, across all processes.
[[nodiscard]] std::uint64_t estimate_memory_bytes(const task::Case& of, bool can_split = false);

/// Throws Failure, which names the size, if that estimate is more than the settings allow.
void check_fits_memory(const task::Case& of, bool can_split, const Settings& settings);

struct CaseRunner {
  const Settings& settings;  ///< With `memory_bytes` filled in.
  const Chip& chip;
  Candidate& candidate;
  Reference& reference;

  /// Whatever goes wrong becomes the case's outcome; only Interrupted is thrown. Several threads may call it.
  [[nodiscard]] CaseResult run(const Operator& op, const task::Case& full) const;
};

}  // namespace cairn::eval
