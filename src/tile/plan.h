// A kernel as the chip's compiler would take it: simplified, placed, and checked against the chip's rules.
#pragma once

#include <array>
#include <vector>

#include "chip/chip.h"
#include "emu/events.h"
#include "tile/placement.h"

namespace cairn::tile {

struct Plan {
  Kernel kernel;
  Placement placement;
  std::int64_t ub_bytes = 0;  ///< An estimate.
  bool has_double_buffers = false;
  std::vector<emu::Finding> findings;  ///< Errors first. With one, the kernel must not be run.

  [[nodiscard]] bool is_refused() const { return !findings.empty() && findings[0].severity == emu::Severity::kError; }

  /// How many programs run at once.
  [[nodiscard]] std::uint64_t cores(const Chip& chip) const {
    return placement.uses_cube ? chip.cube_cores : chip.vector_cores;
  }
};

[[nodiscard]] Plan make_plan(Kernel kernel, const Chip& chip);

using Grid = std::array<std::int64_t, 3>;

/// What is wrong or wasteful in a grid. The finding has no place.
[[nodiscard]] std::optional<emu::Finding> check_grid(const Plan& plan, const Chip& chip, const Grid& grid,
                                                     bool allows_any_grid);

}  // namespace cairn::tile
