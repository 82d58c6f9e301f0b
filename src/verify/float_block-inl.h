// The SIMD loops of float_scan.cpp, each over one block. The letters are those of float_tally.h.

// Highway includes this file once for each target.
#if defined(CAIRN_VERIFY_FLOAT_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_VERIFY_FLOAT_BLOCK_INL_H
#undef CAIRN_VERIFY_FLOAT_BLOCK_INL_H
#else
#define CAIRN_VERIFY_FLOAT_BLOCK_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <limits>

#include "verify/chunks.h"
#include "verify/float_scan.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::verify::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Rounds up to whole vectors of any target.
constexpr std::size_t padded(std::size_t count) { return (count + 15) / 16 * 16; }

template <class T>
struct Block {
  alignas(64) T actual[kBlockElements];
  alignas(64) T golden[kBlockElements];
  alignas(64) T native[kBlockElements];
  std::size_t length;  ///< With the zeros that pad it.
};

/// Where the next block of one tensor starts. Loops fetch it as they go, so that memory and arithmetic overlap.
struct Stream {
  const std::byte* start;
  std::size_t element_bytes;

  HWY_INLINE void fetch(std::size_t index) const { __builtin_prefetch(start + index * element_bytes); }
};

template <class V>
HWY_INLINE double sum_of(V v) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), v));
}

template <class V>
HWY_INLINE double max_of(V v) {
  return hn::GetLane(hn::MaxOfLanes(hn::DFromV<V>(), v));
}

template <class V>
HWY_INLINE V distance(V x, V y) {
  return hn::Abs(hn::Sub(x, y));
}

/// `v` must hold no NaN.
template <class V>
HWY_INLINE V within(V v, V bound) {
  return hn::Min(hn::Max(v, hn::Neg(bound)), bound);
}

/// The power of two at or below each finite magnitude, and at least `least`.
template <class V>
HWY_INLINE V power_of_two(V v, V least) {
  return hn::Max(hn::And(v, hn::Inf(hn::DFromV<V>())), least);
}

/// True only if every value is finite, and so is every relative error.
template <class T>
bool all_ordinary(const Block<T>& block) {
  const hn::ScalableTag<T> d;
  const auto scale = hn::Set(d, sizeof(T) == sizeof(double) ? 2 / kDenominatorOffset : 1);
  auto nan_if_not = hn::Zero(d);
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    const auto difference = hn::Mul(hn::Sub(hn::Load(d, block.actual + i), hn::Load(d, block.golden + i)), scale);
    const auto n = hn::Load(d, block.native + i);
    nan_if_not = hn::Or(nan_if_not, hn::Or(hn::Sub(difference, difference), hn::Sub(n, n)));
  }
  return hn::AllFalse(d, hn::IsNaN(nan_if_not));
}

