// Softmax.
#pragma once

#include "cairn/ascendc/rows_forms.h"
#include "cairn/ascendc/rows_scratch.h"
#include "cairn/tiling/rows_structs.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t width = 0,
                          SoftmaxMode output_mode = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(width), mode(output_mode) {}

  bool isCheckTiling;
  uint32_t oriSrcM, oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace cairn::sdk::rows {

/// The shape is the first that is not empty of: the argument, the source's own, and the tiling's.
template <class Tiling>
Shape softmax_shape(const AscendC::SoftMaxShapeInfo& given, const Shaped& src, const Tiling& tiling, bool is_nz = false,
                    uint32_t fixed_width = 0) {
  Shape shape{given.srcM, given.srcK, given.oriSrcK, 0, is_nz};
  const AscendC::ShapeInfo own = src.GetShapeInfo();
  if ((given.srcM == 0 || given.srcK == 0) && own.shapeDim != 0) {
    shape.width = own.shape[(own.shapeDim - 1) % AscendC::K_MAX_DIM];
    shape.rows = shape.width == 0 ? 0 : AscendC::GetShapeSize(own) / shape.width;
    shape.valid_width = own.originalShape[(own.originalShapeDim + 7) % AscendC::K_MAX_DIM];
  } else if (given.srcM == 0 && given.srcK == 0) {
    shape = {tiling.srcM, tiling.srcK, 0, 0, is_nz};
  }
  if (fixed_width != 0) shape.valid_width = fixed_width;
  if (shape.valid_width == 0) shape.valid_width = shape.width;
  if (tiling.srcM == shape.rows && tiling.srcK == shape.width) shape.rows_per_pass = tiling.splitM;
  return shape;
}

template <class Data, class Sum = Data>
void check_softmax() {
  CAIRN_TAKES(SoftMax, Data, half, float);
  static_assert(element_of<Sum>() == element_of<Data>() || element_of<Sum>() == Element::kFloat,
                "on the 910B, SoftMax takes only sums and maxima of the source's type, or float");
}

}  // namespace cairn::sdk::rows

#define CAIRN_SOFTMAX_OF_FOUR(name, kind, TMP, scratch)                                                          \
  template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,  \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Sum>                            \
  void name(const LocalTensor<Data>& dst, const LocalTensor<Sum>& sum, const LocalTensor<Sum>& max,              \
            const LocalTensor<Data>& src, TMP() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                        \
    using cairn_rows::of;                                                                                        \
    cairn_rows::check_softmax<Data, Sum>();                                                                      \
    cairn_rows::softmax({#name, cairn_rows::Softmax::kind,                                                       \
                         cairn_rows::softmax_shape(shape, src, tiling, isDataFormatNZ, config.oriSrcK), scratch, \
                         of(dst), of(src), of(sum), of(max)},                                                    \
                        site);                                                                                   \
  }

#define CAIRN_SOFTMAX(TMP, scratch)                                                                                    \
  CAIRN_SOFTMAX_OF_FOUR(SoftMax, kPlain, TMP, scratch)                                                                 \
  CAIRN_SOFTMAX_OF_FOUR(SimpleSoftMax, kGiven, TMP, scratch)                                                           \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                                            \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                         \
  void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const SoftMaxTiling& tiling,                \
               const SoftMaxShapeInfo& shape = {}, cairn::sdk::Site site = cairn::sdk::Site()) {                       \
    using cairn_rows::of;                                                                                              \
    cairn_rows::check_softmax<T>();                                                                                    \
    cairn_rows::softmax(                                                                                               \
        {"SoftMax", cairn_rows::Softmax::kPlain, cairn_rows::softmax_shape(shape, src, tiling, false, config.oriSrcK), \
         scratch, of(dst), of(src)},                                                                                   \
        site);                                                                                                         \
  }

