// `print` and `assert`.
#pragma once

#include "tile/plan.h"
#include "tile/run/tile.h"

namespace cairn::tile {

/// One line for each operand, which starts with the program's place in the grid. It shows at most 4,096 elements.
[[nodiscard]] std::string format_print(const Call& call, const Grid& program);

/// Ends the launch unless the condition holds everywhere.
void check_assertion(const Call& call, const Grid& program);

}  // namespace cairn::tile
