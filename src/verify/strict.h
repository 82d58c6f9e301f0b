// What the strict standard asks of an output's values on top of the official rule.
#pragma once

#include "verify/exact_scan.h"
#include "verify/finding.h"
#include "verify/float_tally.h"
#include "verify/limits.h"

namespace cairn::verify {

/// Each takes the official finding, and fails whenever that does.
[[nodiscard]] Finding strict_floats(const Finding& official, const Operands& operands, const FloatTally& tally,
                                    const Limits& limits);
[[nodiscard]] Finding strict_integers(const Finding& official, const Operands& operands, const IntegerTally& tally,
                                      double tolerance);

}  // namespace cairn::verify
