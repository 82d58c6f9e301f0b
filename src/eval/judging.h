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

}  // namespace cairn::eval
