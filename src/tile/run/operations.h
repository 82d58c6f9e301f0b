// What the operations of the tile IR compute. They know nothing of time, or of memory outside their tiles.
#pragma once

#include "tile/run/tile.h"

namespace cairn::tile {

/// Any pure operation with operands and no region, but `load`.
void evaluate(const Call& call, Tile& result);

/// Marks the result's elements that come from undefined ones. Some operand has those.
void follow_undefined(const Call& call, Tile& result);

// The parts of evaluate, each in a file of its own.

/// False, with the result unchanged, if it is no formula of the operands' formulas.
[[nodiscard]] bool derive_formula(const Call& call, Tile& result);
void compute_elementwise(const Call& call, Tile& result);
void convert(const Call& call, Tile& result);
void rearrange(const Call& call, Tile& result);
/// `reduce`, `scan`, `sort` and `histogram`.
void fold(const Call& call, Tile& result);
void multiply_matrices(const Call& call, Tile& result);

}  // namespace cairn::tile
