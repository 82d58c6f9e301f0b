// The rewrites that any compiler of tiles would make, and that change what a kernel costs.
#pragma once

#include <cstdint>
#include <vector>

#include "tile/ir.h"

namespace cairn::tile {

/// Makes `c + dot(a, b)` one `dot`, and removes the statements whose results nothing uses.
void simplify(Kernel& kernel);

/// How many operands name each value.
[[nodiscard]] std::vector<std::uint32_t> count_uses(const Kernel& kernel);

}  // namespace cairn::tile