#define CAIRN_SOFTMAX_FLASH(TMP, scratch)                                                                            \
  template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class Data, class Sum>            \
  void SoftmaxFlash(const LocalTensor<Data>& dst, const LocalTensor<Sum>& sum, const LocalTensor<Sum>& max,          \
                    const LocalTensor<Data>& src, const LocalTensor<Data>& expMax, const LocalTensor<Sum>& inSum,    \
                    const LocalTensor<Sum>& inMax, TMP() const SoftMaxTiling& tiling, bool isUpdate = false,         \
                    const SoftMaxShapeInfo& shape = {}, cairn::sdk::Site site = cairn::sdk::Site()) {                \
    using cairn_rows::of;                                                                                            \
    cairn_rows::check_softmax<Data, Sum>();                                                                          \
    cairn_rows::softmax({"SoftmaxFlash", cairn_rows::Softmax::kFlash, cairn_rows::softmax_shape(shape, src, tiling), \
                         scratch, of(dst), of(src), of(sum), of(max), of(expMax), of(inSum), of(inMax), isUpdate},   \
                        site);                                                                                       \
  }

// The arguments after `own_max` are that operand's parameter, if the form has it.
#define CAIRN_SOFTMAX_FLASH_V2_FORM(TMP, scratch, own_max, ...)                                                        \
  template <class T = void, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,              \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Sum>     \
  void SoftmaxFlashV2(const LocalTensor<Data>& dst, __VA_ARGS__ const LocalTensor<Sum>& sum,                           \
                      const LocalTensor<Sum>& max, const LocalTensor<Data>& src, const LocalTensor<Data>& expMax,      \
                      const LocalTensor<Sum>& inSum, const LocalTensor<Sum>& inMax, TMP() const SoftMaxTiling& tiling, \
                      const SoftMaxShapeInfo& shape = {}, cairn::sdk::Site site = cairn::sdk::Site()) {                \
    using cairn_rows::of;                                                                                              \
    cairn_rows::check_softmax<Data, Sum>();                                                                            \
    cairn_rows::softmax({"SoftmaxFlashV2", cairn_rows::Softmax::kUndivided,                                            \
                         cairn_rows::softmax_shape(shape, src, tiling, isDataFormatNZ, config.oriSrcK), scratch,       \
                         of(dst), of(src), of(sum), of(max), of(expMax), of(inSum), of(inMax), isUpdate,               \
                         config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC && !isDataFormatNZ, own_max},          \
                        site);                                                                                         \
  }

#define CAIRN_SOFTMAX_FLASH_V2(TMP, scratch)      \
  CAIRN_SOFTMAX_FLASH_V2_FORM(TMP, scratch, {}, ) \
  CAIRN_SOFTMAX_FLASH_V2_FORM(TMP, scratch, of(outReduceMax), const LocalTensor<Sum>& outReduceMax, )

#define CAIRN_SOFTMAX_FLASH_V3(TMP, scratch)                                                                        \
  template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,         \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                         \
  void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,             \
                      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,           \
                      const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,       \
                      TMP() const SoftMaxTiling& tiling, const SoftMaxParams& params,                               \
                      cairn::sdk::Site site = cairn::sdk::Site()) {                                                 \
    using cairn_rows::of;                                                                                           \
    CAIRN_TAKES(SoftmaxFlashV3, T, half);                                                                           \
    CAIRN_TAKES(SoftmaxFlashV3 for its sums, U, float);                                                             \
    const SoftMaxShapeInfo shape{params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};                         \
    cairn_rows::shifted_softmax(                                                                                    \
        {"SoftmaxFlashV3", cairn_rows::Softmax::kUndivided, cairn_rows::softmax_shape(shape, src, tiling), scratch, \
         of(dst), of(src), of(sum), of(max), of(expMax), of(inSum), of(inMax), isUpdate},                           \
        {of(mean), of(inMean), params.loopCnt, params.splitMeanCnt, params.alpha}, site);                           \
  }