/// Leaves a and g finite and n a number, by the official steps. Dropped elements become zeros; returns how many.
template <class T>
std::size_t settle_non_finite(Block<T>& block, const Limits& limits, FloatTally& tally) {
  const hn::ScalableTag<T> d;
  const auto infinity = hn::Inf(d);
  const auto largest = hn::Set(d, limits.largest);
  std::size_t dropped = 0;
  std::size_t nan_mismatches = 0;
  std::size_t opposite_infinities = 0;
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    const auto raw_a = hn::Load(d, block.actual + i);
    const auto raw_g = hn::Load(d, block.golden + i);
    const auto n = hn::Load(d, block.native + i);
    const auto both_infinite = hn::And(hn::Eq(hn::Abs(raw_a), infinity), hn::Eq(hn::Abs(raw_g), infinity));
    nan_mismatches += hn::CountTrue(d, hn::Xor(hn::IsNaN(raw_a), hn::IsNaN(raw_g)));
    opposite_infinities += hn::CountTrue(d, hn::AndNot(hn::Eq(raw_a, raw_g), both_infinite));

    auto drop = hn::Or(both_infinite, hn::Or(hn::IsNaN(raw_a), hn::IsNaN(raw_g)));
    const auto a = within(hn::IfThenZeroElse(drop, raw_a), largest);
    const auto g = within(hn::IfThenZeroElse(drop, raw_g), largest);
    if constexpr (sizeof(T) == sizeof(double)) {
      // The official rule also drops an element whose relative error overflows. It is still an outlier.
      const auto r = hn::Div(distance(a, g), hn::Add(hn::Abs(g), hn::Set(d, kDenominatorOffset)));
      if (!hn::AllFalse(d, hn::Eq(r, infinity))) tally.actual.worst_outlier = HUGE_VAL;
      drop = hn::Or(drop, hn::Eq(r, infinity));
    }
    dropped += hn::CountTrue(d, drop);
    hn::Store(hn::IfThenZeroElse(drop, a), d, block.actual + i);
    hn::Store(hn::IfThenZeroElse(drop, g), d, block.golden + i);
    hn::Store(hn::IfThenZeroElse(drop, hn::IfThenElse(hn::IsNaN(n), g, n)), d, block.native + i);
  }
  tally.nan_mismatches += nan_mismatches;
  tally.opposite_infinities += opposite_infinities;
  return dropped;
}

/// Counts the regions. Returns false if neither the candidate nor the native can have an error in the block.
template <class T>
bool tally_regions(const Block<T>& block, const Limits& limits, FloatTally& tally) {
  const hn::ScalableTag<T> d;
  const auto small_bound = hn::Set(d, limits.small_bound);
  const auto small_error = hn::Set(d, limits.small_error);
  const auto below_small_error = hn::Set(d, limits.small_error * 0.999);
  const auto cancellation_bound = hn::Set(d, limits.cancellation_bound);
  const auto relative_error = hn::Set(d, std::min(kThresholdsPerError * limits.threshold, 1.0) * 0.999);
  std::size_t small_total = 0;
  std::size_t normal_total = 0;
  auto suspect = hn::FirstN(d, 0);
  auto magnitude_sum = hn::Zero(d);
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    const auto a = hn::Load(d, block.actual + i);
    const auto g = hn::Load(d, block.golden + i);
    const auto magnitude = hn::Abs(g);
    const auto small = hn::Lt(magnitude, small_bound);
    small_total += hn::CountTrue(d, small);
    normal_total += hn::CountTrue(d, hn::AndNot(small, hn::Ge(hn::Max(magnitude, hn::Abs(a)), cancellation_bound)));
    magnitude_sum = hn::Add(magnitude_sum, magnitude);

    const auto worse = hn::Max(distance(a, g), distance(hn::Load(d, block.native + i), g));
    // E itself, a common difference, is no error unless it was rounded, which takes a golden below 4E.
    const auto small_limit = hn::Min(small_error, hn::MulAdd(magnitude, hn::Set(d, 0x1p-12), below_small_error));
    suspect = hn::Or(suspect, hn::Gt(worse, hn::IfThenElse(small, small_limit, hn::Mul(relative_error, magnitude))));
  }
  tally.small_total += small_total;
  tally.normal_total += normal_total;
  tally.magnitude_sum += sum_of(magnitude_sum);
  return !hn::AllFalse(d, suspect);
}

/// The official error tests on one element, in float64.
inline void count_errors_exactly(double a, double g, double n, const Limits& limits, FloatTally& tally) {
  const auto mismatch = [&](double value) {
    return std::abs(value - g) / (std::abs(g) + kDenominatorOffset) > kThresholdsPerError * limits.threshold;
  };
  const auto count = [&](double value, ErrorTally& errors) {
    if (std::abs(g) < limits.small_bound) {
      errors.small += std::abs(value - g) > limits.small_error;
    } else {
      (std::max(std::abs(g), std::abs(a)) < limits.cancellation_bound ? errors.cancellation : errors.normal) +=
          mismatch(value);
    }
  };
  count(a, tally.actual);
  count(n, tally.native);
}

