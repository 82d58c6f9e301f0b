// UB as kernels name it without a tensor.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

/// `address` is bare, or a pointer from GetPhyAddr. It belongs to no buffer, so only the end of UB bounds it.
constexpr LocalRef ub_at(uint64_t address) { return {static_cast<int32_t>(address), 0, 192 * 1024, Memory::kUb}; }

}  // namespace cairn::sdk
