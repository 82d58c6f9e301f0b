// Functions whose approximation the vendor does not document, as loops over float lanes.
#pragma once

#include "cairn/ascendc/math_calls.h"
#include "emu/vector/loops.h"

namespace cairn::emu::highlevel {

/// For kPower and the functions before it. Those are within an ULP; Power is exp(y ln x) in float, as documented.
[[nodiscard]] vec::Loop find_function_loop(sdk::math::Function function);

/// Over int32_t lanes. It wraps, and rounds a negative power towards zero.
void integer_power(const vec::Lanes& lanes);

}  // namespace cairn::emu::highlevel
