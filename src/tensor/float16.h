// float16 and bfloat16 as bit patterns, one value at a time. Narrowing rounds to nearest, ties to even.
#pragma once

#include <bit>
#include <cstdint>

namespace cairn {

[[nodiscard]] inline float float_from_half(std::uint16_t bits) {
  return static_cast<float>(std::bit_cast<_Float16>(bits));
}

[[nodiscard]] inline std::uint16_t half_from_float(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

[[nodiscard]] inline float float_from_bfloat16(std::uint16_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits) << 16);
}

/// Every NaN becomes the one that PyTorch's scalar conversion gives.
inline constexpr std::uint16_t kBFloat16Nan = 0x7FC0;

[[nodiscard]] inline std::uint16_t bfloat16_from_float(float value) {
  if (__builtin_isnan(value)) return kBFloat16Nan;
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
}

}  // namespace cairn
