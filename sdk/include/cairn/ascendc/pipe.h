// Dividing a core's memories: TPipe, pools, and the allocator of static tensors.
#pragma once

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/queue.h"
#include "cairn/ascendc/tuple.h"

namespace cairn::sdk {

/// What TPipe and TBufPool share. Sizes are wide, so that a value out of range is seen before it narrows.
class PoolOwner {
 public:
  template <AscendC::TPosition kFrom, AscendC::TPosition kTo, int32_t kDepth, auto kConfig>
  bool InitBuffer(AscendC::TQueBind<kFrom, kTo, kDepth, kConfig>& queue, int64_t count, int64_t bytes,
                  Site site = Site()) {
    init_queue(pool_, queue.queue_, count, bytes, site);
    return true;
  }
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, int64_t bytes, Site site = Site()) {
    buffer.buffer_ = init_scratch(pool_, static_cast<uint8_t>(kPosition), bytes, site);
    return true;
  }
  /// Each tuple is a buffer's address and length.
  template <class Queue, class Address, class Length, class... More>
  bool InitBuffer(Queue& queue, const AscendC::Std::tuple<Address, Length>& first, const More&... more) {
    int64_t index = 0;
    const auto place = [&](const auto& at) {
      place_buffer(pool_, &queue.queue_, index++, queue.queue_.position, AscendC::Std::get<0>(at),
                   AscendC::Std::get<1>(at), Site());
    };
    (place(first), ..., place(more));
    return true;
  }
  /// A TBuf is a queue too on the chip, and Get gives its first buffer.
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, int64_t count, int64_t bytes, Site site = Site()) {
    for (int64_t i = 0; i < count; ++i) {
      const LocalRef made = init_scratch(pool_, static_cast<uint8_t>(kPosition), bytes, site);
      if (i == 0) buffer.buffer_ = made;
    }
    return true;
  }

  bool InitBufPool(PoolOwner& pool, int64_t bytes, Site site = Site()) {
    init_pool(pool_, pool.pool_, bytes, nullptr, site);
    return true;
  }
  bool InitBufPool(PoolOwner& pool, int64_t bytes, const PoolOwner& shared, Site site = Site()) {
    init_pool(pool_, pool.pool_, bytes, &shared.pool_, site);
    return true;
  }

  void Reset(Site site = Site()) { reset_pool(pool_, site); }

  /// Cairn's own: what has not been handed out.
  LocalRef rest(AscendC::TPosition position) const {
    const Memory memory = memory_of(position);
    const Stretch& free = pool_.in(memory);
    uint32_t end = free.end;
    if (memory == Memory::kUb) end = free.next < AscendC::TMP_UB_OFFSET ? AscendC::TMP_UB_OFFSET : free.next;
    return {free.next, free.next, end, memory, static_cast<uint8_t>(position)};
  }

 protected:
  Pool pool_;
};

/// What EXTERN_IMPL_BUFPOOL puts into a class.
class OwnPool : public PoolOwner {
 public:
  OwnPool(AscendC::TPosition position, uint32_t max_buffers) {
    pool_.max_buffers = max_buffers;
    pool_.memory = memory_of(position);
  }

  Pool& state() { return pool_; }
  uint32_t& next_address() { return pool_.in(pool_.memory).next; }

  uint8_t handles = 0;  ///< The kernel's own count.
};

}  // namespace cairn::sdk

namespace AscendC {

template <TPosition kPosition, uint32_t kMaxBuffers = 4>
class TBufPool : public cairn::sdk::PoolOwner {
 public:
  static constexpr TPosition poolPos = kPosition;
  TBufPool() {
    pool_.max_buffers = kMaxBuffers;
    pool_.memory = cairn::sdk::memory_of(kPosition);
  }
};

class TPipe : public cairn::sdk::PoolOwner {
  using Site = cairn::sdk::Site;

 public:
  TPipe(Site site = Site()) : site_(site) { Init(site); }
  ~TPipe() { Destroy(site_); }

  void Init(Site site = Site()) { cairn::sdk::open_pipe(pool_, this, site); }
  void Destroy(Site site = Site()) { cairn::sdk::close_pipe(pool_, this, site); }

  /// Waits for all pipes, as Destroy does.
  void DestroyWithoutPipeAll(Site site = Site()) { Destroy(site); }

  uint8_t* GetBaseAddr(int8_t position, Site site = Site()) const {
    return reinterpret_cast<uint8_t*>(
        cairn::sdk::local_pointer(whole(static_cast<TPosition>(position), 0, 0).ref, site));
  }
  template <TPosition kPosition>
  TBuffAddr GetAbsAddr(int32_t address, int32_t bytes) const {
    return whole(kPosition, address, bytes);
  }
  template <TPosition kPosition, class T>
  LocalTensor<T> GetAbsAddr(int32_t address, int32_t count) const {
    return LocalTensor<T>(kPosition, address, count);
  }

