// Dividing a core's memories: TPipe, queues, scratch buffers, pools, and the allocator of static tensors.
#pragma once

#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/sync.h"
#include "cairn/ascendc/tuple.h"

namespace cairn::sdk {

constexpr Route route_of(AscendC::TPosition from, AscendC::TPosition to) {
  using AscendC::TPosition;
  switch (memory_of(to)) {
    case Memory::kL1:
      return {memory_of(from) == Memory::kUb ? Pipe::kMte3
              : from == TPosition::CO1       ? Pipe::kFixpipe
                                             : Pipe::kMte2,
              Pipe::kMte1};
    case Memory::kL0A:
    case Memory::kL0B:
    case Memory::kBias:
      return {from == TPosition::GM ? Pipe::kMte2 : Pipe::kMte1, Pipe::kCube};
    case Memory::kL0C:
      return {Pipe::kCube, Pipe::kFixpipe};
    case Memory::kFixpipe:
      return {Pipe::kFixpipe, Pipe::kFixpipe};
    default:
      break;
  }
  if (from == TPosition::CO1) return {Pipe::kCube, Pipe::kFixpipe};
  if (memory_of(from) == Memory::kL1) return {Pipe::kMte2, Pipe::kMte3};
  if (from == TPosition::GM) return {Pipe::kMte2, Pipe::kVector};
  if (from == TPosition::VECIN && to == TPosition::VECOUT) return {Pipe::kMte2, Pipe::kMte3};
  return {Pipe::kVector, to == TPosition::GM ? Pipe::kMte3 : Pipe::kVector};
}

class PoolOwner;

}  // namespace cairn::sdk

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kConfig = 0>
class TQueBind {
  using Site = cairn::sdk::Site;

 public:
  template <class T>
  LocalTensor<T> AllocTensor(Site site = Site()) {
    return LocalTensor<T>(cairn::sdk::allocate_tensor(queue_, site));
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, Site site = Site()) {
    tensor = AllocTensor<T>(site);
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site()) {
    return EnQue<kFrom, kTo>(tensor, site);
  }
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  bool EnQue(const LocalTensor<T>& tensor, Site site = Site()) {
    cairn::sdk::enqueue(queue_, tensor.ref(), cairn::sdk::route_of(kUserFrom, kUserTo), site);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue(Site site = Site()) {
    return DeQue<kFrom, kTo, T>(site);
  }
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  LocalTensor<T> DeQue(Site site = Site()) {
    return LocalTensor<T>(cairn::sdk::dequeue(queue_, nullptr, cairn::sdk::route_of(kUserFrom, kUserTo), site));
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, Site site = Site()) {
    tensor = LocalTensor<T>(cairn::sdk::dequeue(queue_, &tensor.ref(), queue_.route, site));
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, Site site = Site()) {
    cairn::sdk::free_tensor(queue_, tensor.ref(), site);
  }

  TBuffAddr GetBufferAddr(TBufHandle handle, Site site = Site()) const {
    const cairn::sdk::LocalRef buffer = cairn::sdk::buffer_of(reinterpret_cast<uintptr_t>(handle), site);
    return cairn::sdk::Placed{buffer, buffer.end - buffer.begin};
  }
  bool EnQue(TBufHandle handle, Site site = Site()) {
    cairn::sdk::enqueue(queue_, GetBufferAddr(handle, site).whole.ref, queue_.route, site);
    return true;
  }
  TBufHandle DeQue(Site site = Site()) { return DeQue<uint8_t>(site).GetBufferHandle(); }
  void FreeBuffer(TBufHandle handle, Site site = Site()) {
    cairn::sdk::free_tensor(queue_, GetBufferAddr(handle, site).whole.ref, site);
  }

  // For pools of the kernel's own.
  void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*count*/, uint32_t /*bytes*/) {}
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t index, TBufHandle /*first*/, uint32_t address, uint32_t bytes,
                     Site site = Site()) {
    cairn::sdk::place_buffer(pool->cairn_pool.state(), &queue_, index, queue_.position, address, bytes, site);
  }

  bool VacantInQue() const { return queue_.queued < kDepth; }
  bool HasTensorInQue() const { return queue_.queued > 0; }
  int32_t GetTensorCountInQue() const { return queue_.queued; }
  bool HasIdleBuffer() const { return cairn::sdk::has_idle_buffer(queue_); }

  /// The emulator's queues take no event IDs, so there are none to give back.
  void FreeAllEvent() {}

 private:
  friend class cairn::sdk::PoolOwner;

  cairn::sdk::Queue queue_{cairn::sdk::route_of(kFrom, kTo),
                           static_cast<uint8_t>(kFrom == TPosition::GM || GetPhyType(kTo) > Hardware::UB ? kTo : kFrom),
                           kDepth};
};

template <TPosition kPosition, int32_t kDepth, auto kConfig = 0>
class TQue : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                             kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth, kConfig> {};

template <TPosition kFrom, int32_t kDepth = 1, auto kConfig = 0>
using TSCM = TQueBind<kFrom, TPosition::TSCM, kDepth, kConfig>;

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(buffer_);
  }
  template <class T>
  LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset_bytes) const {
    cairn::sdk::LocalRef part = buffer_;
    part.address += offset_bytes;
    return LocalTensor<T>(part, cairn::sdk::bytes_of<T>(count));
  }

  // It takes a queue's calls too, and they order nothing.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}
  void FreeAllEvent() const {}

  void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*count*/, uint32_t /*bytes*/) {}
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t /*index*/, TBufHandle /*first*/, uint32_t address, uint32_t bytes,
                     cairn::sdk::Site site = cairn::sdk::Site()) {
    buffer_ = cairn::sdk::place_buffer(pool->cairn_pool.state(), nullptr, 0, static_cast<uint8_t>(kPosition), address,
                                       bytes, site);
  }

 private:
  friend class cairn::sdk::PoolOwner;

  cairn::sdk::LocalRef buffer_;
};

}  // namespace AscendC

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
