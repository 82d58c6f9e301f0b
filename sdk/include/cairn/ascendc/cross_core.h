// Synchronisation between cores
#pragma once

#include "cairn/ascendc/cross_core_calls.h"
#include "cairn/ascendc/tensor.h"

namespace AscendC {

/// Mode 0 joins all cores of this kind, 1 a group's vector cores, and 2 a cube core with its vector cores.
template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(kMode <= 2, "on this chip, the modes of a cross-core flag are 0, 1 and 2");
  cairn::sdk::set_cross_core_flag(kMode, static_cast<cairn::sdk::Pipe>(kPipe), id, site);
}

/// It holds the scalar unit, whatever the template arguments are.
template <uint8_t = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::wait_cross_core_flag(id, site);
}

template <bool kVectorCoresOnly = true>
void SyncAll(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::sync_all(kVectorCoresOnly, site);
}

/// The emulator checks the workspaces, and leaves them as they are.
template <bool = true>
void SyncAll(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>& ub_workspace, int32_t cores = 0,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::sync_all_through(gm_workspace.ref(), ub_workspace.ref(), cores, site);
}

}  // namespace AscendC
