// Scratch sizes of the element-wise high-level APIs, on the host.
#pragma once

#include "cairn/ascendc/math_calls.h"
#include "cairn/tiling/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace cairn::sdk::math {

inline ScratchSize scratch_over(Function function, const ge::Shape& shape, uint32_t element_bytes) {
  return scratch_for(scratch_copies(function, element_bytes), bytes_in(shape, element_bytes));
}

inline ScratchSize antiquantise_scratch(const ge::Shape& shape, ge::DataType result) {
  return scratch_for(antiquantise_copies(result == ge::DT_BF16), bytes_in(shape, 1));
}

}  // namespace cairn::sdk::math

#define CAIRN_SCRATCH_OF(function) \
  cairn::sdk::math::scratch_over(cairn::sdk::math::Function::k##function, srcShape, typeSize)

#define CAIRN_TMP_SIZE(name, function)                                                                             \
  inline void name(const TensorShape& srcShape, uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) { \
    cairn::sdk::tell(CAIRN_SCRATCH_OF(function), maxValue, minValue);                                              \
  }

#define CAIRN_FACTOR_SIZE(name, function)                                                                   \
  inline void name(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {                     \
    maxLiveNodeCount = cairn::sdk::math::scratch_copies(cairn::sdk::math::Function::k##function, typeSize); \
    extraBuf = 0;                                                                                           \
  }

#define CAIRN_BOTH_SIZES(name)                   \
  CAIRN_TMP_SIZE(Get##name##MaxMinTmpSize, name) \
  CAIRN_FACTOR_SIZE(Get##name##TmpBufferFactorSize, name)

namespace AscendC {

CAIRN_BOTH_SIZES(Acos)
CAIRN_BOTH_SIZES(Acosh)
CAIRN_BOTH_SIZES(Asin)
CAIRN_BOTH_SIZES(Asinh)
CAIRN_BOTH_SIZES(Atan)
CAIRN_BOTH_SIZES(Atanh)
CAIRN_BOTH_SIZES(Axpy)
CAIRN_BOTH_SIZES(Ceil)
CAIRN_BOTH_SIZES(Cos)
CAIRN_BOTH_SIZES(Cosh)
CAIRN_BOTH_SIZES(Digamma)
CAIRN_BOTH_SIZES(Erf)
CAIRN_BOTH_SIZES(Erfc)
CAIRN_BOTH_SIZES(Floor)
CAIRN_BOTH_SIZES(Fmod)
CAIRN_BOTH_SIZES(Frac)
CAIRN_BOTH_SIZES(GeGLU)
CAIRN_BOTH_SIZES(Lgamma)
CAIRN_BOTH_SIZES(Log)
CAIRN_BOTH_SIZES(Log2)
CAIRN_BOTH_SIZES(Log10)
CAIRN_BOTH_SIZES(Sign)
CAIRN_BOTH_SIZES(Sin)
CAIRN_BOTH_SIZES(Sinh)
CAIRN_BOTH_SIZES(Tan)
CAIRN_BOTH_SIZES(Tanh)
CAIRN_BOTH_SIZES(Trunc)
CAIRN_BOTH_SIZES(Xor)
CAIRN_TMP_SIZE(GetClampMaxMinTmpSize, ClampMax)
CAIRN_TMP_SIZE(GetReGluMaxMinTmpSize, ReGlu)
CAIRN_TMP_SIZE(GetSigmoidMaxMinTmpSize, Sigmoid)
CAIRN_TMP_SIZE(GetSiluTmpSize, Silu)
CAIRN_TMP_SIZE(GetSwishTmpSize, Swish)
CAIRN_FACTOR_SIZE(GetClampTmpBufferFactorSize, ClampMax)
CAIRN_FACTOR_SIZE(GetExpTmpBufferFactorSize, Exp)
CAIRN_FACTOR_SIZE(GetSwiGLUTmpBufferFactorSize, SwiGLU)

inline bool GetExpMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool, uint32_t& maxValue,
                                uint32_t& minValue) {
  cairn::sdk::tell(CAIRN_SCRATCH_OF(Exp), maxValue, minValue);
  return true;
}

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const TensorShape& srcShape,
                                  uint32_t typeSize, bool, uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(CAIRN_SCRATCH_OF(Round), maxValue, minValue);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t typeSize,
                                        uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  GetFloorTmpBufferFactorSize(typeSize, maxLiveNodeCount, extraBuf);
}

inline void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool, uint32_t typeSize, bool,
                                  uint32_t& maxValue, uint32_t& minValue) {
  const TensorShape& srcShape = base.GetShapeSize() < exponent.GetShapeSize() ? exponent : base;
  cairn::sdk::tell(CAIRN_SCRATCH_OF(Power), maxValue, minValue);
}

inline void GetPowerTmpBufferFactorSize(bool, bool, bool, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuf) {
  maxLiveNodeCount = cairn::sdk::math::scratch_copies(cairn::sdk::math::Function::kPower, typeSize);
  extraBuf = 0;
}

inline void GetCumSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isLastAxis, bool,
                                   uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(
      cairn::sdk::math::running_sum_scratch(cairn::sdk::bytes_in(srcShape, typeSize), typeSize, isLastAxis), maxValue,
      minValue);
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

inline uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  return CAIRN_SCRATCH_OF(Gelu).most;
}
inline uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t typeSize) {
  return CAIRN_SCRATCH_OF(Gelu).least;
}

inline void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                 uint32_t& minValue) {
  cairn::sdk::tell(CAIRN_SCRATCH_OF(Gelu), maxValue, minValue);
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool = false) {
  cairn::sdk::tell(CAIRN_SCRATCH_OF(SwiGLU), maxValue, minValue);
}

