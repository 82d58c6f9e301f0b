// Everything that the standards ask about a floating output, as sums and maxima that merge.
// a is the candidate, g the golden rounded to the judged dtype, n the native, r = |a - g| / (|g| + 1e-7).
#pragma once

#include <algorithm>
#include <cstdint>

namespace cairn::verify {

/// How one side, the candidate or the native, departs from the golden.
struct ErrorTally {
  // Errors by the official test of each region.
  std::uint64_t small = 0;
  std::uint64_t cancellation = 0;
  std::uint64_t normal = 0;
  /// The largest absolute error among elements whose relative error passes 10t, or 0 if that is at most E.
  double worst_outlier = 0;
  // Weighted sums of the error in units of g's power of two; positive is away from zero.
  double signed_sum = 0;
  double absolute_sum = 0;

  ErrorTally& operator+=(const ErrorTally& other) {
    small += other.small;
    cancellation += other.cancellation;
    normal += other.normal;
    worst_outlier = std::max(worst_outlier, other.worst_outlier);
    signed_sum += other.signed_sum;
    absolute_sum += other.absolute_sum;
    return *this;
  }
};

struct SumAndMax {
  double sum = 0;
  double max = 0;

  SumAndMax& operator+=(const SumAndMax& other) {
    sum += other.sum;
    max = std::max(max, other.max);
    return *this;
  }
};

struct CannbotTally {
  std::uint64_t non_finite_mismatches = 0;
  std::uint64_t finite = 0;
  std::uint64_t beyond_bound = 0;
  std::uint64_t unmatched = 0;
  double relative_sum = 0;

  CannbotTally& operator+=(const CannbotTally& other) {
    non_finite_mismatches += other.non_finite_mismatches;
    finite += other.finite;
    beyond_bound += other.beyond_bound;
    unmatched += other.unmatched;
    relative_sum += other.relative_sum;
    return *this;
  }
};

struct FloatTally {
  std::uint64_t nan_mismatches = 0;
  std::uint64_t opposite_infinities = 0;
  // The rest covers the kept elements: those that are neither NaN nor infinite on both sides.
  std::uint64_t kept = 0;
  std::uint64_t small_total = 0;
  std::uint64_t normal_total = 0;
  std::uint64_t mismatches = 0;  ///< r > 10t, in any region.
  SumAndMax relative;
  SumAndMax normal_relative;
  SumAndMax difference;
  ErrorTally actual;
  ErrorTally native;
  double magnitude_sum = 0;  ///< Of |g|.
  double weight_sum = 0;
  double weight_square_sum = 0;
  CannbotTally cannbot;

  FloatTally& operator+=(const FloatTally& other) {
    nan_mismatches += other.nan_mismatches;
    opposite_infinities += other.opposite_infinities;
    kept += other.kept;
    small_total += other.small_total;
    normal_total += other.normal_total;
    mismatches += other.mismatches;
    relative += other.relative;
    normal_relative += other.normal_relative;
    difference += other.difference;
    actual += other.actual;
    native += other.native;
    magnitude_sum += other.magnitude_sum;
    weight_sum += other.weight_sum;
    weight_square_sum += other.weight_square_sum;
    cannbot += other.cannbot;
    return *this;
  }
};

}  // namespace cairn::verify