/// Counts and sizes the errors of the candidate and the native.
template <class T>
void tally_errors(const Block<T>& block, const Limits& limits, FloatTally& tally) {
  const hn::ScalableTag<T> d;
  const auto small_bound = hn::Set(d, limits.small_bound);
  const auto small_error = hn::Set(d, limits.small_error);
  const auto cancellation_bound = hn::Set(d, limits.cancellation_bound);
  const auto relative_error = hn::Set(d, kThresholdsPerError * limits.threshold);
  const auto largest = hn::Set(d, limits.largest);
  auto worst_a = hn::Zero(d);
  auto worst_n = hn::Zero(d);
  FloatTally counted;
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    const auto a = hn::Load(d, block.actual + i);
    const auto g = hn::Load(d, block.golden + i);
    const auto n = hn::Load(d, block.native + i);
    const auto magnitude = hn::Abs(g);
    const auto error_a = distance(a, g);
    const auto error_n = distance(n, g);
    const auto limit = hn::Mul(relative_error, hn::Add(magnitude, hn::Set(d, kDenominatorOffset)));
    const auto over_a = hn::Gt(error_a, limit);
    const auto over_n = hn::Gt(error_n, limit);

    // An overflow of the native says nothing of its noise, but excuses the same overflow of the candidate.
    const auto overflowed = hn::Eq(hn::Abs(n), hn::Inf(d));
    const auto excused = hn::And(overflowed, hn::Eq(a, hn::CopySignToAbs(largest, n)));
    worst_a = hn::Max(worst_a, hn::IfThenElseZero(hn::AndNot(excused, over_a), error_a));
    worst_n = hn::Max(worst_n, hn::IfThenElseZero(hn::AndNot(overflowed, over_n), error_n));

    // Rounding can turn the relative test only close to its limit. It can turn the absolute one only if the
    // difference rounds onto E, which takes an operand far below E.
    const auto margin = hn::Mul(limit, hn::Set(d, 0x1p-20));
    const auto sure = hn::And(hn::Gt(distance(error_a, limit), margin), hn::Gt(distance(error_n, limit), margin));
    const auto onto_bound = hn::And(hn::Or(hn::Eq(error_a, small_error), hn::Eq(error_n, small_error)),
                                    hn::Lt(magnitude, hn::Set(d, 4 * limits.small_error)));
    if (HWY_UNLIKELY(!hn::AllTrue(d, hn::AndNot(onto_bound, sure)))) {
      for (std::size_t j = i; j < i + hn::Lanes(d); ++j) {
        count_errors_exactly(block.actual[j], block.golden[j], block.native[j], limits, tally);
      }
      continue;
    }
    const auto small = hn::Lt(magnitude, small_bound);
    const auto large = hn::Ge(hn::Max(magnitude, hn::Abs(a)), cancellation_bound);
    const auto normal = hn::AndNot(small, large);
    const auto not_cancellation = hn::Or(small, large);
    counted.actual.small += hn::CountTrue(d, hn::And(small, hn::Gt(error_a, small_error)));
    counted.native.small += hn::CountTrue(d, hn::And(small, hn::Gt(error_n, small_error)));
    counted.actual.cancellation += hn::CountTrue(d, hn::AndNot(not_cancellation, over_a));
    counted.native.cancellation += hn::CountTrue(d, hn::AndNot(not_cancellation, over_n));
    counted.actual.normal += hn::CountTrue(d, hn::And(normal, over_a));
    counted.native.normal += hn::CountTrue(d, hn::And(normal, over_n));
  }
  counted.actual.worst_outlier = max_of(worst_a) > limits.small_error ? max_of(worst_a) : 0;
  counted.native.worst_outlier = max_of(worst_n) > limits.small_error ? max_of(worst_n) : 0;
  tally.actual += counted.actual;
  tally.native += counted.native;
}

