// report.json, with the official report's fields and Cairn's, and the JSON of `cairn run`.
#pragma once

#include "base/json.h"
#include "eval/program.h"
#include "eval/result.h"

namespace cairn::report {

inline constexpr int kFormatVersion = 1;

[[nodiscard]] Json render_json(const eval::RunResult& run);
[[nodiscard]] Json render_json(const eval::ProgramResult& result);

}  // namespace cairn::report
