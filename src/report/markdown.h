// report.md.
#pragma once

#include <string>

#include "eval/result.h"

namespace cairn::report {

[[nodiscard]] std::string render_markdown(const eval::RunResult& run);

}  // namespace cairn::report
