// Host tiling of softmax, normalisation and reductions along an axis.
//
// Each function that fills a tiling takes both its forms: AscendC::tiling's, and optiling's. It sets the shape and how
// the rows are split into passes. Fields that place the vendor's own temporaries stay 0.
#pragma once

#include <algorithm>

#include "cairn/ascendc/data_format.h"
#include "cairn/ascendc/rows_scratch.h"
#include "cairn/tiling/rows_structs.h"
#include "cairn/tiling/types.h"

CAIRN_HOST_TILING(SoftMaxTiling, CAIRN_SOFTMAX_TILING)
CAIRN_HOST_TILING(LogSoftMaxTiling, CAIRN_SOFTMAX_TILING)
CAIRN_HOST_TILING(LayerNormTiling, CAIRN_LAYER_NORM_TILING)
CAIRN_HOST_TILING(LayerNormSeparateTiling, CAIRN_LAYER_NORM_SEPARATE_TILING)
CAIRN_HOST_TILING(LayerNormGradTiling, CAIRN_LAYER_NORM_GRAD_TILING)
CAIRN_HOST_TILING(LayerNormGradBetaTiling, CAIRN_LAYER_NORM_GRAD_BETA_TILING)
CAIRN_HOST_TILING(RmsNormTiling, CAIRN_RMS_NORM_TILING)
CAIRN_HOST_TILING(DeepNormTiling, CAIRN_DEEP_NORM_TILING)
CAIRN_HOST_TILING(BatchNormTiling, CAIRN_BATCH_NORM_TILING)
CAIRN_HOST_TILING(GroupNormTiling, CAIRN_GROUP_NORM_TILING)

namespace cairn::sdk::rows {

template <class Plain>
void hand_over(const Plain& plain, Plain& tiling) {
  tiling = plain;
}

template <class Plain, class Host>
void hand_over(const Plain& plain, Host& tiling) {
  tiling.load(plain);
}

inline uint32_t size_at(const ge::Shape& shape, size_t axis) {
  return saturated(std::max<int64_t>(0, shape.GetDim(axis)));
}

/// Of the axes before `end`.
inline uint32_t sizes_before(const ge::Shape& shape, size_t end) {
  uint32_t product = 1;
  for (size_t axis = 0; axis < end && axis < shape.GetDimNum(); ++axis)
    product = saturated(uint64_t{product} * size_at(shape, axis));
  return product;
}

inline uint32_t last_size(const ge::Shape& shape) { return size_at(shape, shape.GetDimNum() - 1); }
inline uint32_t leading_size(const ge::Shape& shape) { return sizes_before(shape, shape.GetDimNum() - 1); }

inline uint32_t padded_size(uint64_t count, uint32_t element_bytes) {
  return element_bytes == 0 ? 0 : saturated(in_whole_blocks(count * element_bytes) / element_bytes);
}

inline float reciprocal_of(uint64_t count) { return count == 0 ? 0 : 1.0F / static_cast<float>(count); }

/// How rows are split into passes.
struct Split {
  Split(uint32_t rows, uint32_t width, ScratchSize size, uint32_t scratch_bytes)
      : rows(rows),
        width(width),
        in_pass(rows_per_pass(rows, size, scratch_bytes)),
        passes(rows / in_pass),
        tail(rows % in_pass),
        is_possible(width != 0 && scratch_bytes >= size.least) {}

