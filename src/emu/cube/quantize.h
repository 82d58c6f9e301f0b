// What Fixpipe does to sums on their way out. It gives the same bits on every host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emu/cube/fractal.h"

namespace cairn::emu::cube {

inline constexpr float kLargestHalf = 65504;
inline constexpr float kLargestBFloat16 = 0x1.FEp127F;

enum class Conversion : std::uint8_t {
  kFloat,
  kInt32,
  kFloatToHalf,
  kFloatToBFloat16,
  // These are scaled.
  kInt32ToHalf,
  kFloatToByte,
  kInt32ToByte,
  kInt32ToInt16,  ///< Only shifted.
};

/// The quantisation of 16 columns.
struct Scales {
  /// Takes a column's parameter, as deqScalar.
  void set(std::size_t column, std::uint64_t parameter);

  float factors[kFractalRows] = {};
  std::int32_t shifts[kFractalRows] = {};
  std::int32_t is_shifted[kFractalRows] =
      {};  ///< An integer is shifted right and saturated to 16 bits before it is scaled.
  std::int32_t offsets[kFractalRows] = {};
  std::int32_t lowest[kFractalRows] = {};  ///< Of a byte: -128 or 0.
};

/// What the chip's saturating mode makes of `count` floats, a multiple of 16: NaN is 0, and nothing passes ±`largest`.
void saturate(std::byte* to, const std::byte* from, std::size_t count, float largest);

/// Converts `rows` rows of 16 sums, with no gaps on either side.
void convert(Conversion conversion, bool has_relu, const Scales& scales, std::byte* to, const std::byte* from,
             std::size_t rows);

}  // namespace cairn::emu::cube
