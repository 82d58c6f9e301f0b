// LocalTensor and GlobalTensor: typed addresses. Making or slicing one is never a fault; using it may be.
#pragma once

#include "cairn/ascendc/buffer_address.h"
#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/types.h"

namespace AscendC {

using TTagType = int32_t;

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t original_rank, const uint32_t original_sizes[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    for (int i = 0; i < rank && i < K_MAX_DIM; ++i) shape[i] = sizes[i];
    for (int i = 0; i < original_rank && i < K_MAX_DIM; ++i) originalShape[i] = original_sizes[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int i = 0; i < info.shapeDim && i < K_MAX_DIM; ++i) size *= info.shape[i];
  return size;
}

}  // namespace AscendC

namespace cairn::sdk {

class Shaped {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) { shape_ = info; }
  AscendC::ShapeInfo GetShapeInfo() const { return shape_; }

 private:
  AscendC::ShapeInfo shape_;
};

/// The user tag of the buffer that holds the tensor.
CAIRN_EXPORT int32_t& buffer_tag(const LocalRef& tensor, Site site);

}  // namespace cairn::sdk

namespace AscendC {

template <class T>
class LocalTensor : public cairn::sdk::Shaped {
  using Site = cairn::sdk::Site;
  using Access = cairn::sdk::ScalarAccess;
  static constexpr bool kPacked = std::is_same_v<PrimT<T>, int4b_t>;

 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : LocalTensor(
            {address, address, end_of(address, count), cairn::sdk::memory_of(position), static_cast<uint8_t>(position)},
            cairn::sdk::bytes_of<T>(count)) {}
  /// For a TensorTrait, which has the position and the shape.
  template <class Trait = T, class Shape = decltype(typename Trait::LiteLayoutType().GetShape())>
  explicit LocalTensor(uint32_t address)
      : LocalTensor(Trait::tPos, address, typename Trait::LiteLayoutType().GetSize()) {}

  /// Cairn's own: a tensor from `ref`'s address to the end of its buffer, or of `bytes`.
  explicit LocalTensor(const cairn::sdk::LocalRef& ref) : LocalTensor(ref, ref.end - ref.address) {}
  LocalTensor(const cairn::sdk::LocalRef& ref, int64_t bytes)
      : address_(cairn::sdk::Placed{ref, static_cast<uint32_t>(bytes)}) {}
  /// Cairn's own: what the emulator takes as an operand.
  const cairn::sdk::LocalRef& ref() const { return address_.whole.ref; }

  /// Computes `a + b` or its like, from vector_operators.h, into the whole tensor.
  template <class Pending, class = decltype(&Pending::template assign_to<T>)>
  LocalTensor& operator=(const Pending& pending) {
    pending.assign_to(*this);
    return *this;
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor slice = *this;
    slice.address_.whole.ref = at(offset);
    slice.address_.whole.bytes -= static_cast<uint32_t>(slice.ref().address - ref().address);
    return slice;
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(ref(), address_.whole.bytes);
  }

  PrimType GetValue(uint32_t index, Site site = Site()) const {
    const PrimType value = *element(index, Access::kRead, site);
    if constexpr (kPacked) return value.storage >> (index % 2 * 4);
    return value;
  }

  template <class Value>
  void SetValue(uint32_t index, Value value, Site site = Site()) const {
    PrimType* target = element(index, Access::kWrite, site);
    if constexpr (kPacked) {
      const uint32_t shift = index % 2 * 4;
      target->storage = (target->storage & ~(15U << shift)) | (int4b_t(value).storage << shift);
    } else {
      *target = static_cast<PrimType>(value);
    }
  }

  PrimType& operator()(uint32_t index, Site site = Site()) const { return *element(index, Access::kReference, site); }

  uint64_t GetPhyAddr(uint32_t offset = 0, Site site = Site()) const {
    return cairn::sdk::local_pointer(at(offset), site);
  }

  int32_t GetPosition() const { return ref().position; }
  uint32_t GetSize() const { return kPacked ? address_.whole.bytes * 2 : address_.whole.bytes / sizeof(PrimType); }
  uint32_t GetLength() const { return address_.whole.bytes; }
  void SetSize(uint32_t count) { SetBufferLen(static_cast<uint32_t>(cairn::sdk::bytes_of<T>(count))); }
  void SetBufferLen(uint32_t bytes) { address_.whole.bytes = bytes; }