  uint32_t rows, width, in_pass, passes, tail;
  bool is_possible;
};

inline ScratchSize softmax_size(const ge::Shape& shape, uint32_t element_bytes) {
  return softmax_scratch(leading_size(shape), last_size(shape), element_bytes);
}

inline ScratchSize product_size(const ge::Shape& shape, uint32_t element_bytes) {
  return product_scratch(leading_size(shape), last_size(shape), element_bytes);
}

/// For a shape [B, S, H], which may be followed by H before padding.
inline ScratchSize norm_size(const ge::Shape& shape, uint32_t element_bytes) {
  return product_scratch(sizes_before(shape, 2), padded_size(size_at(shape, 2), element_bytes), element_bytes);
}

inline ScratchSize group_norm_size(const ge::Shape& shape, uint32_t element_bytes, uint32_t groups) {
  const uint64_t pixels = padded_size(uint64_t{size_at(shape, 2)} * size_at(shape, 3), element_bytes);
  return product_scratch(uint64_t{size_at(shape, 0)} * groups,
                         groups == 0 ? 0 : saturated(size_at(shape, 1) / groups * pixels), element_bytes);
}

template <class Plain, class Tiling>
void fill_softmax(const ge::Shape& shape, uint32_t sum_bytes, ScratchSize size, uint32_t scratch_bytes,
                  Tiling& tiling) {
  hand_over(softmax_tiling<Plain>(leading_size(shape), last_size(shape), sum_bytes, size, scratch_bytes), tiling);
}

inline bool is_basic_block(uint32_t rows, uint32_t width) {
  return rows % 8 == 0 && width % 64 == 0 && width != 0 && width < 2048;
}

/// A basic block has at least 8 rows in a pass.
inline ScratchSize for_basic_block(ScratchSize size, bool is_basic) {
  return {is_basic ? std::min(saturated(uint64_t{8} * size.least), size.most) : size.least, size.most};
}

/// Sets the shape of a tiling for [B, S, H].
template <class Plain>
Split start_norm(Plain& plain, const ge::Shape& shape, uint32_t valid_width, uint32_t element_bytes,
                 uint32_t scratch_bytes) {
  plain.bLength = size_at(shape, 0);
  plain.sLength = size_at(shape, 1);
  plain.hLength = padded_size(size_at(shape, 2), element_bytes);
  plain.originalHLength = valid_width != 0 ? valid_width : size_at(shape, 2);
  return {sizes_before(shape, 2), plain.hLength, norm_size(shape, element_bytes), scratch_bytes};
}

template <class Plain>
void set_passes(Plain& plain, const Split& split, uint32_t scratch_bytes) {
  plain.inputXSize = split.rows * split.width;
  plain.meanVarSize = split.rows;
  plain.tmpBufSize = scratch_bytes / 4;
  plain.oneTmpSize = plain.inputRoundSize = split.in_pass * split.width;
  plain.loopRound = split.passes;
  plain.inputTailSize = split.tail * split.width;
  plain.inputTailPos = plain.inputXSize - plain.inputTailSize;
  plain.meanVarRoundSize = split.in_pass;
  plain.meanVarTailSize = split.tail;
  plain.meanVarTailPos = split.rows - split.tail;
}

/// For LayerNorm and DeepNorm, whose tilings have the same fields.
template <class Plain, class Tiling>
bool fill_layer_norm(const ge::Shape& shape, uint32_t valid_width, uint32_t element_bytes, uint32_t scratch_bytes,
                     Tiling& tiling) {
  Plain plain;
  const Split split = start_norm(plain, shape, valid_width, element_bytes, scratch_bytes);
  set_passes(plain, split, scratch_bytes);
  plain.bshCurLength = plain.inputRoundSize;
  plain.bsCurLength = split.in_pass;
  plain.lastDimValueBack = reciprocal_of(plain.originalHLength);
  hand_over(plain, tiling);
  return split.is_possible && plain.originalHLength <= plain.hLength;
}

inline void tell_fold_size(const ge::Shape& shape, ge::DataType type, AscendC::ReducePattern pattern,
                           bool reuses_source, uint32_t& most, uint32_t& least) {
  const uint64_t row_bytes = in_whole_blocks(uint64_t{size_at(shape, 1)} * std::max(0, ge::GetSizeByDataType(type)));
  const ScratchSize size =
      fold_scratch(size_at(shape, 0), row_bytes, pattern == AscendC::ReducePattern::AR, reuses_source);
  // Kernels make a buffer of this size without asking whether it is 0.
  tell({std::max(size.least, 32U), std::max(size.most, 32U)}, most, least);
}

}  // namespace cairn::sdk::rows

// The arguments after `size` are the function's parameters after the shape.
#define CAIRN_SIZE_PAIR(name, size, ...)                                                               \
  inline uint32_t Get##name##MaxTmpSize(const TensorShape& shape, __VA_ARGS__) { return (size).most; } \
  inline uint32_t Get##name##MinTmpSize(const TensorShape& shape, __VA_ARGS__) { return (size).least; }

#define CAIRN_FOLD_SIZE(name)                                                                                    \
  inline void Get##name##MaxMinTmpSize(const TensorShape& shape, TensorDataType dataType, ReducePattern pattern, \
                                       bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue,           \
                                       uint32_t& minValue) {                                                     \
    cairn_rows::tell_fold_size(shape, dataType, pattern, isReuseSource, maxValue, minValue);                     \
  }

