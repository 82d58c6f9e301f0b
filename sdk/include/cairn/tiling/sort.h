// Tiling and scratch sizes for sorting, on the host.
#pragma once

#include "cairn/ascendc/sort_calls.h"
#include "cairn/ascendc/sort_tiling.h"
#include "cairn/tiling/types.h"
#include "tiling/platform/platform_ascendc.h"

CAIRN_HOST_TILING(TopkTiling, CAIRN_TOPK_TILING)

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t /*elemCount*/,
                                 uint32_t /*dataTypeSize*/) {
  return 0;
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t elemCount,
                               uint32_t /*dataTypeSize*/) {
  return cairn::sdk::saturated(uint64_t{elemCount} * cairn::sdk::vec::kRecordBytes);
}

/// Gives what the Sort of this chip needs; the Sort that takes a SortConfig is the 950's.
inline void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType /*valueType*/,
                                 TensorDataType /*indexType*/, bool /*isReuseSource*/, const SortConfig& /*config*/,
                                 uint32_t& maxValue, uint32_t& minValue) {
  using namespace cairn::sdk;
  constexpr uint64_t kGroupBytes = uint64_t{vec::kSortedAtOnce} * vec::kRecordBytes;
  maxValue = minValue =
      saturated((bytes_in(srcShape, vec::kRecordBytes) + kGroupBytes - 1) / kGroupBytes * kGroupBytes);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner, int32_t outter,
                                 bool /*isReuseSource*/, bool /*isInitIndex*/, TopKMode mode, bool /*isLargest*/,
                                 uint32_t dataTypeSize, uint32_t& maxValue, uint32_t& minValue) {
  if (inner <= 0 || outter <= 0 || (dataTypeSize != 2 && dataTypeSize != 4)) return false;
  maxValue = minValue =
      cairn::sdk::saturated(cairn::sdk::vec::top_k_scratch_bytes(outter, inner, mode == TopKMode::TOPK_NSMALL));
  return true;
}

/// Fills the sizes, and leaves the fields at 0 that only the vendor's TopK reads.
inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k,
                           uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                           tiling::TopkTiling& topKTiling) {
  uint32_t most = 0, least = 0;
  if (k <= 0 || k > inner ||
      !GetTopKMaxMinTmpSize(platform, inner, outter, false, isInitIndex, mode, isLargest, dataTypeSize, most, least)) {
    return false;
  }
  topKTiling = {};
  topKTiling.tmpLocalSize = static_cast<int32_t>(least / dataTypeSize);
  topKTiling.allDataSize = static_cast<int32_t>(int64_t{inner} * outter);
  topKTiling.sortRepeat = inner / cairn::sdk::vec::kSortedAtOnce;
  topKTiling.kAlignFourBytes = (k + 7) / 8 * 8;
  topKTiling.kAlignTwoBytes = (k + 15) / 16 * 16;
  return true;
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k,
                           uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                           optiling::TopkTiling& topKTiling) {
  tiling::TopkTiling plain;
  if (!TopKTilingFunc(platform, inner, outter, k, dataTypeSize, isInitIndex, mode, isLargest, plain)) return false;
  topKTiling.load(plain);
  return true;
}

}  // namespace AscendC
