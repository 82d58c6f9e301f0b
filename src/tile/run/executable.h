// A planned kernel, with all that can be worked out about its statements before they run.
#pragma once

#include <vector>

#include "tile/run/costs.h"

namespace cairn::tile {

/// Which of a loop's copies wait for the buffers of earlier turns.
struct LoopBuffers {
  std::uint32_t number = 0;  ///< Among the kernel's loops.
  std::uint32_t depth = 1;   ///< 2 with double buffers.
  bool loads = false;
  bool computes = false;
  bool stores = false;
};

struct Step {
  const Statement* statement = nullptr;
  const char* name = "";
  emu::Site site = emu::Site();
  Cost cost;
  bool has_used_result = false;
  std::vector<ValueId> last_uses;  ///< The tiles to release after it.
  LoopBuffers loop;
  std::vector<std::vector<Step>> regions;
};

/// Its steps point into its plan.
struct Executable {
  Executable(Plan planned, const Chip& chip);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;

  Plan plan;
  std::vector<Step> steps;  ///< None if the plan is refused.
  std::uint32_t loop_count = 0;
};

}  // namespace cairn::tile