#define CAIRN_NORM_SIZE(name)                                                                               \
  inline void Get##name##MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/, \
                                       uint32_t& maxValue, uint32_t& minValue) {                            \
    cairn::sdk::tell(cairn_rows::norm_size(shape, typeSize), maxValue, minValue);                           \
  }

namespace AscendC {

namespace cairn_rows = cairn::sdk::rows;

CAIRN_SIZE_PAIR(SoftMax, cairn_rows::softmax_size(shape, typeSize), uint32_t typeSize, bool /*isReuseSource*/)
CAIRN_SIZE_PAIR(LogSoftMax, cairn_rows::softmax_size(shape, typeSize), uint32_t typeSize, bool /*isReuseSource*/)
CAIRN_SIZE_PAIR(SoftMaxFlash, cairn_rows::softmax_size(shape, typeSize), uint32_t typeSize, bool /*isUpdate*/,
                bool /*isReuseSource*/)
CAIRN_SIZE_PAIR(SoftMaxGrad, cairn_rows::product_size(shape, typeSize), uint32_t typeSize, bool /*isFront*/,
                bool /*isReuseSource*/)
CAIRN_SIZE_PAIR(SoftMaxFlashV2, cairn_rows::for_basic_block(cairn_rows::softmax_size(shape, typeSize), isBasicBlock),
                uint32_t typeSize, uint32_t /*sumTypeSize*/, bool /*isUpdate*/, bool isBasicBlock = false,
                bool /*isFlashOutputBrc*/ = false)

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t /*sumTypeSize*/,
                                           uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/,
                                           bool /*isBasicBlock*/ = false) {
  cairn::sdk::tell(cairn_rows::for_basic_block(cairn_rows::softmax_size(shape, typeSize), true), maxValue, minValue);
}

template <class Tiling>
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& out) {
  cairn_rows::fill_softmax<SoftMaxTiling>(shape, typeSize, cairn_rows::softmax_size(shape, typeSize), bytes, out);
}

template <class Tiling>
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& out) {
  cairn_rows::fill_softmax<LogSoftMaxTiling>(shape, typeSize, cairn_rows::softmax_size(shape, typeSize), bytes, out);
}

template <class Tiling>
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& out,
                            bool /*isUpdate*/ = false) {
  SoftMaxTilingFunc(shape, typeSize, bytes, out);
}

template <class Tiling>
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t bytes, Tiling& out,
                           bool /*isFront*/ = false) {
  cairn_rows::fill_softmax<SoftMaxTiling>(shape, typeSize, cairn_rows::product_size(shape, typeSize), bytes, out);
}

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumTypeSize, uint32_t bytes,
                              Tiling& out, bool /*isUpdate*/, bool /*isBasicBlock*/ = false,
                              bool /*isFlashOutputBrc*/ = false) {
  cairn_rows::fill_softmax<SoftMaxTiling>(shape, sumTypeSize, cairn_rows::softmax_size(shape, typeSize), bytes, out);
}

template <class Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t sumTypeSize, uint32_t bytes,
                              Tiling& out, bool isUpdate, bool /*isBasicBlock*/ = false) {
  SoftMaxFlashV2TilingFunc(shape, typeSize, sumTypeSize, bytes, out, isUpdate);
}

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& split, uint32_t typeSize = 2) {
  return cairn_rows::is_basic_block(split.splitM, split.srcK) && split.tailM % 8 == 0 && split.srcK * typeSize >= 256;
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& split, uint32_t typeSize = 2) {
  SoftMaxTiling plain;
  plain.srcK = split.get_srcK();
  plain.splitM = split.get_splitM();
  plain.tailM = split.get_tailM();
  return IsBasicBlockInSoftMax(plain, typeSize);
}

CAIRN_NORM_SIZE(LayerNorm)
CAIRN_NORM_SIZE(LayerNormGrad)
CAIRN_NORM_SIZE(LayerNormGradBeta)

/// The shape is [B, S, H after padding, H].
template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool /*isReuseSource*/,
                              Tiling& out) {
  cairn_rows::fill_layer_norm<LayerNormTiling>(shape, cairn_rows::size_at(shape, 3), typeSize, bytes, out);
}

template <class Tiling>
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool isReuseSource,
                               Tiling& out) {
  GetLayerNormNDTilingInfo(shape, bytes, typeSize, isReuseSource, out);
}

