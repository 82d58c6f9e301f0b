// The entry point: a verdict on one case.
#pragma once

#include "verify/case.h"
#include "verify/verdict.h"

namespace cairn::verify {

/// Judges under `standard`, strict and cann-bench at once. The result does not depend on the number of threads.
/// Nothing that the candidate controls makes it throw. A fault of the task, such as an index rule whose `dim` the
/// input lacks, is an InputError.
[[nodiscard]] Verdict judge_case(const Case& shown, Standard standard = Standard::kStrict);

}  // namespace cairn::verify