  template <class Value>
  void SetAddrWithOffset(LocalTensor<Value>& source, uint32_t offset) {
    *this = source[offset].template ReinterpretCast<T>();
  }

  void SetAddr(const TBuffAddr& address) { address_ = address; }
  void InitBuffer(uint32_t address, uint32_t count) {
    address_.whole.move_to(address);
    SetSize(count);
  }
  TBufHandle GetBufferHandle() const { return reinterpret_cast<TBufHandle>(uintptr_t{ref().buffer}); }

  void SetUserTag(TTagType tag, Site site = Site()) { cairn::sdk::buffer_tag(ref(), site) = tag; }
  TTagType GetUserTag(Site site = Site()) const { return cairn::sdk::buffer_tag(ref(), site); }

  TBuffAddr address_;

 private:
  /// A static tensor owns the rest of its last block, as any buffer does.
  static uint32_t end_of(uint32_t address, uint32_t count) {
    const int64_t end = (address + cairn::sdk::bytes_of<T>(count) + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
    return end > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(end);
  }

  cairn::sdk::LocalRef at(uint32_t offset) const {
    cairn::sdk::LocalRef moved = ref();
    moved.address += cairn::sdk::bytes_of<T>(static_cast<int32_t>(offset));
    return moved;
  }

  PrimType* element(uint32_t index, Access access, Site site) const {
    return static_cast<PrimType*>(
        cairn::sdk::local_element(at(index), sizeof(PrimType), std::is_integral_v<PrimType>, access, site));
  }
};

template <class T>
class GlobalTensor : public cairn::sdk::Shaped {
  using Site = cairn::sdk::Site;
  using Access = cairn::sdk::ScalarAccess;

 public:
  using PrimType = PrimT<T>;

  /// The chip ignores `count`, so accesses are checked against the allocation instead.
  void SetGlobalBuffer(__gm__ PrimType* buffer, uint64_t count = 0) {
    ref_ = {reinterpret_cast<uintptr_t>(buffer), reinterpret_cast<uintptr_t>(buffer)};
    count_ = count;
  }

  /// Cairn's own: what the emulator takes as an operand.
  cairn::sdk::GlobalRef ref() const { return ref_; }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor slice = *this;
    slice.ref_ = at(offset);
    slice.count_ = count_ > offset ? count_ - offset : 0;
    return slice;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.ref_ = ref_;
    other.count_ = count_ * sizeof(PrimType) / sizeof(PrimT<U>);
    return other;
  }

  PrimType GetValue(uint64_t index, Site site = Site()) const { return *element(index, Access::kRead, site); }
  void SetValue(uint64_t index, PrimType value, Site site = Site()) const {
    *element(index, Access::kWrite, site) = value;
  }
  __gm__ PrimType& operator()(uint64_t index, Site site = Site()) const {
    return *element(index, Access::kReference, site);
  }

  __gm__ PrimType* GetPhyAddr(uint64_t offset = 0) const { return reinterpret_cast<PrimType*>(at(offset).address); }
  uint64_t GetSize() const { return count_; }

  /// A hint changes the time, and no result.
  template <CacheRwMode kDirection = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    if (kDirection != CacheRwMode::WRITE) ref_.reads_bypass_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
    if (kDirection != CacheRwMode::READ) ref_.writes_bypass_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }

 private:
  template <class>
  friend class GlobalTensor;

  cairn::sdk::GlobalRef at(uint64_t offset) const {
    cairn::sdk::GlobalRef moved = ref_;
    moved.address += cairn::sdk::bytes_of<T>(static_cast<int64_t>(offset));
    return moved;
  }

  PrimType* element(uint64_t index, Access access, Site site) const {
    void* place = cairn::sdk::global_element(at(index), sizeof(PrimType), std::is_integral_v<PrimType>, access, site);
    return static_cast<PrimType*>(place);
  }

  cairn::sdk::GlobalRef ref_;
  uint64_t count_ = 0;
};

}  // namespace AscendC