/// The shape is [A, R].
inline void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                      bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue,
                                      uint32_t& minValue) {
  using namespace cairn_rows;
  tell(product_scratch(size_at(shape, 0), padded_size(size_at(shape, 1), typeSize), typeSize), maxValue, minValue);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool /*isReuseSource*/,
                              bool /*isComputeRstd*/, Tiling& out) {
  using namespace cairn_rows;
  LayerNormSeparateTiling plain;
  plain.aLength = size_at(shape, 0);
  plain.rLength = size_at(shape, 1);
  const uint32_t width = padded_size(plain.rLength, typeSize);
  const cairn_rows::Split split(plain.aLength, width, product_scratch(plain.aLength, width, typeSize), bytes);
  set_passes(plain, split, bytes);
  plain.arCurLength = plain.inputRoundSize;
  plain.aCurLength = split.in_pass;
  plain.rValueBack = reciprocal_of(plain.rLength);
  hand_over(plain, out);
}

inline void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t /*weightTypeSize*/, uint32_t typeSize,
                                      bool isReuseSource, bool isComputeRstd, bool isOnlyOutput, uint32_t& maxValue,
                                      uint32_t& minValue) {
  GetLayerNormMaxMinTmpSize(shape, typeSize, isReuseSource, isComputeRstd, isOnlyOutput, maxValue, minValue);
}

template <class Tiling>
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool /*isReuseSource*/,
                                  Tiling& out) {
  using namespace cairn_rows;
  LayerNormGradTiling plain;
  const cairn_rows::Split split = start_norm(plain, shape, size_at(shape, 3), typeSize, bytes);
  plain.stackBufferSize = bytes / 4;
  plain.oneCalSize = split.in_pass * split.width;
  plain.nohCalSize = split.in_pass;
  plain.loopNum = split.passes;
  plain.tailSize = split.tail * split.width;
  plain.nohTailSize = split.tail;
  hand_over(plain, out);
}

template <class Tiling>
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize,
                                      bool /*isReuseSource*/, Tiling& out) {
  using namespace cairn_rows;
  LayerNormGradBetaTiling plain;
  const cairn_rows::Split split = start_norm(plain, shape, size_at(shape, 3), typeSize, bytes);
  plain.stackBufferSize = bytes / 4;
  plain.bshLength = split.rows * split.width;
  plain.bsLength = split.rows;
  plain.oneCalSize = plain.bshCurLength = split.in_pass * split.width;
  plain.bsCurLength = split.in_pass;
  plain.loopRound = split.passes;
  plain.bsTailSize = split.tail;
  plain.inputTailSize = split.tail * split.width;
  plain.inputTailPos = plain.bshLength - plain.inputTailSize;
  hand_over(plain, out);
}

/// False if a basic block is asked for and the shape is none.
inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                                    bool isBasicBlock = false) {
  using namespace cairn_rows;
  tell(for_basic_block(norm_size(shape, typeSize), isBasicBlock), maxValue, minValue);
  return !isBasicBlock || is_basic_block(sizes_before(shape, 2), size_at(shape, 2));
}

template <class Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& originShape, uint32_t bytes, uint32_t typeSize,
                          Tiling& out, bool isBasicBlock = false) {
  using namespace cairn_rows;
  RmsNormTiling plain;
  const cairn_rows::Split split = start_norm(plain, shape, size_at(originShape, 2), typeSize, bytes);
  plain.reciprocalOfHLength = reciprocal_of(plain.originalHLength);
  plain.mainBshLength = split.in_pass * split.width;
  plain.mainBsLength = split.in_pass;
  plain.mainBsLengthAlign = padded_size(split.in_pass, 4);
  plain.loopRound = split.passes;
  plain.inputTailPos = split.passes * plain.mainBshLength;
  plain.tailBshLength = split.tail * split.width;
  plain.tailBsLength = split.tail;
  hand_over(plain, out);
  return split.is_possible && (!isBasicBlock || is_basic_block(split.rows, plain.originalHLength));
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                     bool isBasicBlock, uint32_t& maxValue, uint32_t& minValue) {
  return GetRmsNormMaxMinTmpSize(shape, typeSize, maxValue, minValue, isBasicBlock);
}