/// The weighted sums of ErrorTally. An element's weight is g's power of two, up to C.
template <class T>
void tally_bias(const Block<T>& block, const Limits& limits, std::array<Stream, 2> next, FloatTally& tally) {
  const hn::ScalableTag<T> d;
  const auto least_weighed = hn::Set(d, kLeastWeighedMagnitude);
  const auto least_power = hn::Set(d, std::max(limits.least_normal, kLeastWeighedMagnitude));
  const auto full_weight = hn::Set(d, limits.cancellation_bound);
  const auto most = hn::Set(d, kMostThresholdsPerElement * std::max(limits.threshold, limits.epsilon));
  auto signed_a = hn::Zero(d);
  auto signed_n = hn::Zero(d);
  auto absolute_a = hn::Zero(d);
  auto absolute_n = hn::Zero(d);
  auto weights = hn::Zero(d);
  auto squares = hn::Zero(d);
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    next[0].fetch(i);
    next[1].fetch(i);
    const auto g = hn::Load(d, block.golden + i);
    const auto power = power_of_two(g, least_power);
    const auto weight = hn::IfThenElseZero(hn::Ge(hn::Abs(g), least_weighed), hn::Min(power, full_weight));
    // Twice the reciprocal, as that is normal even for the largest power; the sums are halved below.
    const auto per_unit = hn::Div(hn::Set(d, 2), hn::CopySignToAbs(power, g));
    const auto bound = hn::Add(most, most);
    const auto error_a = hn::Mul(weight, within(hn::Mul(hn::Sub(hn::Load(d, block.actual + i), g), per_unit), bound));
    const auto error_n = hn::Mul(weight, within(hn::Mul(hn::Sub(hn::Load(d, block.native + i), g), per_unit), bound));
    signed_a = hn::Add(signed_a, error_a);
    signed_n = hn::Add(signed_n, error_n);
    absolute_a = hn::Add(absolute_a, hn::Abs(error_a));
    absolute_n = hn::Add(absolute_n, hn::Abs(error_n));
    weights = hn::Add(weights, weight);
    squares = hn::MulAdd(weight, weight, squares);
  }
  tally.actual.signed_sum += sum_of(signed_a) / 2;
  tally.native.signed_sum += sum_of(signed_n) / 2;
  tally.actual.absolute_sum += sum_of(absolute_a) / 2;
  tally.native.absolute_sum += sum_of(absolute_n) / 2;
  tally.weight_sum += sum_of(weights);
  tally.weight_square_sum += sum_of(squares);
}

template <class D, class T>
HWY_INLINE hn::Vec<D> load_as_doubles(D d, const T* from) {
  if constexpr (sizeof(T) == sizeof(double)) {
    return hn::Load(d, from);
  } else {
    return hn::PromoteTo(d, hn::Load(hn::Rebind<T, D>(), from));
  }
}

/// The reported figures, in float64 as the official ones are.
template <class T>
void tally_relative(const Block<T>& block, const Limits& limits, Stream next, FloatTally& tally) {
  const hn::ScalableTag<double> d;
  const auto small_bound = hn::Set(d, limits.small_bound);
  const auto cancellation_bound = hn::Set(d, limits.cancellation_bound);
  const auto offset = hn::Set(d, kDenominatorOffset);
  const auto error_limit = hn::Set(d, kThresholdsPerError * limits.threshold);
  std::size_t mismatches = 0;
  auto relative_sum = hn::Zero(d);
  auto relative_max = hn::Zero(d);
  auto normal_sum = hn::Zero(d);
  auto normal_max = hn::Zero(d);
  auto difference_sum = hn::Zero(d);
  auto difference_max = hn::Zero(d);
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    next.fetch(i);
    const auto a = load_as_doubles(d, block.actual + i);
    const auto g = load_as_doubles(d, block.golden + i);
    const auto magnitude = hn::Abs(g);
    const auto difference = distance(a, g);
    const auto r = hn::Div(difference, hn::Add(magnitude, offset));
    const auto normal =
        hn::And(hn::Ge(magnitude, small_bound), hn::Ge(hn::Max(magnitude, hn::Abs(a)), cancellation_bound));
    const auto normal_r = hn::IfThenElseZero(normal, r);
    relative_sum = hn::Add(relative_sum, r);
    relative_max = hn::Max(relative_max, r);
    mismatches += hn::CountTrue(d, hn::Gt(r, error_limit));
    normal_sum = hn::Add(normal_sum, normal_r);
    normal_max = hn::Max(normal_max, normal_r);
    difference_sum = hn::Add(difference_sum, difference);
    difference_max = hn::Max(difference_max, difference);
  }
  tally.mismatches += mismatches;
  tally.relative += {sum_of(relative_sum), max_of(relative_max)};
  tally.normal_relative += {sum_of(normal_sum), max_of(normal_max)};
  tally.difference += {sum_of(difference_sum), max_of(difference_max)};
}

