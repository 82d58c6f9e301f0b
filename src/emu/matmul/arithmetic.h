// Sizes of fractals, and the rounding that goes with them.
#pragma once

#include <cstdint>

namespace cairn::emu::matmul {

inline constexpr std::int64_t kFractalRows = 16;
inline constexpr std::int64_t kRowBytes = 32;
inline constexpr std::int64_t kFractalBytes = kFractalRows * kRowBytes;
/// Of an element in L0C or the bias table.
inline constexpr std::int64_t kSumBytes = 4;
inline constexpr std::int64_t kScaleBytes = 8;

[[nodiscard]] constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t unit) {
  return (value + unit - 1) / unit;
}

[[nodiscard]] constexpr std::int64_t round_up(std::int64_t value, std::int64_t unit) {
  return ceil_div(value, unit) * unit;
}

/// The elements in a row of a fractal, which the vendor calls C0.
[[nodiscard]] constexpr std::int64_t row_elements(std::int64_t bits) { return kRowBytes * 8 / bits; }

/// The side of the smallest square of whole fractals, which is what a transposing load takes.
[[nodiscard]] constexpr std::int64_t square_side(std::int64_t bits) {
  return bits < 16 ? row_elements(bits) : kFractalRows;
}

}  // namespace cairn::emu::matmul
