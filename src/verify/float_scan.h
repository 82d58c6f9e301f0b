// The streaming pass over a floating or bool output.
#pragma once

#include <optional>

#include "verify/float_tally.h"
#include "verify/limits.h"
#include "verify/operands.h"

namespace cairn::verify {

/// Goldens below this have no weight in the sums of ErrorTally: float32 arithmetic near 1 cannot resolve them.
inline constexpr double kLeastWeighedMagnitude = 0x1p-23;

/// One element adds at most this many thresholds to those sums, so that outliers do not pass for bias.
inline constexpr double kMostThresholdsPerElement = 20;

/// The golden is rounded to the candidate's dtype. FloatTally::cannbot is filled only if `cannbot` is given.
[[nodiscard]] FloatTally scan_floats(const Operands& operands, const Limits& limits,
                                     const std::optional<CannbotLimits>& cannbot = {});

/// The cannbot part alone, with both sides rounded to `dtype`.
[[nodiscard]] CannbotTally scan_cannbot(const Operands& operands, DType dtype, const CannbotLimits& cannbot);

}  // namespace cairn::verify
