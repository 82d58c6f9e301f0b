// The functions that kernels use most are SIMD loops, and the others call the C library in double.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/highlevel/math_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "emu/highlevel/math_loops.h"
#include "emu/vector/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::highlevel::HWY_NAMESPACE {
namespace {

using namespace vec::HWY_NAMESPACE;
using std::numbers::pi;
using vec::kChunkLanes;
using vec::Lanes;

/// Calls `compute` on a chunk of doubles at a time, which it changes in place. The compiler makes SIMD of its loops.
template <class Compute>
HWY_INLINE void in_double(const Lanes& lanes, const Compute& compute) {
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    double values[kChunkLanes];
    float results[kChunkLanes];
    for (std::size_t i = 0; i < kChunkLanes; ++i) values[i] = source<Float>(lanes, 0)[first + i];
    compute(values);
    for (std::size_t i = 0; i < kChunkLanes; ++i) results[i] = static_cast<float>(values[i]);
    for (std::size_t i = 0; i < kChunkLanes; i += kStep) {
      Float::store(Float::load(results + i), destination<Float>(lanes) + first + i);
    }
  }
}

HWY_INLINE double nearest_integer(double x) { return x + 0x1.8p52 - 0x1.8p52; }

/// Takes away half turns, and sums the Taylor series of the sine of the rest.
template <bool kIsCosine>
void sine(const Lanes& lanes) {
  constexpr double kPiHigh = 0x1.921fb544p1, kPiLow = 0x1.0b4611a626331p-33, kLargest = 1e6;
  constexpr double kShift = kIsCosine ? 0.5 : 0;
  in_double(lanes, [](double* values) HWY_ATTR {
    int large = 0;
    for (std::size_t i = 0; i < kChunkLanes; ++i) large += std::abs(values[i]) > kLargest ? 1 : 0;
    double given[kChunkLanes];
    std::memcpy(given, values, sizeof given);
    for (std::size_t i = 0; i < kChunkLanes; ++i) {
      const double turns = nearest_integer(given[i] * (1 / pi) + kShift);
      const double rest = given[i] - (turns - kShift) * kPiHigh - (turns - kShift) * kPiLow;
      double series = 1;
#pragma unroll
      for (int n = 15; n > 1; n -= 2) series = 1 - series * (rest * rest * (1.0 / (n * (n - 1))));
      values[i] = (1 - 2 * std::abs(turns - 2 * nearest_integer(turns / 2))) * rest * series;
    }
    for (std::size_t i = 0; large != 0 && i < kChunkLanes; ++i) {
      if (std::abs(given[i]) > kLargest) values[i] = kIsCosine ? std::cos(given[i]) : std::sin(given[i]);
    }
  });
}

/// From here on, erf is 1 as a float.
constexpr double kErfReach = 4;
constexpr std::size_t kErfTerms = 20;

/// The Chebyshev series of erf(x) / x, in x^2 scaled to [-1, 1].
std::array<double, kErfTerms> fit_erf() {
  std::array<double, kErfTerms> series{};
  for (std::size_t node = 0; node < kErfTerms; ++node) {
    const double angle = pi * (static_cast<double>(node) + 0.5) / kErfTerms;
    const double x = kErfReach * std::cos(angle / 2);
    for (std::size_t n = 0; n < kErfTerms; ++n) {
      series[n] += std::erf(x) / x * std::cos(static_cast<double>(n) * angle) * 2 / kErfTerms;
    }
  }
  return series;
}

void error_function(const Lanes& lanes) {
  static const std::array<double, kErfTerms> kSeries = fit_erf();
  in_double(lanes, [](double* values) HWY_ATTR {
    double twice[kChunkLanes], even[kChunkLanes] = {}, odd[kChunkLanes] = {};
    for (std::size_t i = 0; i < kChunkLanes; ++i) {
      values[i] = values[i] > kErfReach ? kErfReach : values[i] < -kErfReach ? -kErfReach : values[i];
      twice[i] = values[i] * values[i] * (4 / (kErfReach * kErfReach)) - 2;
    }
    // Clenshaw's recurrence, two terms at a time.
    for (std::size_t n = kErfTerms; n > 0; n -= 2) {
      for (std::size_t i = 0; i < kChunkLanes; ++i) {
        odd[i] = twice[i] * even[i] + (kSeries[n - 1] - odd[i]);
        even[i] = twice[i] * odd[i] + (kSeries[n - 2] - even[i]);
      }
    }
    for (std::size_t i = 0; i < kChunkLanes; ++i) values[i] *= even[i] - (twice[i] * odd[i] + kSeries[0]) / 2;
  });
}

