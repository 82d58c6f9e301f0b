#include "tensor/float8.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tensor/float16.h"

namespace cairn {
namespace {

constexpr int kSign = 0x80;
constexpr int kNan = 0x7F;
constexpr int kE4M3Largest = 0x7E;
constexpr int kE5M2Infinity = 0x7C;

}  // namespace

float float_from_float8(std::uint8_t bits, DType dtype) {
  if (dtype == DType::kFloat8E5M2) return float_from_half(bits << 8);
  if ((bits & kNan) == kNan) return std::numeric_limits<float>::quiet_NaN();
  // In float16's fields the same exponent and fraction stand for a value 2^8 times smaller.
  return float_from_half(((bits & kSign) << 8) | ((bits & kNan) << 7)) * 256;
}

std::uint8_t float8_from_float(float value, DType dtype) {
  const bool e5m2 = dtype == DType::kFloat8E5M2;
  const int fraction_bits = e5m2 ? 2 : 3;
  const int least_exponent = e5m2 ? -14 : -6;
  const int sign = std::signbit(value) ? kSign : 0;
  if (std::isnan(value)) return sign | kNan;

  const float magnitude = std::min(std::abs(value), 0x1p20F);
  const int exponent = std::max(std::ilogb(magnitude), least_exponent);
  const int steps = static_cast<int>(std::nearbyint(std::ldexp(magnitude, fraction_bits - exponent)));
  const int code = ((exponent - least_exponent) << fraction_bits) + steps;
  return sign | std::min(code, e5m2 ? kE5M2Infinity : kE4M3Largest);
}

}  // namespace cairn
