// Host tiling of the calls that broadcast, pad, transpose and filter.
#pragma once

#include "cairn/tiling/layout_structs.h"
#include "cairn/tiling/rows.h"
#include "tiling/platform/platform_ascendc.h"

CAIRN_HOST_TILING(PadTiling, CAIRN_PAD_TILING)
CAIRN_HOST_TILING(UnPadTiling, CAIRN_UNPAD_TILING)
CAIRN_HOST_TILING(ConfusionTransposeTiling, CAIRN_CONFUSION_TRANSPOSE_TILING)

#define CAIRN_TRANSPOSE_HELPERS(name)                                                                               \
  inline void Get##name##MaxMinTmpSize(const TensorShape& /*shape*/, uint32_t typeSize, uint32_t /*transposeType*/, \
                                       uint32_t& maxValue, uint32_t& minValue) {                                    \
    cairn::sdk::tell(cairn_rows::square_scratch(typeSize), maxValue, minValue);                                     \
  }                                                                                                                 \
  template <class Tiling>                                                                                           \
  void Get##name##TilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/,                   \
                             uint32_t /*transposeType*/, Tiling& out) {                                             \
    cairn_rows::hand_over(cairn_rows::transpose_tiling(shape), out);                                                \
  }

#define CAIRN_SELECT_HELPERS(name)                                                                            \
  inline void Get##name##MaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape,            \
                                       uint32_t /*typeSize*/, const TensorShape& /*maskShape*/,               \
                                       uint32_t /*maskTypeSize*/, bool /*isReuseMask*/, uint32_t& maxValue,   \
                                       uint32_t& minValue) {                                                  \
    cairn::sdk::tell(cairn_rows::select_size(src0Shape, src1Shape), maxValue, minValue);                      \
  }                                                                                                           \
  inline uint32_t Get##name##MaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t, \
                                        const TensorShape&, uint32_t, bool) {                                 \
    return cairn_rows::select_size(src0Shape, src1Shape).most;                                                \
  }                                                                                                           \
  inline uint32_t Get##name##MinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t, \
                                        const TensorShape&, uint32_t, bool) {                                 \
    return cairn_rows::select_size(src0Shape, src1Shape).least;                                               \
  }

namespace cairn::sdk::rows {

inline ConfusionTransposeTiling transpose_tiling(const ge::Shape& shape) {
  ConfusionTransposeTiling plain{size_at(shape, 0), size_at(shape, 1), size_at(shape, 2), size_at(shape, 3)};
  plain.param16 = saturated(shape.GetDimNum());
  plain.param17 = kTransposeTilingMark;
  return plain;
}

/// One of the two is a scalar's.
inline ScratchSize select_size(const ge::Shape& first, const ge::Shape& second) {
  return byte_mask_scratch(std::max(bytes_in(first, 1), bytes_in(second, 1)));
}

/// The shape is [rows, the source's columns, the mask's].
inline ScratchSize drop_out_size(const ge::Shape& shape) { return byte_mask_scratch(sizes_before(shape, 2)); }

}  // namespace cairn::sdk::rows

namespace AscendC {

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const TensorShape& srcShape, const TensorShape& /*dstShape*/,
                                      uint32_t /*typeSize*/, bool /*isReuseSource*/, uint32_t& maxValue,
                                      uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::broadcast_scratch(cairn_rows::size_at(srcShape, 0)), maxValue, minValue);
}

inline void GetPadMaxMinTmpSize(const TensorShape& /*shape*/, uint32_t typeSize, uint32_t& maxValue,
                                uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::square_scratch(typeSize), maxValue, minValue);
}

template <class Tiling>
void PadTilingFunc(const TensorShape& shape, const TensorShape& originShape, uint32_t /*bytes*/, uint32_t /*typeSize*/,
                   Tiling& out) {
  using namespace cairn_rows;
  hand_over(PadTiling{size_at(shape, 0), size_at(shape, 1), size_at(originShape, 1)}, out);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& /*shape*/,
                                  uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

template <class Tiling>
void UnPadTilingFunc(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/, Tiling& out) {
  using namespace cairn_rows;
  hand_over(UnPadTiling{size_at(shape, 0), size_at(shape, 1)}, out);
}

CAIRN_TRANSPOSE_HELPERS(Transpose)
CAIRN_TRANSPOSE_HELPERS(ConfusionTranspose)

template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t /*typeSize*/,
                                         Tiling& out) {
  cairn_rows::hand_over(cairn_rows::transpose_tiling(shape), out);
}

/// False unless one of the two formats is NCDHW, and the other one that TransData takes.
inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                      const TensorShape& /*srcShape*/, const TensorShape& /*dstShape*/,
                                      TensorDataType /*dataType*/, const TransDataConfig& config, uint32_t& maxValue,
                                      uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::square_scratch(2), maxValue, minValue);
  return cairn_rows::converts(config);
}

CAIRN_SELECT_HELPERS(Select)
CAIRN_SELECT_HELPERS(SelectWithBytesMask)

inline uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return cairn_rows::drop_out_size(shape).most;
}

inline uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/) {
  return cairn_rows::drop_out_size(shape).least;
}

inline void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                    uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::drop_out_size(shape), maxValue, minValue);
}

}  // namespace AscendC

#undef CAIRN_TRANSPOSE_HELPERS
#undef CAIRN_SELECT_HELPERS
