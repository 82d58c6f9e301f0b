// The arithmetic of the vector instructions: SIMD loops over contiguous lanes, which know nothing of masks or cores.
// Each gives the same bits on every host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cairn/ascendc/vector_operations.h"

namespace cairn::emu::vec {

using namespace sdk::vec;
using sdk::Element;

/// Loops take whole chunks, so that none needs code for a tail.
inline constexpr std::size_t kChunkLanes = 32;

/// What a loop works on. It goes up through the lanes and reads each before it writes it.
struct Lanes {
  std::byte* dst = nullptr;
  const std::byte* src[3] = {};         ///< The third holds Select's bits.
  std::size_t count = 0;                ///< A multiple of kChunkLanes.
  std::uint32_t scalar = 0;             ///< The bits of a value of the source's type; for Cast, of the scale as a half.
  std::uint8_t mode = 0;                ///< A Rounding or a Comparison.
  std::uintptr_t shadow_to_values = 0;  ///< Where a loop runs on the shadow of UB: the distance to UB itself.
};

using Loop = void (*)(const Lanes&);

[[nodiscard]] constexpr bool reads_destination(Op op) {
  return op == Op::kMulAddDst || op == Op::kFusedMulAdd || op == Op::kMulAddRelu || op == Op::kAxpy;
}

/// The loop for an operation, or null if the chip lacks it for these types.
[[nodiscard]] Loop find_loop(Op op, Element dst, Element src);

/// A half or a bfloat16_t as the saturating mode gives it.
[[nodiscard]] constexpr std::uint16_t saturated_bits(std::uint16_t bits, Element type) {
  const unsigned size = bits & 0x7FFFU, infinity = type == Element::kHalf ? 0x7C00 : 0x7F80;
  return size < infinity ? bits : size == infinity ? bits - 1 : 0;
}
[[nodiscard]] Loop find_saturating_loop(Element type);

/// A Cast that keeps the low bits of an integer. Its scalar is the source's Element times 256, plus the result's.
void cast_wrapping(const Lanes& lanes);
void add_dequantise_relu(const Lanes& lanes);

enum class Pairing : std::uint8_t { kSum, kMax, kMin, kFirst, kSecond };

/// A loop that makes lane N of the destination from lanes 2N and 2N + 1 of the source.
/// The first three pairings take half and float; the others, any type of 16 or 32 bits.
[[nodiscard]] Loop find_pair_loop(Pairing pairing, Element type);

/// The parts of find_loop, each in a file of its own.
[[nodiscard]] Loop find_float_loop(Op op, Element dst, Element src);
[[nodiscard]] Loop find_integer_loop(Op op, Element type);
[[nodiscard]] Loop find_cast_loop(Element dst, Element src);
[[nodiscard]] Loop find_selection_loop(Op op, Element src);

}  // namespace cairn::emu::vec
