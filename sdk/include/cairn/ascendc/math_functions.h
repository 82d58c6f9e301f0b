// High-level mathematics.
#pragma once

#include "cairn/ascendc/math_configs.h"
#include "cairn/ascendc/math_forms.h"

#define CAIRN_PLAIN_FUNCTION(name, count) \
  CAIRN_MATH_UNARY(name, count, CAIRN_MATH_FLOATS(name), bool isReuseSource = false)

#define CAIRN_DEFAULT_ALGORITHM(name)                   \
  static_assert(config.algo == decltype(config.algo)(), \
                "not supported by Cairn: " #name " with an algorithm of the 950")

#define CAIRN_CONFIGURED_FUNCTION(name, usual)                             \
  CAIRN_MATH_UNARY(name, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_FLOATS(name); \
                   CAIRN_DEFAULT_ALGORITHM(name), bool isReuseSource = false, const name##Config& config = (usual))

#define CAIRN_LOGARITHM(name)                                                                                 \
  template <class T, bool isReuseSource = false>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE) { \
    CAIRN_MATH_FLOATS(name);                                                                                  \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, {}, calCount), site);            \
  }

#define CAIRN_CLAMP(name)                                                                                          \
  template <class T, bool isReuseSource = false>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,     \
            PrimT<T> scalar, CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {                                                  \
    CAIRN_MATH_FLOATS(name);                                                                                       \
    cairn_math::compute(                                                                                           \
        cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, sharedTmpBuffer, calCount, double(scalar)), site);    \
  }                                                                                                                \
  template <class T, bool isReuseSource = false>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<T> scalar, CAIRN_MATH_COUNT,               \
            CAIRN_MATH_SITE) {                                                                                     \
    CAIRN_MATH_FLOATS(name);                                                                                       \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(name), dst, src, {}, calCount, double(scalar)), site); \
  }

#define CAIRN_POWER_TYPES         \
  CAIRN_DEFAULT_ALGORITHM(Power); \
  CAIRN_TAKES(Power, T, half, float, int32_t)

/// `Base` and `Exponent` declare `src` and `scalar`, and the rest are the sources in their order.
#define CAIRN_POWER_WITH_SCALAR(Base, Exponent, ...)                                                                   \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>                       \
  void Power(const LocalTensor<T>& dst, Base, Exponent, const LocalTensor<uint8_t>& sharedTmpBuffer,                   \
             CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE) {                                                               \
    CAIRN_POWER_TYPES;                                                                                                 \
    cairn_math::compute(                                                                                               \
        cairn_math::call_of(CAIRN_MATH_NAME(Power), dst, {__VA_ARGS__}, sharedTmpBuffer, calCount, double(scalar)),    \
        site);                                                                                                         \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false, const PowerConfig& config = defaultPowerConfig>                       \
  void Power(const LocalTensor<T>& dst, Base, Exponent, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_SITE) {                    \
    CAIRN_POWER_TYPES;                                                                                                 \
    cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(Power), dst, {__VA_ARGS__}, {}, calCount, double(scalar)), \
                        site);                                                                                         \
  }

