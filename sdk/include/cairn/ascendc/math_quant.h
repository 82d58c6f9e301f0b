// High-level quantisation.
#pragma once

#include "cairn/ascendc/math_forms.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch_bytes) {}
  uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace cairn::sdk::math {

template <class T>
Factor factor(const AscendC::LocalTensor<T>& values, int64_t count = kWholeSource) {
  return {span_of(values, count == kWholeSource ? values.GetSize() : count)};
}
inline Factor factor(double scalar) { return {{}, scalar}; }

/// Counts that `config` has in full take the place of the arguments.
template <class T>
void quantise_by(const AscendC::AscendQuantConfig& config, const Source& dst, const Source& src, const Room& room,
                 Factor scale, Factor offset, int64_t count, Site site) {
  CAIRN_TAKES(AscendQuant, T, half, float);
  const bool has_channels = scale.values.element != Element::kOther;
  if (config.calcCount != 0 && config.workLocalSize != 0 && (!has_channels || config.scaleCount != 0)) {
    count = config.calcCount;
    scale.values.count = offset.values.count = config.scaleCount;
  }
  quantise(dst.first(count == kWholeSource ? src.count : count), src, scale, offset, room, site);
}

/// `Scale` is uint64_t only for a tensor.
template <class T, class Scale, AscendC::DeQuantMode kMode>
void dequantise_as(const Source& dst, const Source& src, const Factor& scale, const Room& room, int64_t rows,
                   int64_t columns, int64_t used, Site site) {
  static_assert(
      kIsOneOf<T(Scale), half(uint64_t), float(float), float(bfloat16_t), bfloat16_t(float), bfloat16_t(bfloat16_t)>,
      "on the 910B, AscendDequant takes only float or bfloat16_t scales for float or bfloat16_t, and a tensor of "
      "uint64_t for half");
  dequantise({dst, src, scale, room, rows, columns, used == kWholeSource ? src.count : used,
              kMode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW},
             site);
}

template <bool kTransposed, class T>
int64_t groups_of(const AscendC::LocalTensor<T>& values, uint32_t height, uint32_t width) {
  const AscendC::ShapeInfo own = values.GetShapeInfo();
  const uint32_t given = kTransposed ? width : height;
  return given != 0 ? given : own.shapeDim == 2 ? own.shape[kTransposed] : 0;
}

template <class From, class To>
void antiquantise_as(const AntiQuantisation& call, Site site) {
  CAIRN_TAKES(AscendAntiQuant, From, int8_t, int4b_t);
  CAIRN_TAKES(AscendAntiQuant as its result, To, half, bfloat16_t);
  antiquantise(call, site);
}

}  // namespace cairn::sdk::math

// In these macros `TMP` is CAIRN_WITH_TMP or CAIRN_WITHOUT_TMP: it keeps or drops what stands for sharedTmpBuffer.
#define CAIRN_WITH_TMP(...) __VA_ARGS__
#define CAIRN_WITHOUT_TMP(...)
#define CAIRN_TMP_PARAMETER(TMP) TMP(const LocalTensor<uint8_t>& sharedTmpBuffer, )

#define CAIRN_QUANT(TMP, Scale, Offset, scales, offsets, count, ...)                                                \
  template <class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>        \
  void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, CAIRN_TMP_PARAMETER(TMP) Scale scale, \
                   Offset offset, __VA_ARGS__) {                                                                    \
    cairn_math::quantise_by<T>(config, dst, src, {TMP(sharedTmpBuffer)}, cairn_math::factor scales,                 \
                               cairn_math::factor offsets, count, site);                                            \
  }

#define CAIRN_QUANT_FORMS(TMP)                                                                                         \
  CAIRN_QUANT(TMP, float, float, (scale), (offset), calCount, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE)                \
  CAIRN_QUANT(TMP, const LocalTensor<T>&, PrimT<T>, (scale), (double(offset)), cairn_math::kWholeSource,               \
              CAIRN_MATH_SITE)                                                                                         \
  CAIRN_QUANT(TMP, const LocalTensor<T>&, const LocalTensor<T>&, (scale), (offset), cairn_math::kWholeSource,          \
              CAIRN_MATH_SITE)                                                                                         \
  CAIRN_QUANT(TMP, const LocalTensor<T>&, PrimT<T>, (scale, scaleCount), (double(offset)), calCount,                   \
              uint32_t scaleCount, CAIRN_MATH_COUNT, CAIRN_MATH_SITE)                                                  \
  CAIRN_QUANT(TMP, const LocalTensor<T>&, const LocalTensor<T>&, (scale, scaleCount), (offset, offsetCount), calCount, \
              uint32_t scaleCount, uint32_t offsetCount, CAIRN_MATH_COUNT, CAIRN_MATH_SITE)

