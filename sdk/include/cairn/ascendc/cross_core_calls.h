// The emulator's entry points for synchronisation between cores.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

CAIRN_EXPORT void set_cross_core_flag(uint32_t mode, Pipe pipe, uint32_t id, Site site);
CAIRN_EXPORT void wait_cross_core_flag(uint32_t id, Site site);

CAIRN_EXPORT void sync_all(bool vector_cores_only, Site site);
/// The form that keeps its state in a workspace. It waits for the first `cores` vector cores, or for all if that is 0.
CAIRN_VECTOR_CALL void sync_all_through(const GlobalRef& in_gm, const LocalRef& in_ub, int32_t cores, Site site);

// The chip's cores do these by polling a workspace. The emulator checks its bounds, and leaves it as it is.

/// IBSet and IBWait, whose 32 B in `in_gm` are at `slot`.
CAIRN_VECTOR_CALL void set_slot(const GlobalRef& in_gm, const LocalRef& in_ub, int64_t slot, Site site);
CAIRN_VECTOR_CALL void wait_slot(const GlobalRef& in_gm, const LocalRef& in_ub, int64_t slot, Site site);

/// The vector cores take turns, in rising order and round after round.
enum class Turn : uint8_t { kOpen, kTake, kPass };
CAIRN_VECTOR_CALL void take_turns(Turn step, const GlobalRef& in_gm, const LocalRef& in_ub, Site site);

struct BarrierGroups {
  uintptr_t workspace;
  uint32_t arriving;
  uint32_t waiting;
};
inline constexpr uint32_t kGroupSlotBytes = 512;
CAIRN_VECTOR_CALL void arrive_at_group(const BarrierGroups& groups, uint32_t index, Site site);
CAIRN_VECTOR_CALL void wait_for_group(const BarrierGroups& groups, uint32_t index, Site site);

}  // namespace cairn::sdk