#define CAIRN_SOFTMAX_GRAD(TMP, scratch)                                                                               \
  template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>                                          \
  void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,                   \
                   TMP() const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {},        \
                   cairn::sdk::Site site = cairn::sdk::Site()) {                                                       \
    using cairn_rows::of;                                                                                              \
    cairn_rows::check_softmax<T>();                                                                                    \
    cairn_rows::softmax_gradient(                                                                                      \
        {"SoftmaxGrad", {}, cairn_rows::softmax_shape(shape, src, tiling, isDataFormatNZ), scratch, of(dst), of(src)}, \
        of(grad), isFront, site);                                                                                      \
  }                                                                                                                    \
  template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>                                           \
  void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,              \
                        TMP() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {},                         \
                        cairn::sdk::Site site = cairn::sdk::Site()) {                                                  \
    using cairn_rows::of;                                                                                              \
    cairn_rows::check_softmax<T>();                                                                                    \
    cairn_rows::softmax_gradient({"SoftmaxGradFront",                                                                  \
                                  {},                                                                                  \
                                  cairn_rows::softmax_shape(shape, src, tiling, isDataFormatNZ),                       \
                                  scratch,                                                                             \
                                  of(dst),                                                                             \
                                  of(src)},                                                                            \
                                 of(grad), true, site);                                                                \
  }

namespace AscendC {

CAIRN_BOTH_FORMS(CAIRN_SOFTMAX)
CAIRN_BOTH_FORMS(CAIRN_SOFTMAX_FLASH)
CAIRN_BOTH_FORMS(CAIRN_SOFTMAX_FLASH_V2)
CAIRN_BOTH_FORMS(CAIRN_SOFTMAX_FLASH_V3)
CAIRN_BOTH_FORMS(CAIRN_SOFTMAX_GRAD)

/// The logarithm is to base 10.
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, const LogSoftMaxTiling& tiling,
                const SoftMaxShapeInfo& shape = {}, cairn::sdk::Site site = cairn::sdk::Site()) {
  using cairn_rows::of;
  cairn_rows::check_softmax<T>();
  cairn_rows::softmax(
      {"LogSoftMax", cairn_rows::Softmax::kLogarithm, cairn_rows::softmax_shape(shape, src, tiling, isDataFormatNZ),
       cairn::sdk::scratch_of(sharedTmpBuffer), of(dst), of(src), of(sum), of(max)},
      site);
}

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& max, uint32_t from, T1 to,
                      const SoftMaxShapeInfo& shape, cairn::sdk::Site site = cairn::sdk::Site()) {
  using cairn_rows::of;
  CAIRN_TAKES(AdjustSoftMaxRes, T1, half, float);
  CAIRN_TAKES(AdjustSoftMaxRes, T2, half, float);
  cairn_rows::SoftmaxCall call{
      "AdjustSoftMaxRes", {}, {shape.srcM, shape.srcK, shape.srcK, 0, isDataFormatNZ}, {}, of(softMaxRes)};
  call.max = of(max);
  call.is_compact = stepSizeMode != 0;
  return cairn_rows::adjust_softmax(call, shape.oriSrcM, from, static_cast<float>(to), site);
}

/// Not documented, but attention kernels call it. `floats` is the size of the scratch.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t srcM, uint32_t srcK, uint32_t dataTypeSize1,
                                                     uint32_t dataTypeSize2, uint32_t floats, bool /*isUpdate*/ = false,
                                                     bool /*isBasicBlock*/ = false, bool /*isDataFormatNZ*/ = false,
                                                     bool /*isFlashOutputBrc*/ = false) {
  const cairn::sdk::ScratchSize size = cairn_rows::softmax_scratch(srcM, srcK, dataTypeSize1);
  return cairn_rows::softmax_tiling<SoftMaxTiling>(srcM, srcK, dataTypeSize2, size, uint64_t{4} * floats);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  return SoftMaxFlashV2TilingFuncImpl(shape.srcM, shape.srcK, dataTypeSize1, dataTypeSize2, localWorkSpaceSize / 4);
}

}  // namespace AscendC

#undef CAIRN_SOFTMAX_OF_FOUR
#undef CAIRN_SOFTMAX
#undef CAIRN_SOFTMAX_FLASH
#undef CAIRN_SOFTMAX_FLASH_V2_FORM
#undef CAIRN_SOFTMAX_FLASH_V2
#undef CAIRN_SOFTMAX_FLASH_V3
#undef CAIRN_SOFTMAX_GRAD
