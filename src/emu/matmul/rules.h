// The rules that a Matmul's types, tiling and shapes must meet.
#pragma once

#include "emu/core.h"
#include "emu/matmul/result.h"

namespace cairn::emu::matmul {

/// Faults, at the core's current instruction, unless the product can start.
void check_problem(Core& core, const Problem& problem);
/// The same for taking its result out of L0C.
void check_output(Core& core, const Problem& problem, const sdk::MatmulOutput& output);

[[nodiscard]] bool uses_bias(const Problem& problem);

/// Refuses a block of C whose rows would overlap.
void check_placing(const Problem& problem, const Destination& to, const Placing& placing, Site site);

}  // namespace cairn::emu::matmul
