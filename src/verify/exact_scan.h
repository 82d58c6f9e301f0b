// The streaming passes over outputs that are compared as integers or as bits.
#pragma once

#include <algorithm>
#include <cstdint>

#include "verify/operands.h"

namespace cairn::verify {

/// d = actual - golden, after both become int64.
struct IntegerTally {
  std::uint64_t beyond_tolerance = 0;
  /// The same count with the official arithmetic, in which d wraps and so does |INT64_MIN|.
  std::uint64_t official_mismatches = 0;
  std::uint64_t fractional_goldens = 0;  ///< Elements of a floating golden that are not whole numbers.
  std::uint64_t max_difference = 0;
  double absolute_sum = 0;
  double signed_sum = 0;
  double outward_sum = 0;  ///< Of d, negated where the golden is negative.

  IntegerTally& operator+=(const IntegerTally& other) {
    beyond_tolerance += other.beyond_tolerance;
    official_mismatches += other.official_mismatches;
    fractional_goldens += other.fractional_goldens;
    max_difference = std::max(max_difference, other.max_difference);
    absolute_sum += other.absolute_sum;
    signed_sum += other.signed_sum;
    outward_sum += other.outward_sum;
    return *this;
  }
};

[[nodiscard]] IntegerTally scan_integers(const TensorView& actual, const TensorView& golden, double tolerance);

/// Counts the elements whose bits are not the golden's. If the dtypes differ, the golden is first rounded to the
/// candidate's, which must then be floating or bool.
[[nodiscard]] std::uint64_t count_different_bits(const TensorView& actual, const TensorView& golden);

/// Stores `count` elements of `golden`, at most one block, as `dtype`, and returns where they are.
/// `room` holds a block of 8-byte elements.
[[nodiscard]] const std::byte* bits_as(DType dtype, const TensorView& golden, std::uint64_t first, std::size_t count,
                                       std::byte* room);

/// True if the two have one dtype and the same bytes. Stops at the first difference.
[[nodiscard]] bool identical(const TensorView& actual, const TensorView& golden);

}  // namespace cairn::verify
