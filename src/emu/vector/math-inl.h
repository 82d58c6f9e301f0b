// The functions of one lane that take more than one host instruction.

// Highway includes this file once for each target.
#if defined(CAIRN_EMU_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_EMU_VECTOR_MATH_INL_H
#undef CAIRN_EMU_VECTOR_MATH_INL_H
#else
#define CAIRN_EMU_VECTOR_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <cmath>
#include <numbers>

#include "emu/vector/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {

/// a * b + c, rounded once on every host.
HWY_INLINE Floats fused(Floats a, Floats b, Floats c) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || (HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64)
  return hn::MulAdd(a, b, c);
#else
  float lanes[3][kStep];
  hn::StoreU(a, FloatTag(), lanes[0]);
  hn::StoreU(b, FloatTag(), lanes[1]);
  hn::StoreU(c, FloatTag(), lanes[2]);
  for (std::size_t i = 0; i < kStep; ++i) lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return hn::LoadU(FloatTag(), lanes[0]);
#endif
}

/// The chip's maximum and minimum pass NaN on, and hold -0 below +0.
HWY_INLINE Floats maximum(Floats a, Floats b) {
  const Floats larger = hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), hn::Max(a, b));
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), the_nan(), larger);
}

HWY_INLINE Floats minimum(Floats a, Floats b) {
  const Floats smaller = hn::IfThenElse(hn::Eq(a, b), hn::Or(a, b), hn::Min(a, b));
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), the_nan(), smaller);
}

HWY_INLINE Floats relu(Floats x) { return hn::IfThenZeroElse(hn::Le(x, all(0)), x); }

/// ln 2 in two parts. The first is short enough that its product with any exponent is exact.
inline constexpr float kLn2High = 0x1.62e4p-1F;
inline constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);

HWY_INLINE Floats power_of_two(Ints exponent) { return as_floats(hn::ShiftLeft<23>(hn::Add(exponent, all_ints(127)))); }

/// e^x = 2^n e^r with |r| <= ln(2) / 2, and e^r from its Taylor series.
HWY_INLINE Floats exponential(Floats x) {
  const Floats inside = hn::Min(hn::Max(x, all(-104)), all(89));
  const Floats shifter = all(0x1.8p23F);  // Adding it leaves the nearest integer in the low bits.
  const Floats shifted = fused(inside, all(std::numbers::log2e_v<float>), shifter);
  const Floats n = hn::Sub(shifted, shifter);
  const Floats r = fused(n, all(-kLn2Low), fused(n, all(-kLn2High), inside));

  Floats series = fused(all(1.0F / 5040), r, all(1.0F / 720));
  series = fused(series, r, all(1.0F / 120));
  series = fused(series, r, all(1.0F / 24));
  series = fused(series, r, all(1.0F / 6));
  series = fused(series, r, all(0.5F));
  series = fused(fused(series, r, all(1)), r, all(1));

  // Two factors, since 2^n alone is no normal float at either end of the range.
  const Ints exponent = hn::Sub(as_ints(shifted), as_ints(shifter));
  const Ints part = hn::ShiftRight<1>(exponent);
  const Floats result = hn::Mul(hn::Mul(series, power_of_two(part)), power_of_two(hn::Sub(exponent, part)));
  return hn::IfThenElse(hn::IsNaN(x), x, result);
}

/// ln x = n ln 2 + ln(1 + f) with 1 + f near 1, and ln(1 + f) = 2 atanh(s) for s = f / (2 + f).
HWY_INLINE Floats logarithm(Floats x) {
  const auto subnormal = hn::Lt(x, all(0x1p-126F));
  const Ints root_half = as_ints(all(std::numbers::sqrt2_v<float> / 2));
  const Ints offset = hn::Sub(as_ints(hn::IfThenElse(subnormal, hn::Mul(x, all(0x1p24F)), x)), root_half);
  const Floats n =
      hn::Sub(hn::ConvertTo(FloatTag(), hn::ShiftRight<23>(offset)), hn::IfThenElseZero(subnormal, all(24)));
  const Floats f = hn::Sub(as_floats(hn::Add(hn::And(offset, all_ints(0x7FFFFF)), root_half)), all(1));

  const Floats s = divide(f, hn::Add(f, all(2)));
  const Floats z = hn::Mul(s, s);
  const Floats series = fused(fused(fused(all(2.0F / 9), z, all(2.0F / 7)), z, all(2.0F / 5)), z, all(2.0F / 3));
  // 2s = f - h + sh for h = f^2 / 2. Adding the exact f last keeps the error of the division small.
  const Floats h = hn::Mul(hn::Mul(f, all(0.5F)), f);
  const Floats small = hn::Sub(fused(s, fused(series, z, h), hn::Mul(n, all(kLn2Low))), h);
  const Floats result = fused(n, all(kLn2High), hn::Add(small, f));

  const Floats positive = hn::IfThenElse(hn::Lt(x, all(kInfinity)), result, x);
  return hn::IfThenElse(hn::Gt(x, all(0)), positive, hn::IfThenElse(hn::Eq(x, all(0)), all(-kInfinity), the_nan()));
}

// Reciprocal and Rsqrt are table look-ups: the leading fraction bits pick an interval, and the result is the function
// at its middle, rounded to 8 fraction bits. This is Arm's rule for FRECPE and FRSQRTE; it gives every value that the
// chip's documentation prints.

template <int kFractionBits>
HWY_INLINE Floats middle_of_interval(Floats x) {
  constexpr std::uint32_t kWidth = 1U << (23 - kFractionBits);
  return hn::Or(hn::AndNot(all_bits(kWidth - 1), x), all_bits(kWidth / 2));
}

HWY_INLINE Floats round_estimate(Floats x) {
  return hn::AndNot(all_bits(0x7FFF), as_floats(hn::Add(as_ints(x), all_ints(0x4000))));
}

HWY_INLINE auto is_ordinary(Floats magnitude) {
  return hn::And(hn::Gt(magnitude, all(0)), hn::Lt(magnitude, all(kInfinity)));
}

HWY_INLINE Floats reciprocal_estimate(Floats x) {
  const auto ordinary = is_ordinary(hn::Abs(x));
  const Floats scale = hn::IfThenElse(hn::Lt(hn::Abs(x), all(1)), all(0x1p32F), all(0x1p-32F));  // Avoids subnormals.
  const Floats quotient = divide(all(1), hn::IfThenElse(ordinary, middle_of_interval<8>(hn::Mul(x, scale)), x));
  return hn::IfThenElse(ordinary, hn::Mul(round_estimate(quotient), scale), quotient);
}

HWY_INLINE Floats rsqrt_estimate(Floats x) {
  const auto ordinary = is_ordinary(x);
  const Floats scale = hn::IfThenElse(hn::Lt(x, all(1)), all(0x1p16F), all(1));
  const Floats middle = middle_of_interval<7>(hn::Mul(x, hn::Mul(scale, scale)));
  const Floats quotient = divide(all(1), square_root(hn::IfThenElse(ordinary, middle, x)));
  return hn::IfThenElse(ordinary, hn::Mul(round_estimate(quotient), scale), quotient);
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
