// What a reader must know before quoting a score.
#pragma once

#include <string>
#include <vector>

#include "eval/result.h"

namespace cairn::report {

/// A sentence each, which stays short however large the run.
[[nodiscard]] std::vector<std::string> caveats(const eval::RunResult& run);

}  // namespace cairn::report
