// Instructions that fill UB or move elements inside it, with no arithmetic.
#pragma once

#include "cairn/ascendc/vector_params.h"

namespace AscendC {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
      : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

  uint16_t dstBlkStride = 1, dstRepStride = 8;
  // Without effect.
  uint32_t blockNumber = 8;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct GatherRepeatParams : BrcbRepeatParams {
  constexpr GatherRepeatParams() {}
  constexpr GatherRepeatParams(uint8_t dst_block, uint8_t dst_repeat) : BrcbRepeatParams(dst_block, dst_repeat) {}
};

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t src0_block, uint16_t repeats, uint16_t src0_repeat, uint8_t src1_repeat)
      : src0BlockStride(src0_block),
        repeatTimes(repeats),
        src0RepeatStride(src0_repeat),
        src1RepeatStride(src1_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, int32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Duplicate, T);
  cairn_vec::compute({"Duplicate",
                      cairn_vec::Op::kDuplicate,
                      cairn_vec::first(count),
                      cairn_vec::operand(dst),
                      {},
                      {},
                      cairn_vec::bits_of(scalar)},
                     site);
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, cairn_vec::Mask mask, int64_t repeatTime,
               uint16_t dstBlockStride, uint8_t dstRepeatStride, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Duplicate, T);
  const cairn_vec::Operand filled = cairn_vec::operand(dst, dstBlockStride, dstRepeatStride);
  cairn_vec::compute({"Duplicate",
                      cairn_vec::Op::kDuplicate,
                      mask.over(repeatTime, isSetMask),
                      filled,
                      {},
                      {},
                      cairn_vec::bits_of(scalar)},
                     site);
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count,
                    cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(CreateVecIndex, T, int16_t, half, int32_t, float);
  cairn_vec::fill_indices(cairn_vec::operand(dst), cairn_vec::bits_of(firstValue), cairn_vec::first(count), site);
}

template <class T>
void CreateVecIndex(LocalTensor<T>& dst, const T& firstValue, cairn_vec::Mask mask, int64_t repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(CreateVecIndex, T, int16_t, half, int32_t, float);
  cairn_vec::fill_indices(cairn_vec::operand(dst, dstBlkStride, dstRepStride), cairn_vec::bits_of(firstValue),
                          mask.over(repeatTime), site);
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeatTime, const BrcbRepeatParams& params,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Brcb, T);
  cairn_vec::broadcast_blocks(cairn_vec::operand(dst, params.dstBlkStride, params.dstRepStride), src.ref(), repeatTime,
                              site);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, cairn_vec::Mask mask, int64_t repeatTime,
          const CopyRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Copy, T);
  cairn_vec::copy({"Copy", cairn_vec::Op::kCopy, mask.over(repeatTime, isSetMask),
                   cairn_vec::operand(dst, params.dstStride, params.dstRepeatSize),
                   cairn_vec::operand(src, params.srcStride, params.srcRepeatSize)},
                  site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, uint32_t count, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Gather, T);
  cairn_vec::gather(cairn_vec::operand(dst), src.ref(), srcOffset.ref(), srcBaseAddr, cairn_vec::first(count), site);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, cairn_vec::Mask mask, int64_t repeatTime, uint16_t dstRepStride,
            cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(Gather, T);
  cairn_vec::gather(cairn_vec::operand(dst, 1, dstRepStride), src.ref(), srcOffset.ref(), srcBaseAddr,
                    mask.over(repeatTime), site);
}

/// A block stride of 0 counts as 1.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             int64_t repeatTime, const GatherRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Gatherb, T, uint16_t, uint32_t);
  const int64_t block_stride = params.dstBlkStride == 0 ? 1 : params.dstBlkStride;
  cairn_vec::gather_blocks(cairn_vec::operand(dst, block_stride, params.dstRepStride), src.ref(), offset.ref(),
                           repeatTime, site);
}

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt,
                cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(GatherMask, T);
  static_assert(
      std::is_same_v<PrimT<U>, std::conditional_t<sizeof(PrimT<T>) == 2, uint16_t, uint32_t>>,
      "on the 910B, GatherMask takes only a pattern of uint16_t for 16-bit elements, of uint32_t for 32-bit ones");
  const cairn_vec::Operand source = cairn_vec::operand(src0, params.src0BlockStride, params.src0RepeatStride);
  const cairn_vec::Operand pattern = cairn_vec::operand(src1Pattern, 1, params.src1RepeatStride);
  rsvdCnt = cairn_vec::gather_mask({dst.ref(), source, params.repeatTimes, reduceMode, mask, 0, &pattern}, site);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt,
                cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES_16_OR_32_BITS(GatherMask, T);
  const cairn_vec::Operand source = cairn_vec::operand(src0, params.src0BlockStride, params.src0RepeatStride);
  rsvdCnt =
      cairn_vec::gather_mask({dst.ref(), source, params.repeatTimes, reduceMode, mask, src1Pattern, nullptr}, site);
}

}  // namespace AscendC
