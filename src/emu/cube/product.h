// The arithmetic of Mmad, on operands as L0A, L0B and L0C hold them. It gives the same bits on every host.
//
// The products for one element are summed in the order of k, from zero, with one rounding a step. That sum is then
// added to what the element starts from; for integers, with saturation.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cairn/ascendc/abi.h"

namespace cairn::emu::cube {

enum class Hf32 : std::uint8_t { kOff, kTiesToEven, kTiesAway };

/// HF32 keeps 11 bits of a float's fraction.
[[nodiscard]] constexpr std::uint32_t round_to_hf32(std::uint32_t bits, Hf32 mode) {
  const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
  return is_nan ? bits : (bits + 0x7FF + (mode == Hf32::kTiesAway ? 1 : bits >> 12 & 1)) & ~0xFFFU;
}

struct Product {
  sdk::Element element;
  std::uint64_t rows;     ///< A multiple of 16; or 1, and then `a` is a plain row.
  std::uint64_t columns;  ///< A multiple of 16.
  std::uint64_t depth;
  std::uint64_t a_stride_bytes;  ///< From one row of fractals to the next.
  const std::byte* a = nullptr;
  const std::byte* b = nullptr;
  std::byte* c = nullptr;
  bool accumulates = false;
  const std::byte* bias = nullptr;     ///< One row, to start every row from.
  const std::byte* indices = nullptr;  ///< If `b` holds two of every four: 2 bits for each of its bytes.
  Hf32 hf32 = Hf32::kOff;
};

void multiply(const Product& product);

}  // namespace cairn::emu::cube
