// Where the chip's compiler would keep each value. The buffers that a kernel needs, and its time, follow from that.
#pragma once

#include <cstdint>
#include <vector>

#include "tile/ir.h"

namespace cairn::tile {

enum class Home : std::uint8_t {
  kRegister,  ///< A scalar.
  kFolded,    ///< Never computed: it becomes the strides and lengths of copies, or an instruction's scalar.
  kUb,
  kCube,  ///< In L1 or L0C. The vector unit never sees it.
};

/// Sets of axes, a bit for each.
struct Pattern {
  std::uint8_t varying = 0;    ///< Along the others, all elements are equal.
  std::uint8_t irregular = 0;  ///< Along the others, the compiler can tell the step from one element to the next.
  bool operator==(const Pattern&) const = default;
};

struct Placement {
  std::vector<Home> homes;  ///< By value, as are the patterns.
  std::vector<Pattern> patterns;
  bool uses_cube = false;

  /// Whether the vector unit, or a scalar loop in its place, has work to do for a statement.
  [[nodiscard]] bool is_vector_work(const Kernel& kernel, const Statement& statement) const;

  /// Whether no axis of the pointers is regular at the end, so that they are followed one element at a time.
  [[nodiscard]] bool is_scattered(const Kernel& kernel, ValueId pointers) const;
};

[[nodiscard]] Placement place_values(const Kernel& kernel);

}  // namespace cairn::tile
