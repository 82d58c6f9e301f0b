// Collectives, in a group of one device.
#pragma once

#include "cairn/ascendc/hccl_calls.h"
#include "cairn/ascendc/types.h"

/// The kernel only passes these on. The host's Mc2CcTilingConfig, which fills them, is not supported.
struct Mc2InitTiling {
  uint8_t reserved[64];
};
struct Mc2CcTiling {
  uint8_t reserved[280];
};

namespace AscendC {

using HcclHandle = int8_t;
inline constexpr uint32_t HCCL_GROUP_ID_0 = 0;

enum HcclReduceOp { HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN, HCCL_REDUCE_RESERVED };
enum HcclServerType { HCCL_SERVER_TYPE_AICPU };
enum HcclDataType {
  HCCL_DATA_TYPE_INT8,
  HCCL_DATA_TYPE_INT16,
  HCCL_DATA_TYPE_INT32,
  HCCL_DATA_TYPE_FP16,
  HCCL_DATA_TYPE_FP32,
  HCCL_DATA_TYPE_INT64,
  HCCL_DATA_TYPE_UINT64,
  HCCL_DATA_TYPE_UINT8,
  HCCL_DATA_TYPE_UINT16,
  HCCL_DATA_TYPE_UINT32,
  HCCL_DATA_TYPE_FP64,
  HCCL_DATA_TYPE_BFP16,
  HCCL_DATA_TYPE_RESERVED = 255,
};

enum class CoreType : uint8_t { DEFAULT, ON_AIV, ON_AIC };
struct HcclServerConfig {
  CoreType type;
  int64_t blockId;
};
inline constexpr HcclServerConfig DEFAULT_CFG = {CoreType::DEFAULT, 0};

/// Reading through the pointer is not supported, unless the kernel has set it.
template <uint32_t index>
uint8_t* GetHcclContext() {
  return index < 2 ? cairn::sdk::hccl_context(index) : nullptr;
}
template <uint32_t index>
void SetHcclContext(uint8_t* context) {
  if (index < 2) cairn::sdk::hccl_context(index) = context;
}

/// The group has one rank, so each collective is a copy. Only vector cores may call it.
template <HcclServerType serverType = HCCL_SERVER_TYPE_AICPU, const auto& config = DEFAULT_CFG>
class Hccl {
  using Site = cairn::sdk::Site;
  static_assert(config.type != CoreType::ON_AIC, "not supported by Cairn: Hccl on a cube core");

 public:
  void Init(uint8_t* /*context*/, const void* /*tiling*/ = nullptr) {}
  void InitV2(uint8_t* /*context*/, const void* /*tiling*/) {}
  int32_t SetCcTiling(const void* /*tiling*/) { return 0; }
  int32_t SetCcTilingV2(uint64_t /*offset*/) { return 0; }
  uint32_t GetRankId() const { return 0; }
  uint32_t GetRankDim() const { return 1; }

  template <bool commit = false>
  HcclHandle AllReduce(uint8_t* send, uint8_t* receive, uint64_t count, HcclDataType type, HcclReduceOp /*op*/,
                       uint8_t repeat = 1, Site site = Site()) {
    return prepare(commit, send, receive, count, type, repeat, site);
  }
  template <bool commit = false>
  HcclHandle AllGather(uint8_t* send, uint8_t* receive, uint64_t count, HcclDataType type, uint64_t /*stride*/,
                       uint8_t repeat = 1, Site site = Site()) {
    return prepare(commit, send, receive, count, type, repeat, site);
  }
  template <bool commit = false>
  HcclHandle ReduceScatter(uint8_t* send, uint8_t* receive, uint64_t count, HcclDataType type, HcclReduceOp /*op*/,
                           uint64_t /*stride*/, uint8_t repeat = 1, Site site = Site()) {
    return prepare(commit, send, receive, count, type, repeat, site);
  }
  template <bool commit = false>
  HcclHandle AlltoAll(uint8_t* send, uint8_t* receive, uint64_t count, HcclDataType type, uint64_t /*stride*/ = 0,
                      uint8_t repeat = 1, Site site = Site()) {
    return prepare(commit, send, receive, count, type, repeat, site);
  }
  template <bool commit = false>
  HcclHandle AlltoAllV(uint8_t* send, void* sendCounts, void* sdispls, HcclDataType type, uint8_t* receive,
                       void* /*recvCounts*/, void* rdispls, HcclDataType /*recvType*/, uint8_t repeat = 1,
                       Site site = Site()) {
    const auto own = [](void* by_rank) { return *static_cast<const uint64_t*>(by_rank); };
    return prepare(commit, send, receive, own(sendCounts), type, repeat, site, own(sdispls), own(rdispls));
  }

  void Commit(HcclHandle handle, Site site = Site()) { cairn::sdk::commit_collective(all_, handle, site); }
  int32_t Wait(HcclHandle handle, Site site = Site()) { return cairn::sdk::await_collective(all_, handle, site); }
  /// Waits for all that is committed first.
  int32_t Query(HcclHandle handle, Site site = Site()) {
    if (handle < 0 || handle >= all_.count) return -1;
    cairn::sdk::await_committed(all_, site);
    const cairn::sdk::Collective& asked = all_.prepared[handle];
    return min(max(all_.finished_rounds - asked.rounds_before, 0), asked.rounds);
  }
  template <bool sync = true>
  void Finalize(Site site = Site()) {
    if (sync) cairn::sdk::await_committed(all_, site);
  }

  CAIRN_NOT_SUPPORTED("Hccl's windows") uint8_t* GetWindowsInAddr(uint32_t rank);
  CAIRN_NOT_SUPPORTED("Hccl's windows") uint8_t* GetWindowsOutAddr(uint32_t rank);
  CAIRN_NOT_SUPPORTED("InterHcclGroupSync") void InterHcclGroupSync(int8_t group, HcclHandle handle);
  template <bool commit = false>
  CAIRN_NOT_SUPPORTED("BatchWrite")
  HcclHandle BatchWrite(uint8_t* items, uint32_t count, uint16_t queue = 0);

 private:
  HcclHandle prepare(bool commits, uint8_t* send, uint8_t* receive, uint64_t count, HcclDataType type, uint8_t rounds,
                     Site site, uint64_t skipped_send = 0, uint64_t skipped_receive = 0) {
    const HcclHandle handle =
        cairn::sdk::prepare_collective(all_, send, receive, count, type, rounds, skipped_send, skipped_receive, site);
    for (int round = 0; commits && round < rounds; ++round) Commit(handle, site);
    return handle;
  }

  cairn::sdk::Collectives all_{config.blockId, config.type == CoreType::ON_AIV};
};

}  // namespace AscendC
