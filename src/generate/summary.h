// What a generation tells: summary.json, report.md and the terminal. docs/generate.md has the fields.
#pragma once

#include <string>

#include "base/json.h"
#include "generate/result.h"

namespace cairn::generate {

inline constexpr int kSummaryVersion = 1;

[[nodiscard]] std::string render_summary(const Result& result);
[[nodiscard]] std::string render_report(const Result& result);
[[nodiscard]] std::string render_terminal(const Result& result);

/// The fields of summary.json that say how the run was set up.
[[nodiscard]] Json settings_json(const Result& result);

/// The kernel's time over the GPU's, in mode B.
[[nodiscard]] std::optional<double> over_gpu(const Result& result, const Trial& trial);

}  // namespace cairn::generate
