// unitFlag. Each 512 B of L0C has a flag: an Mmad with unitFlag waits until it is clear, and a Fixpipe until it is set.
// With 2 they leave it as it is, and with 3 they turn it over.
#pragma once

#include <cstdint>

#include "emu/core.h"

namespace cairn::emu::cube {

/// For the Mmad or Fixpipe that `core` has begun, whose operand is in bounds. A wait that nothing before it ends is a
/// fault.
void pass_unit_flags(Core& core, std::uint32_t unit_flag, std::uint64_t address, const Footprint& sums);

/// Warns of flags that the kernel leaves set.
void check_unit_flags_at_end(Core& core);

}  // namespace cairn::emu::cube
