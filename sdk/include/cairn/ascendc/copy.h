// Copies between GM and a core's memories and within a core, and the atomic modes of those that write GM.
#pragma once

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/tensor.h"

namespace cairn::sdk {

template <class T>
Transfer transfer(const AscendC::LocalTensor<T>& to, const AscendC::GlobalTensor<T>& from) {
  return {to.ref(), from.ref(), false, sizeof(AscendC::PrimT<T>)};
}

template <class T>
Transfer transfer(const AscendC::GlobalTensor<T>& to, const AscendC::LocalTensor<T>& from) {
  return {from.ref(), to.ref(), true, sizeof(AscendC::PrimT<T>)};
}

template <class T>
uint64_t bits_of_value(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "the element is wider than 64 bits");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
void set_atomic(Atomic operation, Site site) {
  static_assert(kIsOneOf<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>,
                "on this chip, atomic copies take int8_t, int16_t, int32_t, half, bfloat16_t or float");
  set_atomic_type(element_of<T>(), site);
  if (operation != Atomic::kNone) set_atomic_operation(operation, site);
}

}  // namespace cairn::sdk

namespace AscendC {

/// Moves whole blocks of 32 B: a count that ends inside one is rounded down.
template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_bytes(cairn::sdk::transfer(dst, src), cairn::sdk::bytes_of<T>(count), site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_bytes(cairn::sdk::transfer(dst, src), cairn::sdk::bytes_of<T>(count), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_local_bytes(dst.ref(), src.ref(), cairn::sdk::bytes_of<T>(count), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& blocks,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_blocks(cairn::sdk::transfer(dst, src), blocks, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& blocks,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_blocks(cairn::sdk::transfer(dst, src), blocks, site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& blocks,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_local_blocks(dst.ref(), src.ref(), blocks, site);
}

/// From half in L1 to float in the bias table.
template <class T, class U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& bursts,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(std::is_same_v<PrimT<T>, float> && std::is_same_v<PrimT<U>, half>,
                "on this chip, DataCopy converts only half to float, into the bias table");
  cairn::sdk::copy_widening(dst.ref(), src.ref(), bursts, site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& blocks,
              const DataCopyEnhancedParams& enhanced, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::require_plain_copy(enhanced.padMode == PAD_NONE, site);
  DataCopy(dst, src, blocks, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& blocks,
              const DataCopyEnhancedParams& enhanced, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::require_plain_copy(enhanced.padMode == PAD_NONE, site);
  DataCopy(dst, src, blocks, site);
}

/// Between two types it is not supported: only other chips' copies from L0C to UB convert.
template <class T, class U = T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& blocks,
              const DataCopyEnhancedParams& enhanced, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::require_plain_copy(enhanced.padMode == PAD_NONE && std::is_same_v<PrimT<T>, PrimT<U>>, site);
  cairn::sdk::copy_local_blocks(dst.ref(), src.ref(), blocks, site);
}

/// From UB to L1. Like every copy that a vector core makes into L1, it needs REGIST_MATMUL_OBJ.
template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& layout,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_local_to_nz(dst.ref(), src.ref(), layout, sizeof(PrimT<T>), site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& layout,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_to_nz(cairn::sdk::transfer(dst, src), layout, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& layout,
              cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_from_nz(cairn::sdk::transfer(dst, src), layout, site);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dst_slice[],
              const SliceInfo src_slice[], uint32_t rank = 1, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_slice(cairn::sdk::transfer(dst, src), {dst_slice, dst.GetShapeInfo().shape},
                         {src_slice, src.GetShapeInfo().shape}, rank, site);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dst_slice[],
              const SliceInfo src_slice[], uint32_t rank = 1, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_slice(cairn::sdk::transfer(dst, src), {src_slice, src.GetShapeInfo().shape},
                         {dst_slice, dst.GetShapeInfo().shape}, rank, site);
}

template <class T, class = PrimT<T>>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& rows,
                 const DataCopyPadExtParams<PrimT<T>>& padding, cairn::sdk::Site site = cairn::sdk::Site()) {
  const DataCopyPadParams bits(padding.isPad, padding.leftPadding, padding.rightPadding,
                               cairn::sdk::bits_of_value(padding.paddingValue));
  cairn::sdk::copy_padded(cairn::sdk::transfer(dst, src), rows, bits, site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& rows,
                 const DataCopyPadParams& padding, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_padded(cairn::sdk::transfer(dst, src),
                          {rows.blockCount, rows.blockLen, rows.srcStride, rows.dstStride, 0}, padding, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& rows,
                 cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_padded(cairn::sdk::transfer(dst, src), rows, {}, site);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& rows,
                 cairn::sdk::Site site = cairn::sdk::Site()) {
  DataCopyPad(dst, src, DataCopyExtParams(rows.blockCount, rows.blockLen, rows.srcStride, rows.dstStride, 0), site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& rows,
                 const Nd2NzParams& layout, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::copy_padded_to_nz(dst.ref(), src.ref(), rows, layout, sizeof(PrimT<T>), site);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& rows,
                 const Nd2NzParams& layout, cairn::sdk::Site site = cairn::sdk::Site()) {
  DataCopyPad(dst, src, DataCopyExtParams(rows.blockCount, rows.blockLen, rows.srcStride, rows.dstStride, 0), layout,
              site);
}

template <class T, TPosition = TPosition::MAX>
void SetPadValue(T value, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_pad_bits(cairn::sdk::bits_of_value(value), site);
}

template <class T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::fill_global(dst.ref(), count, cairn::sdk::bits_of_value(value), sizeof(value), site);
}

template <class T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value,
                      cairn::sdk::Site site = cairn::sdk::Site()) {
  Fill(dst, count, value, site);
}

template <class T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, PrimT<T> value = {},
                cairn::sdk::Site site = cairn::sdk::Site()) {
  Fill(dst, count, value, site);
}

template <class T>
void SetAtomicType(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_atomic<T>(cairn::sdk::Atomic::kNone, site);
}

template <class T>
void SetAtomicAdd(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_atomic<T>(cairn::sdk::Atomic::kAdd, site);
}

template <class T>
void SetAtomicMax(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_atomic<T>(cairn::sdk::Atomic::kMax, site);
}

template <class T>
void SetAtomicMin(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::set_atomic<T>(cairn::sdk::Atomic::kMin, site);
}

inline void SetAtomicNone(cairn::sdk::Site site = cairn::sdk::Site()) { set_atomic_none(site); }
inline void DisableDmaAtomic(cairn::sdk::Site site = cairn::sdk::Site()) { set_atomic_none(site); }

}  // namespace AscendC