/// cannbot works in float32. Call this before settle_non_finite; `count` leaves out the padding.
inline CannbotTally tally_cannbot(const Block<float>& block, std::size_t count, const Limits& limits,
                                  const CannbotLimits& cannbot) {
  const hn::ScalableTag<float> d;
  // Its thresholds are the official defaults, never a task's override: t is twice S in every row of the table.
  const auto threshold = hn::Set(d, 2 * limits.small_bound);
  const auto small_bound = hn::Set(d, limits.small_bound);
  const auto small_error = hn::Set(d, limits.small_error);
  const auto least_normal = hn::Set(d, std::max<float>(limits.least_normal, std::numeric_limits<float>::min()));
  const auto cap_per_power = hn::Set(d, cannbot.cap_ulps * limits.epsilon);
  const auto atol = hn::Set(d, cannbot.atol);
  const auto rtol = hn::Set(d, cannbot.rtol);
  const auto cap = hn::Set(d, cannbot.cap);
  auto relative_sum = hn::Zero(d);
  CannbotTally tally;
  for (std::size_t i = 0; i < block.length; i += hn::Lanes(d)) {
    const auto a = hn::Load(d, block.actual + i);
    const auto g = hn::Load(d, block.golden + i);
    const auto magnitude = hn::Abs(g);
    const auto finite = hn::And(hn::Lt(hn::Abs(a), hn::Inf(d)), hn::Lt(magnitude, hn::Inf(d)));
    const auto agree = hn::Or(hn::Or(finite, hn::Eq(a, g)), hn::And(hn::IsNaN(a), hn::IsNaN(g)));
    tally.non_finite_mismatches += hn::Lanes(d) - hn::CountTrue(d, agree);
    tally.finite += hn::CountTrue(d, finite);

    const auto difference = hn::IfThenElseZero(finite, distance(a, g));
    auto bound = hn::Add(atol, hn::Mul(rtol, magnitude));
    if (cannbot.three_tests) {
      const auto r =
          hn::IfThenElseZero(finite, hn::Div(difference, hn::Add(magnitude, hn::Set(d, kDenominatorOffset))));
      const auto small = hn::Lt(magnitude, small_bound);
      tally.unmatched += hn::CountTrue(
          d, hn::Or(hn::And(small, hn::Gt(difference, small_error)), hn::AndNot(small, hn::Gt(r, threshold))));
      relative_sum = hn::Add(relative_sum, r);
    } else {
      tally.unmatched += hn::CountTrue(d, hn::Gt(difference, bound));
      bound = hn::Max(hn::Max(bound, cap), hn::Mul(cap_per_power, power_of_two(g, least_normal)));
    }
    tally.beyond_bound += hn::CountTrue(d, hn::Gt(difference, bound));
  }
  tally.finite -= block.length - count;
  tally.relative_sum = sum_of(relative_sum);
  return tally;
}

}  // namespace cairn::verify::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
