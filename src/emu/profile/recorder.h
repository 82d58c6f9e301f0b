// Where the profiler joins a launch. Without $CAIRN_PROFILE, none of this does anything.
#pragma once

#include <span>

#include "chip/chip.h"
#include "emu/events.h"
#include "emu/timeline.h"

namespace cairn::emu {
struct CoreParts;
}

namespace cairn::emu::profile {

/// Gives each core its CoreParts::usage. Returns what the timing model is to send its spans to, or null.
[[nodiscard]] Timeline* start_launch(std::span<CoreParts* const> cores);

/// Stores the launch, which need not have been started: a built-in one is not. Throws InputError if it cannot write.
void end_launch(const Chip& chip, const LaunchEvent& launch);

}  // namespace cairn::emu::profile
