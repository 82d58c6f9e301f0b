// The tables of an evaluation's scores and cases.
#pragma once

#include "eval/result.h"
#include "report/table.h"

namespace cairn::report {

/// A row for each operator, then for each level if there are several, then the total.
[[nodiscard]] Table score_table(const eval::RunResult& run);

[[nodiscard]] Table case_table(const eval::RunResult& run, const eval::OperatorResult& result);

}  // namespace cairn::report
