// Synchronisation between cores.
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

template <pipe_t kPipe>
void NotifyEvent(uint16_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  CrossCoreSetFlag<2, kPipe>(id, site);
}
template <pipe_t = PIPE_S>
void WaitEvent(uint16_t id, cairn::sdk::Site site = cairn::sdk::Site()) {
  CrossCoreWaitFlag(id, site);
}
/// Has no effect: the emulator's flags need no memory.
inline void SetSyncBaseAddr(uint64_t /*address*/) {}
/// The word that ffts_cross_core_sync takes.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) { return 1 | (mode & 3) << 4 | (id & 15) << 8; }

template <bool kVectorCoresOnly = true>
void IBSet(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>& ub_workspace, int32_t block,
           int32_t event, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_slot(gm_workspace.ref(), ub_workspace.ref(),
                       get_block_num() * (kVectorCoresOnly ? 1 : 2) * event + block, site);
}
template <bool kVectorCoresOnly = true>
void IBWait(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>& ub_workspace, int32_t block,
            int32_t event, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::wait_slot(gm_workspace.ref(), ub_workspace.ref(),
                        get_block_num() * (kVectorCoresOnly ? 1 : 2) * event + block, site);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm_workspace,
                                          const LocalTensor<int32_t>& ub_workspace,
                                          cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::take_turns(cairn::sdk::Turn::kOpen, gm_workspace.ref(), ub_workspace.ref(), site);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>& ub_workspace,
                         cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::take_turns(cairn::sdk::Turn::kTake, gm_workspace.ref(), ub_workspace.ref(), site);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm_workspace, const LocalTensor<int32_t>& ub_workspace,
                            cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::take_turns(cairn::sdk::Turn::kPass, gm_workspace.ref(), ub_workspace.ref(), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode kMode>
class GroupBarrier {
  static_assert(kMode == PipeMode::MTE3_MODE, "on this chip, GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arriving, uint32_t waiting)
      : groups_{reinterpret_cast<uintptr_t>(workspace), arriving, waiting} {}

  void Arrive(uint32_t index, cairn::sdk::Site site = cairn::sdk::Site()) {
    cairn::sdk::arrive_at_group(groups_, index, site);
  }
  void Wait(uint32_t index, cairn::sdk::Site site = cairn::sdk::Site()) {
    cairn::sdk::wait_for_group(groups_, index, site);
  }
  uint64_t GetWorkspaceLen() const {
    return uint64_t{cairn::sdk::kGroupSlotBytes} * max(groups_.arriving, groups_.waiting);
  }

 private:
  cairn::sdk::BarrierGroups groups_;
};

}  // namespace AscendC
