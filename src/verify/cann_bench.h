// The official verdict on the values of one output. Each function also fills in the reported figures.
#pragma once

#include "verify/exact_scan.h"
#include "verify/finding.h"
#include "verify/float_tally.h"
#include "verify/limits.h"

namespace cairn::verify {

[[nodiscard]] Finding cann_bench_floats(const FloatTally& tally, const Limits& limits, Statistics& statistics);
[[nodiscard]] Finding cann_bench_integers(const IntegerTally& tally, double tolerance, Statistics& statistics);
[[nodiscard]] Finding cann_bench_bits(std::uint64_t different, Statistics& statistics);

/// Failures that every standard words alike.
[[nodiscard]] Finding integers_differ(std::uint64_t count, std::uint64_t total, double tolerance);
[[nodiscard]] Finding bits_differ(std::uint64_t count, std::uint64_t total);

}  // namespace cairn::verify