#define CAIRN_PROGRESSION(name)                                                                                   \
  template <class T>                                                                                              \
  void name(const LocalTensor<T>& dst, PrimT<T> firstValue, PrimT<T> diffValue, int32_t count, CAIRN_MATH_SITE) { \
    CAIRN_TAKES(name, T, int16_t, half, int32_t, float);                                                          \
    cairn_math::progression(#name, cairn::sdk::span_of(dst, count), double(firstValue), double(diffValue), site); \
  }

namespace AscendC {

CAIRN_PLAIN_FUNCTION(Acos, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Acosh, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Asin, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Asinh, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Atanh, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Cosh, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Erfc, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Frac, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Log2, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Sign, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Sinh, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Tan, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Trunc, CAIRN_MATH_COUNT_OR_ALL)
CAIRN_PLAIN_FUNCTION(Ceil, CAIRN_MATH_COUNT)
CAIRN_PLAIN_FUNCTION(Digamma, CAIRN_MATH_COUNT)
CAIRN_PLAIN_FUNCTION(Floor, CAIRN_MATH_COUNT)
CAIRN_PLAIN_FUNCTION(Lgamma, CAIRN_MATH_COUNT)
CAIRN_PLAIN_FUNCTION(Round, CAIRN_MATH_COUNT)
CAIRN_CONFIGURED_FUNCTION(Atan, defaultAtanConfig)
CAIRN_CONFIGURED_FUNCTION(Cos, defaultCosConfig)
CAIRN_CONFIGURED_FUNCTION(Erf, defaultErfConfig)
CAIRN_CONFIGURED_FUNCTION(Sin, defaultSinConfig)
CAIRN_CONFIGURED_FUNCTION(Tanh, DEFAULT_TANH_CONFIG)
CAIRN_LOGARITHM(Log)
CAIRN_LOGARITHM(Log10)
CAIRN_CLAMP(ClampMax)
CAIRN_CLAMP(ClampMin)
CAIRN_PROGRESSION(Arange)
CAIRN_PROGRESSION(ArithProgression)

CAIRN_MATH_BINARY(Xor, CAIRN_MATH_COUNT_OR_ALL, CAIRN_TAKES(Xor, T, int16_t, uint16_t), bool isReuseSource = false)
CAIRN_MATH_BINARY(Fmod, CAIRN_MATH_COUNT_OR_ALL, CAIRN_MATH_FLOATS(Fmod);
                  CAIRN_DEFAULT_ALGORITHM(Fmod), bool isReuseSource = false,
                  const FmodConfig& config = DEFAULT_FMOD_CONFIG)
CAIRN_MATH_BINARY(Power, CAIRN_MATH_COUNT_OR_ALL, CAIRN_POWER_TYPES, bool isReuseSource = false,
                  const PowerConfig& config = defaultPowerConfig)
CAIRN_POWER_WITH_SCALAR(const LocalTensor<T>& src, PrimT<T> scalar, src, {})
CAIRN_POWER_WITH_SCALAR(PrimT<T> scalar, const LocalTensor<T>& src, {}, src)

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(Exp);
  cairn_math::compute(
      cairn_math::call_of(CAIRN_MATH_NAME(Exp), dst, src, sharedTmpBuffer, calCount, taylorExpandLevel, isReuseSource),
      site);
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {
  CAIRN_MATH_FLOATS(Exp);
  cairn_math::compute(
      cairn_math::call_of(CAIRN_MATH_NAME(Exp), dst, src, {}, calCount, taylorExpandLevel, isReuseSource), site);
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalar,
          const LocalTensor<uint8_t>& sharedTmpBuffer, CAIRN_MATH_COUNT, CAIRN_MATH_SITE) {
  static_assert(cairn::sdk::kIsOneOf<T(U), half(half), float(float), float(half)>,
                "on the 910B, Axpy takes only half to half, half to float, float to float");
  cairn_math::compute(cairn_math::call_of(CAIRN_MATH_NAME(Axpy), dst, src, sharedTmpBuffer, calCount, double(scalar)),
                      site);
}

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

}  // namespace AscendC

namespace cairn::sdk::math {

template <class T, const AscendC::CumSumConfig& config>
void sum_up(const Source& dst, const Source& last_row, const Source& src, const Room& room,
            const AscendC::CumSumInfo& info, Site site) {
  CAIRN_MATH_FLOATS(CumSum);
  static_assert(config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE,
                "not supported by Cairn: CumSum with an algorithm of the 950");
  running_sum({dst, config.outputLastRow ? last_row : Source(), src, room, info.outter, info.inner, config.isLastAxis},
              site);
}

}  // namespace cairn::sdk::math

namespace AscendC {

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const CumSumInfo& info, CAIRN_MATH_SITE) {
  cairn_math::sum_up<T, config>(dst, lastRow, src, sharedTmpBuffer, info, site);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src, const CumSumInfo& info,
            CAIRN_MATH_SITE) {
  cairn_math::sum_up<T, config>(dst, lastRow, src, {}, info, site);
}

}  // namespace AscendC

#undef CAIRN_PLAIN_FUNCTION
#undef CAIRN_DEFAULT_ALGORITHM
#undef CAIRN_CONFIGURED_FUNCTION
#undef CAIRN_LOGARITHM
#undef CAIRN_CLAMP
#undef CAIRN_POWER_TYPES
#undef CAIRN_POWER_WITH_SCALAR
#undef CAIRN_PROGRESSION