#define CAIRN_DEQUANT(TMP, Scale, value, Shape, ...)                                                                \
  template <class T, class U, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>                              \
  void AscendDequant(const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, Scale deqScale,                    \
                     CAIRN_TMP_PARAMETER(TMP) Shape, CAIRN_MATH_SITE) {                                             \
    cairn_math::dequantise_as<T, U, mode>(dst, src, cairn_math::factor(value), {TMP(sharedTmpBuffer)}, __VA_ARGS__, \
                                          site);                                                                    \
  }

#define CAIRN_DEQUANT_FORMS(TMP)                                                                                 \
  CAIRN_DEQUANT(TMP, const LocalTensor<U>&, deqScale, DequantParams params, params.m, params.n, params.calCount) \
  CAIRN_DEQUANT(TMP, const U&, double(deqScale), DequantParams params, params.m, params.n, params.calCount)      \
  CAIRN_DEQUANT(TMP, const LocalTensor<U>&, deqScale, CAIRN_MATH_COUNT_OR_ALL, -1, deqScale.GetSize(), calCount)

#define CAIRN_ANTIQUANT(TMP, scales, offsets, has_offset, groups, ...)                                                \
  template <class From, class To, bool isTranspose>                                                                   \
  void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, __VA_ARGS__,                         \
                       CAIRN_TMP_PARAMETER(TMP) uint32_t k, [[maybe_unused]] const AntiQuantShapeInfo& info = {},     \
                       CAIRN_MATH_SITE) {                                                                             \
    cairn_math::antiquantise_as<From, To>(                                                                            \
        {cairn::sdk::span_of(dst), cairn::sdk::span_of(src), cairn_math::factor(scales), cairn_math::factor(offsets), \
         has_offset, cairn_math::Room{TMP(sharedTmpBuffer)}, isTranspose, k, groups},                                 \
        site);                                                                                                        \
  }

#define CAIRN_ANTIQUANT_FORMS(TMP)                                                                 \
  CAIRN_ANTIQUANT(TMP, scale, offset, true,                                                        \
                  cairn_math::groups_of<isTranspose>(offset, info.offsetHeight, info.offsetWidth), \
                  const LocalTensor<To>& offset, const LocalTensor<To>& scale)                     \
  CAIRN_ANTIQUANT(TMP, double(scale), double(offset), true, 0, PrimT<To> offset, PrimT<To> scale)

namespace AscendC {

CAIRN_QUANT_FORMS(CAIRN_WITH_TMP)
CAIRN_QUANT_FORMS(CAIRN_WITHOUT_TMP)
CAIRN_DEQUANT_FORMS(CAIRN_WITH_TMP)
CAIRN_DEQUANT_FORMS(CAIRN_WITHOUT_TMP)
CAIRN_ANTIQUANT_FORMS(CAIRN_WITH_TMP)
CAIRN_ANTIQUANT_FORMS(CAIRN_WITHOUT_TMP)
CAIRN_ANTIQUANT(CAIRN_WITH_TMP, scale, 0, false,
                cairn_math::groups_of<isTranspose>(scale, info.scaleHeight, info.scaleWidth),
                const LocalTensor<To>& scale)
CAIRN_ANTIQUANT(CAIRN_WITH_TMP, double(scale), 0, false, 0, PrimT<To> scale)

}  // namespace AscendC

#undef CAIRN_WITH_TMP
#undef CAIRN_WITHOUT_TMP
#undef CAIRN_TMP_PARAMETER
#undef CAIRN_QUANT
#undef CAIRN_QUANT_FORMS
#undef CAIRN_DEQUANT
#undef CAIRN_DEQUANT_FORMS
#undef CAIRN_ANTIQUANT
#undef CAIRN_ANTIQUANT_FORMS
