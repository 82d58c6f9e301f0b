// What `cairn tasks limits` prints. docs/limits.md describes the JSON.
#pragma once

#include <span>
#include <string>

#include "eval/limit_survey.h"

namespace cairn::report {

/// With `every_case`, a table for each task comes before the summary.
[[nodiscard]] std::string render_terminal(const eval::ChipLimits& found, bool every_case);

[[nodiscard]] Json render_json(std::span<const eval::ChipLimits> found);

}  // namespace cairn::report
