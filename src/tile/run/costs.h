// What a statement costs on the chip, apart from its copies. docs/tile-ir.md says what is assumed.
#pragma once

#include "cairn/plain_code.h"
#include "emu/instruction.h"
#include "tile/plan.h"

namespace cairn::tile {

struct Cost {
  enum class Kind : std::uint8_t {
    kNothing,     ///< A view of its first operand, or a constant.
    kScalar,      ///< `scalar`.
    kVector,      ///< `vector`.
    kCube,        ///< `cycles`, and `vector` for its arithmetic's width.
    kScalarLoop,  ///< `cycles`, once the vector unit has drained.
  };

  Kind kind = Kind::kNothing;
  CairnScalarWork scalar{};
  emu::VectorWork vector;
  double cycles = 0;
};

[[nodiscard]] Cost cost_of(const Plan& plan, const Statement& statement, const Chip& chip);

}  // namespace cairn::tile
