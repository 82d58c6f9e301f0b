// Putting a case's results before the precision judge.
#pragma once

#include "eval/candidate.h"
#include "eval/reference.h"
#include "verify/verdict.h"

namespace cairn::eval {

struct Evidence {
  const task::Task& task;
  const Inputs& inputs;
  const Json& arguments;  ///< The inputs and the attributes, by name.
  const Actual& actual;
  const Expected& expected;
  std::uint32_t blocks = 0;
};

/// Throws InputError if the task's index rule names something that the case lacks.
[[nodiscard]] verify::Verdict judge(const Evidence& evidence, verify::Standard standard);

/// False for an output that the task neither compares nor has an index rule for.
[[nodiscard]] bool is_checked(const Evidence& evidence, const ResultTensor& output);

/// If so, the golden may be narrowed.
[[nodiscard]] bool all_fit_float32(const std::vector<ResultTensor>& outputs);

/// Puts the accuracy and each standard's ruling in `result`. Throws Failure unless the verdict is a pass.
void record_verdict(const verify::Verdict& verdict, CaseResult& result);

/// Call it in a handler of std::exception: what was caught becomes the outcome, and the guards' evidence joins the
/// details. It throws Interrupted again.
void record_failure(CaseResult& result);

}  // namespace cairn::eval
