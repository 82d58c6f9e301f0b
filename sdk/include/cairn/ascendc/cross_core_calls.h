// The emulator's entry points for synchronisation between cores.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

CAIRN_EXPORT void set_cross_core_flag(uint32_t mode, Pipe pipe, uint32_t id, Site site);
CAIRN_EXPORT void wait_cross_core_flag(uint32_t id, Site site);

CAIRN_EXPORT void sync_all(bool vector_cores_only, Site site);
/// The form that keeps its state in a workspace. It waits for the first `cores` vector cores, or for all if that is 0.
CAIRN_VECTOR_CALL void sync_all_through(const GlobalRef& in_gm, const LocalRef& in_ub, int32_t cores, Site site);

}  // namespace cairn::sdk
