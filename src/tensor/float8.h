// The two 8-bit floating types, one value at a time. `dtype` is kFloat8E4M3 or kFloat8E5M2.
#pragma once

#include <cstdint>

#include "tensor/dtype.h"

namespace cairn {

[[nodiscard]] float float_from_float8(std::uint8_t bits, DType dtype);

/// Rounds to nearest, ties to even. Overflow gives infinity in E5M2; E4M3 has none and saturates, as in torch 2.13.
[[nodiscard]] std::uint8_t float8_from_float(float value, DType dtype);

}  // namespace cairn
