// Loops over lanes. Each gives the same values on every host, but for the last bit of the C library's functions.
#pragma once

#include <array>
#include <cstddef>

#include "tile/op.h"
#include "tile/run/lanes.h"

namespace cairn::tile {

/// A loop may work on all of the last chunk.
struct LoopOperands {
  std::byte* to = nullptr;
  std::array<const std::byte*, 3> from{};
  /// A lane's index is masked with this. It is 0 for an operand that is one chunk of equal lanes.
  std::array<std::size_t, 3> index_masks{};
  std::size_t count = 0;
  unsigned bits = 0;  ///< Of an integer type.

  /// The operand's lanes from `index` on, to the end of that chunk.
  template <class T>
  [[nodiscard]] const T* at(std::size_t operand, std::size_t index) const {
    return reinterpret_cast<const T*>(from[operand]) + (index & index_masks[operand]);
  }
};

using Loop = void (*)(LoopOperands);

/// Comparisons give 32-bit lanes. No loop rounds or wraps its results to a narrower type.
[[nodiscard]] Loop find_simd_loop(Op op, bool propagates_nan);  ///< Null unless it is a common operation on floats.
[[nodiscard]] Loop find_library_loop(Op op);                    ///< The other ones.
[[nodiscard]] Loop find_integer_loop(Op op, const Type& type);  ///< Also `select`, of any type.

/// Brings lanes to the nearest value of a floating type, or wraps them to an integer one.
void settle_lanes(std::byte* lanes, std::size_t count, const Type& type);

/// The nearest value of a floating type.
[[nodiscard]] float round_float(float value, DType type);
/// The value of a 16-bit floating type that is `steps` further from zero than `value`, which is one of that type.
[[nodiscard]] float step_float(float value, int steps, DType type);

/// Between elements in memory, at any alignment, and lanes. They keep every bit, a NaN's too, and touch only `count`.
void widen_elements(std::byte* lanes, const std::byte* elements, std::size_t count, DType type);
void narrow_lanes(std::byte* elements, const std::byte* lanes, std::size_t count, DType type);

}  // namespace cairn::tile
