// Launches that can never end because cores wait for each other. The finding says where each core stands.
#pragma once

#include <span>

namespace cairn::emu {

struct CoreParts;

/// No core can run, and too few are at the barrier.
void report_endless_barrier(std::span<CoreParts* const> cores);

/// Reports, and is true, if every core that can run only polls GM, which no core writes any more.
[[nodiscard]] bool report_endless_spin(std::span<CoreParts* const> cores);

}  // namespace cairn::emu