  /// A place in GM to spill to. Each spill waits for all pipes, before and after.
  template <class T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t /*bytes*/) {
    spill_ = workspace.ref();
  }
  template <class T>
  void WriteSpmBuffer(const LocalTensor<T>& tensor, const DataCopyParams& blocks, int32_t offset = 0,
                      Site site = Site()) {
    spill(tensor, true, blocks, offset, site);
  }
  template <class T>
  void WriteSpmBuffer(const LocalTensor<T>& tensor, int32_t count, int32_t offset = 0, Site site = Site()) {
    spill(tensor, true, blocks_of<T>(count), offset, site);
  }
  template <class T>
  void ReadSpmBuffer(const LocalTensor<T>& tensor, const DataCopyParams& blocks, int32_t offset = 0,
                     Site site = Site()) {
    spill(tensor, false, blocks, offset, site);
  }
  template <class T>
  void ReadSpmBuffer(const LocalTensor<T>& tensor, int32_t count, int32_t offset = 0, Site site = Site()) {
    spill(tensor, false, blocks_of<T>(count), offset, site);
  }

  TEventID FetchEventID(HardEvent event, Site site = Site()) {
    return static_cast<TEventID>(cairn::sdk::find_event(cairn::sdk::route_of(event), false, site));
  }
  template <HardEvent kEvent>
  TEventID FetchEventID(Site site = Site()) {
    return FetchEventID(kEvent, site);
  }
  template <HardEvent kEvent>
  TEventID AllocEventID(Site site = Site()) {
    return static_cast<TEventID>(cairn::sdk::find_event(cairn::sdk::route_of(kEvent), true, site));
  }
  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id, Site site = Site()) {
    cairn::sdk::release_event(cairn::sdk::route_of(kEvent), id, site);
  }

 private:
  static cairn::sdk::Placed whole(TPosition position, int32_t address, int32_t bytes) {
    return {{address, 0, UINT32_MAX, cairn::sdk::memory_of(position), static_cast<uint8_t>(position)},
            static_cast<uint32_t>(bytes)};
  }
  template <class T>
  static DataCopyParams blocks_of(int32_t count) {
    return {1, static_cast<uint16_t>((cairn::sdk::bytes_of<T>(count) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE), 0, 0};
  }
  template <class T>
  void spill(const LocalTensor<T>& tensor, bool is_store, const DataCopyParams& blocks, int32_t offset, Site site) {
    pipe_barrier(PIPE_ALL, site);
    cairn::sdk::copy_blocks({tensor.ref(), {spill_.address + offset, spill_.base}, is_store, sizeof(PrimT<T>)}, blocks,
                            site);
    pipe_barrier(PIPE_ALL, site);
  }

  Site site_;
  cairn::sdk::GlobalRef spill_;
};

inline TPipe* GetTPipePtr() { return static_cast<TPipe*>(cairn::sdk::core_pointer(cairn::sdk::CorePointer::kPipe)); }

template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
  if (GetTPipePtr() == nullptr) return false;
  tensor = LocalTensor<T>(GetTPipePtr()->rest(kPosition));
  return true;
}

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPositions[8] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                              TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr TPosition kDefaultPosition = kPositions[static_cast<int>(kMemory)];

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t count) {
    const LocalTensor<T> tensor(kPosition, next_, count);
    next_ = tensor.ref().end;
    return tensor;
  }
  template <TPosition kPosition, class T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<kPosition, T>(kCount);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<kDefaultPosition, T>(count);
  }
  template <class T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<T>(kCount);
  }
  /// For a TensorTrait.
  template <class Trait, class LayoutType = typename Trait::LiteLayoutType,
            std::enable_if_t<is_layout_v<LayoutType>, bool> = true>
  LocalTensor<Trait> Alloc(const LayoutType& layout = {}) {
    return Alloc<Trait::tPos, Trait>(layout.GetSize());
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC

using AscendC::GetTPipePtr;

/// Makes a class a pool that TPipe::InitBufPool takes, and whose own code places the buffers.
#define EXTERN_IMPL_BUFPOOL(Class, position, max_buffers)                    \
 public:                                                                     \
  [[maybe_unused]] static constexpr AscendC::TPosition poolPos = position;   \
  [[maybe_unused]] static constexpr int bufIDSize = max_buffers;             \
  operator cairn::sdk::PoolOwner&() { return cairn_pool; }                   \
  void Init() { cairn_pool = {position, max_buffers}; }                      \
  void Reset(cairn::sdk::Site site = cairn::sdk::Site()) {                   \
    cairn_pool.Reset(site);                                                  \
    cairn_pool.handles = 0;                                                  \
  }                                                                          \
  AscendC::TBufHandle GetBufHandle(uint8_t) { return &cairn_pool.handles; }  \
  void SetCurAddr(uint32_t address) { cairn_pool.next_address() = address; } \
  uint32_t GetCurAddr() { return cairn_pool.next_address(); }                \
  void SetCurBufSize(uint8_t count) { cairn_pool.handles = count; }          \
  uint8_t GetCurBufSize() { return cairn_pool.handles; }                     \
  cairn::sdk::OwnPool cairn_pool { position, max_buffers }