inline void GetAscendQuantMaxMinTmpSize(const TensorShape& srcShape, uint32_t, uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn::sdk::math::quantise_scratch(cairn::sdk::bytes_in(srcShape, 1)), maxValue, minValue);
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 1;
  extraBuf = 0;
}

/// The least that it gives is enough for a whole row of scales.
inline void GetAscendDequantMaxMinTmpSize(const TensorShape& srcShape, uint32_t, uint32_t& maxValue,
                                          uint32_t& minValue) {
  maxValue = minValue = cairn::sdk::math::dequantise_scratch(srcShape.GetDim(srcShape.GetDimNum() - 1)).most;
}

inline void GetAscendDequantTmpBufferFactorSize(const TensorShape&, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {
  maxLiveNodeCount = 1;
  extraBuf = 0;
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& srcShape, const TensorShape&, bool, TensorDataType,
                                             TensorDataType outputDataType) {
  return cairn::sdk::math::antiquantise_scratch(srcShape, outputDataType).most;
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& srcShape, const TensorShape&, bool, TensorDataType,
                                             TensorDataType outputDataType) {
  return cairn::sdk::math::antiquantise_scratch(srcShape, outputDataType).least;
}

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& srcShape, const TensorShape&, bool, TensorDataType,
                                            TensorDataType outputDataType, uint32_t& maxValue, uint32_t& minValue) {
  cairn::sdk::tell(cairn::sdk::math::antiquantise_scratch(srcShape, outputDataType), maxValue, minValue);
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape&, const TensorShape&, bool, TensorDataType,
                                                  TensorDataType outputDataType, uint32_t& maxLiveNodeCount,
                                                  uint32_t& extraBuf) {
  maxLiveNodeCount = cairn::sdk::math::antiquantise_copies(outputDataType == ge::DT_BF16);
  extraBuf = 0;
}

}  // namespace AscendC

#undef CAIRN_SCRATCH_OF
#undef CAIRN_TMP_SIZE
#undef CAIRN_FACTOR_SIZE
#undef CAIRN_BOTH_SIZES
