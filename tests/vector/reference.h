// Number formats from their definitions, one value at a time. It shares no code with the emulator.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "cairn/ascendc/types.h"

namespace cairn::testing {

using AscendC::RoundMode;
using sdk::Element;
using sdk::element_bits;

/// Holds every int64_t exactly.
using Real = long double;

inline constexpr Real kInf = std::numeric_limits<Real>::infinity();
inline constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

inline bool is_float(Element type) { return type >= Element::kHalf; }
inline int fraction_bits(Element type) { return type == Element::kHalf ? 10 : type == Element::kBFloat16 ? 7 : 23; }
inline int exponent_bias(Element type) { return type == Element::kHalf ? 15 : 127; }
inline std::uint64_t all_ones(Element type) { return ~std::uint64_t{0} >> (64 - element_bits(type)); }

inline bool is_unsigned(Element type) {
  return type == Element::kUInt8 || type == Element::kUInt16 || type == Element::kUInt32;
}

inline Real decode(Element type, std::uint64_t bits) {
  const bool sign = (bits >> (element_bits(type) - 1) & 1) != 0;
  if (!is_float(type)) return static_cast<std::int64_t>(sign && !is_unsigned(type) ? bits | ~all_ones(type) : bits);
  const int width = fraction_bits(type), bias = exponent_bias(type);
  const int exponent = static_cast<int>(bits >> width) & (2 * bias + 1);
  const std::uint64_t fraction = bits & ((1U << width) - 1);
  if (exponent == 2 * bias + 1) return fraction != 0 ? kNan : sign ? -kInf : kInf;
  const double magnitude =
      std::ldexp(fraction + (exponent != 0 ? 1U << width : 0), std::max(exponent, 1) - bias - width);
  return sign ? -magnitude : magnitude;
}

inline Real to_whole(Real x, RoundMode mode) {
  if (mode == RoundMode::CAST_FLOOR) return std::floor(x);
  if (mode == RoundMode::CAST_CEIL) return std::ceil(x);
  if (mode == RoundMode::CAST_ROUND) return std::round(x);
  if (mode == RoundMode::CAST_TRUNC) return std::trunc(x);
  if (mode != RoundMode::CAST_ODD) return std::rint(x);
  return std::fmod(std::floor(x), 2) != 0 ? std::floor(x) : std::ceil(x);
}

/// Integers saturate. NaN has the bits that the emulator gives on every host.
inline std::uint64_t encode(Element type, Real x, RoundMode mode = RoundMode::CAST_RINT) {
  if (!is_float(type)) {
    const Real highest = is_unsigned(type) ? all_ones(type) : all_ones(type) / 2;
    const Real inside =
        std::isnan(x) ? 0 : std::clamp(to_whole(x, mode), is_unsigned(type) ? 0 : -highest - 1, highest);
    return static_cast<std::int64_t>(inside) & all_ones(type);
  }
  if (std::isnan(x)) return type == Element::kBFloat16 ? 0x7FC0 : all_ones(type) / 2;
  const int width = fraction_bits(type), bias = exponent_bias(type);
  const std::uint64_t sign = std::signbit(x) ? all_ones(type) / 2 + 1 : 0, infinity = (2ULL * bias + 1) << width;
  if (std::isinf(x)) return sign | infinity;
  const int exponent = std::max(x == 0 ? -bias : std::ilogb(x), 1 - bias);
  const auto steps = static_cast<std::uint64_t>(std::abs(to_whole(std::ldexp(x, width - exponent), mode)));
  const bool may_overflow = mode <= RoundMode::CAST_RINT || mode == RoundMode::CAST_ROUND ||
                            mode == (sign != 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  const std::uint64_t magnitude = (static_cast<std::uint64_t>(exponent + bias - 1) << width) + steps;
  return sign | std::min(magnitude, may_overflow ? infinity : infinity - 1);
}

inline Real rounded(Element type, Real x) { return decode(type, encode(type, x)); }

/// NaN wins, and -0 is below +0.
inline Real larger(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return kNan;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}
inline Real smaller(Real a, Real b) { return -larger(-a, -b); }

/// A mix of ordinary values, ties, any bits at all, and the special values.
inline std::uint64_t random_bits(Element type, std::mt19937_64& random) {
  const std::uint64_t bits = random(), kind = random() % 8;
  if (kind < 2) return bits & all_ones(type);
  if (kind == 2) {
    constexpr Real kSpecial[] = {0,     -0.0L, kInf,    -kInf,    kNan,    1,        -1,
                                 65504, 65520, 0x1p31L, -0x1p31L, 0x1p63L, 0x1p-149L};
    return encode(type, kSpecial[bits % std::size(kSpecial)]);
  }
  const auto number = static_cast<std::int64_t>(bits);
  if (!is_float(type)) return (number >> (64 - element_bits(type)) >> random() % element_bits(type)) & all_ones(type);
  return encode(type, kind == 3 ? (number >> 54) / 4.0L : std::ldexp(static_cast<Real>(number), -59));
}

}  // namespace cairn::testing