template <class Tiling>
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& originShape, uint32_t bytes, uint32_t typeSize,
                           bool /*isReuseSource*/, bool isBasicBlock, Tiling& out) {
  using namespace cairn_rows;
  return fill_layer_norm<DeepNormTiling>(shape, size_at(originShape, 2), typeSize, bytes, out) &&
         (!isBasicBlock || is_basic_block(sizes_before(shape, 2), size_at(originShape, 2)));
}

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& originShape, uint32_t typeSize,
                                      bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue,
                                      bool isBasicBlock = false) {
  using namespace cairn_rows;
  const uint32_t rows = size_at(originShape, 0),
                 width = cairn::sdk::saturated(uint64_t{size_at(shape, 1)} * size_at(shape, 2));
  tell(for_basic_block(column_scratch(rows, width, typeSize), isBasicBlock), maxValue, minValue);
  return padded_size(width, typeSize) == width && (!isBasicBlock || is_basic_block(rows, width));
}

template <class Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& originShape, uint32_t bytes,
                              uint32_t typeSize, bool isReuseSource, Tiling& out, bool isBasicBlock = false) {
  using namespace cairn_rows;
  uint32_t most = 0, least = 0;
  const bool fits = GetBatchNormMaxMinTmpSize(shape, originShape, typeSize, isReuseSource, most, least, isBasicBlock);
  BatchNormTiling plain;
  plain.originalBLength = size_at(originShape, 0);
  plain.meanVarSize = size_at(shape, 1) * size_at(shape, 2);
  plain.tmpBufSize = bytes / 4;
  plain.firstDimValueBack = reciprocal_of(plain.originalBLength);
  hand_over(plain, out);
  return fits && bytes >= least;
}

inline void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                                      uint32_t groupNum, uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::group_norm_size(shape, typeSize, groupNum), maxValue, minValue);
}

/// In UB, each channel's H * W elements are padded to whole blocks.
template <class Tiling>
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t typeSize, bool /*isReuseSource*/,
                              uint32_t groupNum, Tiling& out) {
  using namespace cairn_rows;
  GroupNormTiling plain;
  plain.n = size_at(shape, 0);
  plain.c = size_at(shape, 1);
  plain.hw = size_at(shape, 2) * size_at(shape, 3);
  plain.g = groupNum;
  plain.d = groupNum == 0 ? 0 : plain.c / groupNum;
  plain.hwAlignSize = padded_size(plain.hw, typeSize);
  plain.dhwAlignSize = plain.d * plain.hwAlignSize;
  const cairn_rows::Split split(plain.n * groupNum, plain.dhwAlignSize, group_norm_size(shape, typeSize, groupNum),
                                bytes);
  set_passes(plain, split, bytes);
  plain.bshCurLength = plain.inputRoundSize;
  plain.bsCurLength = split.in_pass;
  plain.factor = reciprocal_of(uint64_t{plain.d} * plain.hw);
  hand_over(plain, out);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                            uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::welford_scratch(cairn_rows::last_size(shape)), maxValue, minValue);
}

inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t /*meanTypeSize*/,
                                          bool isReuseSource, bool /*isInplace*/, uint32_t& maxValue,
                                          uint32_t& minValue) {
  GetWelfordFinalizeMaxMinTmpSize(shape, typeSize, isReuseSource, maxValue, minValue);
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxSize,
                                uint32_t& minSize) {
  cairn::sdk::tell(cairn_rows::sum_scratch(n, typeSize, typeSize), maxSize, minSize);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t accTypeSize, bool /*isReuseSource*/,
                                 uint32_t& maxSize, uint32_t& minSize) {
  cairn::sdk::tell(cairn_rows::sum_scratch(n, typeSize, accTypeSize), maxSize, minSize);
}

/// Enough for halves that are added as floats.
inline void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
  maxLiveNodeCount = typeSize < 4 ? 3 : 1;
  extraBuffer = 0;
}

inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                         uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn_rows::xor_sum_scratch(cairn::sdk::bytes_in(shape, 1)), maxValue, minValue);
}

CAIRN_FOLD_SIZE(ReduceSum)
CAIRN_FOLD_SIZE(ReduceMean)
CAIRN_FOLD_SIZE(ReduceProd)
CAIRN_FOLD_SIZE(ReduceMax)
CAIRN_FOLD_SIZE(ReduceMin)
CAIRN_FOLD_SIZE(ReduceAny)
CAIRN_FOLD_SIZE(ReduceAll)

}  // namespace AscendC

#undef CAIRN_SIZE_PAIR
#undef CAIRN_FOLD_SIZE
#undef CAIRN_NORM_SIZE
