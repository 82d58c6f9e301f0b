// Element-wise activations.
#pragma once

#include "cairn/ascendc/math_forms.h"

namespace cairn::sdk::math {

inline void compute_gelu(Call call, bool high_precision, bool high_performance, Site site) {
  call.high_precision = high_precision;
  call.high_performance = high_performance;
  compute(call, site);
}

}  // namespace cairn::sdk::math

#define CAIRN_GELU(name)                                                                                        \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,  \
            CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {                                                                \
    CAIRN_MATH_FLOATS(name);                                                                                    \
    cairn_math::compute_gelu(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, sharedTmpBuffer, calCount),   \
                             highPrecision, highPerformance, site);                                             \
  }                                                                                                             \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {          \
    CAIRN_MATH_FLOATS(name);                                                                                    \
    cairn_math::compute_gelu(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, {}, calCount), highPrecision, \
                             highPerformance, site);                                                            \
  }

namespace AscendC {

CAIRN_GELU(Gelu)
CAIRN_GELU(FasterGelu)
CAIRN_GELU(FasterGeluV2)
CAIRN_MATH_UNARY(Sigmoid, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_FLOATS(Sigmoid), bool isReuseSource = false)
CAIRN_MATH_BINARY(GeGLU, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_FLOATS(GeGLU), bool isReuseSource = false)
CAIRN_MATH_BINARY(ReGlu, CAIRN_MATH_COUNT, CAIRN_TAKES(ReGlu, T, half, bfloat16_t, float), bool isReuseSource = false)

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(Silu);
  cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(Silu), dst, src, {}, calCount, 1), site);
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, CAIRN_MATH_COUNT, PrimT<T> beta, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(Swish);
  cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(Swish), dst, src, {}, calCount, double(beta)), site);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            const LocalTensor<uint8_t>& sharedTmpBuffer, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(SwiGLU);
  cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(SwiGLU), dst, {src0, src1}, sharedTmpBuffer, calCount, beta),
                      site);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(SwiGLU);
  cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(SwiGLU), dst, {src0, src1}, {}, calCount, beta), site);
}

}  // namespace AscendC

#undef CAIRN_GELU
