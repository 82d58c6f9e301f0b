// Queues and scratch buffers, which a TPipe or a pool gives their memory.
#pragma once

#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/sync.h"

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