/// Signs and special values are those of C's pow.
void power(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; i += kStep) {
    const Floats x = Float::load(source<Float>(lanes, 0) + i), y = Float::load(source<Float>(lanes, 1) + i);
    const Floats size = exponential(hn::Mul(y, logarithm(hn::Abs(x))));
    const Floats half = hn::Mul(y, all(0.5F));
    const auto is_whole = hn::Eq(hn::Round(y), y);
    const auto is_odd = hn::AndNot(hn::Eq(hn::Round(half), half), is_whole);
    const auto is_one = hn::Or(hn::Or(hn::Eq(y, all(0)), hn::Eq(x, all(1))),
                               hn::And(hn::Eq(x, all(-1)), hn::Eq(hn::Abs(y), all(kInfinity))));
    const auto is_complex = hn::AndNot(is_whole, hn::And(hn::Lt(x, all(0)), hn::Gt(x, all(-kInfinity))));
    const Floats result = hn::IfThenElse(hn::And(is_odd, has_sign(x)), hn::Neg(size), size);
    Float::store(hn::IfThenElse(is_one, all(1), hn::IfThenElse(is_complex, the_nan(), result)),
                 destination<Float>(lanes) + i);
  }
}

}  // namespace

vec::Loop simd_loop(sdk::math::Function function) {
  using enum sdk::math::Function;
  if (function == kPower) return power;
  if (function == kErf) return error_function;
  return function == kCos ? sine<true> : sine<false>;
}

}  // namespace cairn::emu::highlevel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::highlevel {
namespace {

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// Reflects a negative argument, steps up to 10, and sums the asymptotic series.
double digamma(double x) {
  using std::numbers::pi;
  if (x == 0) return -1 / x;
  if (x < 0) return x == std::floor(x) ? NAN : digamma(1 - x) - pi / std::tan(pi * (x - std::round(x)));
  double steps = 0;
  while (x < 10) steps += 1 / x++;
  const double z = 1 / (x * x);
  const double series =
      z * (1.0 / 12 - z * (1.0 / 120 - z * (1.0 / 252 - z * (1.0 / 240 - z * (1.0 / 132 - z * 691 / 32760)))));
  return std::log(x) - 0.5 / x - series - steps;
}

template <double (*kFunction)(double)>
void each_lane(const vec::Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; ++i) {
    const double argument = reinterpret_cast<const float*>(lanes.src[0])[i];
    const auto result = static_cast<float>(kFunction(argument));
    reinterpret_cast<std::uint32_t*>(lanes.dst)[i] =
        std::isnan(result) ? 0x7FFFFFFF : std::bit_cast<std::uint32_t>(result);
  }
}

}  // namespace

HWY_EXPORT(simd_loop);

vec::Loop find_function_loop(sdk::math::Function function) {
  using enum sdk::math::Function;
  switch (function) {
    case kAcos:
      return each_lane<acos>;
    case kAcosh:
      return each_lane<acosh>;
    case kAsin:
      return each_lane<asin>;
    case kAsinh:
      return each_lane<asinh>;
    case kAtan:
      return each_lane<atan>;
    case kAtanh:
      return each_lane<atanh>;
    case kCosh:
      return each_lane<cosh>;
    case kDigamma:
      return each_lane<digamma>;
    case kErfc:
      return each_lane<erfc>;
    case kLgamma:
      return each_lane<log_gamma>;
    case kSinh:
      return each_lane<sinh>;
    case kTan:
      return each_lane<tan>;
    default:
      return HWY_DYNAMIC_DISPATCH(simd_loop)(function);
  }
}

void integer_power(const vec::Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; ++i) {
    std::uint32_t base = reinterpret_cast<const std::uint32_t*>(lanes.src[0])[i];
    const std::int32_t exponent = reinterpret_cast<const std::int32_t*>(lanes.src[1])[i];
    const bool is_unit = base == 1 || base == ~0U;
    std::uint32_t result = exponent >= 0 || is_unit ? 1 : 0;
    for (auto bits = static_cast<std::uint32_t>(exponent); bits != 0; bits /= 2, base *= base) {
      if (bits % 2 != 0) result *= base;
    }
    reinterpret_cast<std::uint32_t*>(lanes.dst)[i] = result;
  }
}

}  // namespace cairn::emu::highlevel
#endif
