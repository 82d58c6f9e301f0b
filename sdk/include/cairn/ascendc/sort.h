// Sorting, and the largest or smallest elements of rows.
#pragma once

#include "cairn/ascendc/scratch.h"
#include "cairn/ascendc/sort_calls.h"
#include "cairn/ascendc/sort_tiling.h"
#include "cairn/ascendc/vector_params.h"

namespace AscendC {

inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool stops, uint16_t valid_lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops),
        validBit(valid_lists),
        repeatTimes(static_cast<uint8_t>(repeats)) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace cairn::sdk::vec {

template <class T>
void merge(const AscendC::LocalTensor<T>& dst, const AscendC::MrgSortSrcList<T>& src, const uint16_t* lengths,
           uint32_t valid_lists, bool stops, int64_t repeats, Site site) {
  CAIRN_TAKES(MrgSort, T, half, float);
  // A kernel may pass fewer than four lengths.
  const auto length = [&](int list) -> uint16_t { return (valid_lists >> list & 1) != 0 ? lengths[list] : 0; };
  merge_lists({"MrgSort",
               element_of<T>(),
               dst.ref(),
               {src.src1.ref(), src.src2.ref(), src.src3.ref(), src.src4.ref()},
               {length(0), length(1), length(2), length(3)},
               valid_lists,
               stops,
               repeats},
              site);
}

template <bool kHasIndices, bool kHasFinished, AscendC::TopKMode kMode, class T>
void top_k_of(const AscendC::LocalTensor<T>& dst, const LocalRef& dst_indices, const LocalRef& src,
              const LocalRef& indices, const LocalRef& finished, const Scratch& scratch, int64_t k,
              const AscendC::TopKInfo& shape, bool takes_largest, Site site) {
  CAIRN_TAKES(TopK, T, half, float);
  constexpr bool kIsSmall = kMode == AscendC::TopKMode::TOPK_NSMALL;
  top_k({element_of<T>(), dst.ref(), dst_indices, src, kHasIndices ? &indices : nullptr,
         kHasFinished && !kIsSmall ? &finished : nullptr, scratch, k, shape.outter, shape.inner, shape.n, kIsSmall,
         takes_largest},
        site);
}

}  // namespace cairn::sdk::vec

namespace AscendC {

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Sort32, T, half, float);
  cairn_vec::sort_groups("Sort32", cairn::sdk::element_of<T>(), dst.ref(), src0.ref(), src1.ref(), repeatTime, site);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::merge(dst, src, params.elementLengths, params.validBit, params.ifExhaustedSuspension, params.repeatTimes,
                   site);
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], uint16_t validBit, int32_t repeatTime, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::merge(dst, sortList, elementCountList, validBit, isExhaustedSuspension, repeatTime, site);
  if constexpr (isExhaustedSuspension) {
    const uint64_t counts = cairn_vec::merged_counts("MrgSort", site);
    for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) sortedNum[list] = counts >> 16 * list & 0xFFFF;
  }
}

template <class = void>
void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                      cairn::sdk::Site site = cairn::sdk::Site()) {
  const uint64_t counts = cairn_vec::merged_counts("GetMrgSortResult", site);
  first = counts & 0xFFFF;
  second = counts >> 16 & 0xFFFF;
  third = counts >> 32 & 0xFFFF;
  fourth = counts >> 48 & 0xFFFF;
}

/// On this chip Sort takes plain scores, so `concat` becomes `src` and nothing is copied.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int32_t /*repeatTime*/) {
  CAIRN_TAKES(Concat, T, half, float);
  concat = src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Sort, T, half, float);
  constexpr cairn::sdk::Element kElement = cairn::sdk::element_of<T>();
  if constexpr (isFullSort) {
    cairn_vec::sort_fully(kElement, dst.ref(), concat.ref(), index.ref(), tmp.ref(), repeatTime, site);
  } else {
    cairn_vec::sort_groups("Sort", kElement, dst.ref(), concat.ref(), index.ref(), repeatTime, site);
  }
}

template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(Extract, T, half, float);
  cairn_vec::extract_records(cairn::sdk::element_of<T>(), dstValue.ref(), dstIndex.ref(), sorted.ref(), repeatTime,
                             site);
}

/// In elements of T, as kernels use it, although the reference says bytes.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  CAIRN_TAKES(GetSortLen, T, half, float);
  return elemCount * (cairn_vec::kRecordBytes / uint32_t{sizeof(PrimT<T>)});
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

/// The tiling is not read: the call works from `k` and the shape.
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, const LocalTensor<uint8_t>& tmp,
          int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& topKInfo, bool isLargest = true,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::top_k_of<isInitIndex, isHasfinish, topkMode>(dstValue, dstIndex.ref(), src.ref(), srcIndex.ref(),
                                                          finish.ref(), cairn::sdk::scratch_of(tmp), k, topKInfo,
                                                          isLargest, site);
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, int32_t k,
          const TopkTiling& /*tiling*/, const TopKInfo& topKInfo, bool isLargest = true,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::top_k_of<isInitIndex, isHasfinish, topkMode>(dstValue, dstIndex.ref(), src.ref(), srcIndex.ref(),
                                                          finish.ref(), cairn::sdk::stack_scratch(), k, topKInfo,
                                                          isLargest, site);
}

}  // namespace AscendC
