// A trial's times: as ratios, in words and as JSON.
#pragma once

#include <optional>
#include <string>

#include "generate/trial.h"

namespace cairn::generate {

inline constexpr int kVerificationVersion = 1;
inline constexpr double kUsPerMs = 1000;

/// "measured" or "modelled".
[[nodiscard]] std::string_view time_kind_of(const Trial& trial);

/// The geometric mean of PyTorch's time over the kernel's, in the passed cases that have both.
[[nodiscard]] std::optional<double> speedup_vs_torch(const Trial& trial);
/// What tuning gained: the ratio of two geometric means.
[[nodiscard]] std::optional<double> speedup(const Trial& before, const Trial& after);

/// "18 of 20 cases pass: ...", or "passes 20 cases in 3.10 us (modelled)".
[[nodiscard]] std::string describe(const Trial& trial);

[[nodiscard]] inline Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

/// A summary's perf_data. Null if `last` has no cases.
[[nodiscard]] Json performance_json(const Trial& first, const Trial& last, std::string_view time_kind);

/// The content of verify_result.json.
[[nodiscard]] Json verification_json(const std::string& task, const Trial& trial);

}  // namespace cairn::generate
