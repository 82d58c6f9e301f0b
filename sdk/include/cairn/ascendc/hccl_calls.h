// The emulator's entry points for collectives.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

/// The core's pointer to a group's context. Until it is set, it is kOpaqueContext.
CAIRN_EXPORT uint8_t*& hccl_context(uint32_t group);
/// An address that no memory has. The vendor's layout of a context is not published.
inline constexpr uintptr_t kOpaqueContext = uintptr_t{0xCC1} << 48;

/// With one rank, every collective copies `bytes` in each of its rounds, and moves on by as many.
struct Collective {
  uint8_t* from = nullptr;
  uint8_t* to = nullptr;
  uint64_t bytes = 0;
  int32_t rounds = 0;
  int32_t rounds_before = 0;  ///< Of all earlier collectives.
  int32_t waited = 0;
};

struct Collectives {
  static constexpr int kMost = 63;
  int64_t serving_block = 0;
  bool cube_cores_watch = false;  ///< The vector cores are named to serve, so a cube core's calls do nothing.
  int32_t count = 0;
  int32_t committed_rounds = 0;
  int32_t finished_rounds = 0;  ///< As far as this core knows.
  Collective prepared[kMost];
};

/// Returns the handle, or -1. `type` is an HcclDataType; `skipped` counts the elements before `from` and `to`.
CAIRN_EXPORT int8_t prepare_collective(Collectives& all, uint8_t* from, uint8_t* to, uint64_t count, int32_t type,
                                       int32_t rounds, uint64_t skipped_from, uint64_t skipped_to, Site site);
CAIRN_EXPORT void commit_collective(Collectives& all, int8_t handle, Site site);
/// Waits for its next round. Returns 0, or -1 if it has none.
CAIRN_EXPORT int32_t await_collective(Collectives& all, int8_t handle, Site site);
/// Waits for all rounds that the core has committed.
CAIRN_EXPORT void await_committed(Collectives& all, Site site);

}  // namespace cairn::sdk
