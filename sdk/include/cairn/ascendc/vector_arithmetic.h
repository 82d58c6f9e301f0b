// Element-wise arithmetic and logic. Each instruction has a count form and a form with a mask and repeats.
#pragma once

#include "cairn/ascendc/vector_params.h"

// The instructions differ only in name, operation and types, and must be function templates: hence these macros.

#define CAIRN_UNARY(name, ...)                                                                                        \
  template <class T>                                                                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,                                      \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                             \
    CAIRN_TAKES(name, T, __VA_ARGS__);                                                                                \
    cairn_vec::compute(cairn_vec::unary(#name, cairn_vec::Op::k##name, cairn_vec::first(count), dst, src, {}), site); \
  }                                                                                                                   \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cairn_vec::Mask mask, int64_t repeatTime,           \
            const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {                            \
    CAIRN_TAKES(name, T, __VA_ARGS__);                                                                                \
    cairn_vec::compute(                                                                                               \
        cairn_vec::unary(#name, cairn_vec::Op::k##name, mask.over(repeatTime, isSetMask), dst, src, params), site);   \
  }

#define CAIRN_BINARY(name, op, ...)                                                                                    \
  template <class T>                                                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,          \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                              \
    if constexpr (!cairn_vec::takes_words_as_pairs<T>(cairn_vec::Op::op)) CAIRN_TAKES(name, T, __VA_ARGS__);           \
    cairn_vec::compute(cairn_vec::binary(#name, cairn_vec::Op::op, cairn_vec::first(count), dst, src0, src1, {}),      \
                       site);                                                                                          \
  }                                                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, cairn_vec::Mask mask,   \
            int64_t repeatTime, const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {        \
    CAIRN_TAKES(name, T, __VA_ARGS__);                                                                                 \
    cairn_vec::compute(                                                                                                \
        cairn_vec::binary(#name, cairn_vec::Op::op, mask.over(repeatTime, isSetMask), dst, src0, src1, params), site); \
  }

// The overloads with a second type U serve tensors of TensorTrait<U>.
#define CAIRN_WITH_SCALAR(name, ...)                                                                                  \
  template <class T, class U, bool isSetMask = true, cairn_vec::IfScalarOf<T, U> = true>                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalar, int32_t count,                     \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                             \
    CAIRN_TAKES(name, T, __VA_ARGS__);                                                                                \
    cairn_vec::compute(cairn_vec::unary(#name, cairn_vec::Op::k##name, cairn_vec::first(count, isSetMask), dst, src,  \
                                        {}, cairn_vec::bits_of(scalar)),                                              \
                       site);                                                                                         \
  }                                                                                                                   \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int32_t count,                     \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                             \
    name<T, T, isSetMask>(dst, src, scalar, count, site);                                                             \
  }                                                                                                                   \
  template <class T, class U, bool isSetMask = true, cairn_vec::IfScalarOf<T, U> = true>                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalar, cairn_vec::Mask mask,              \
            int64_t repeatTime, const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {        \
    CAIRN_TAKES(name, T, __VA_ARGS__);                                                                                \
    const cairn_vec::Extent extent = mask.over(repeatTime, isSetMask);                                                \
    cairn_vec::compute(                                                                                               \
        cairn_vec::unary(#name, cairn_vec::Op::k##name, extent, dst, src, params, cairn_vec::bits_of(scalar)), site); \
  }                                                                                                                   \
  template <class T, bool isSetMask = true>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, cairn_vec::Mask mask,              \
            int64_t repeatTime, const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {        \
    name<T, T, isSetMask>(dst, src, scalar, mask, repeatTime, params, site);                                          \
  }

#define CAIRN_BINARY_OF_TWO_TYPES(name, op, allowed, pairs)                                                            \
  template <class T, class U>                                                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, int32_t count,          \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                              \
    static_assert(cairn_vec::allowed<PrimT<T>, PrimT<U>>, "on the 910B, " #name " takes only " pairs);                 \
    cairn_vec::compute(cairn_vec::binary(#name, cairn_vec::Op::op, cairn_vec::first(count), dst, src0, src1, {}),      \
                       site);                                                                                          \
  }                                                                                                                    \
  template <class T, class U, bool isSetMask = true>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, cairn_vec::Mask mask,   \
            int64_t repeatTime, const BinaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {        \
    static_assert(cairn_vec::allowed<PrimT<T>, PrimT<U>>, "on the 910B, " #name " takes only " pairs);                 \
    cairn_vec::compute(                                                                                                \
        cairn_vec::binary(#name, cairn_vec::Op::op, mask.over(repeatTime, isSetMask), dst, src0, src1, params), site); \
  }

namespace cairn::sdk::vec {

template <class T, class U>
using IfScalarOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<T>, U>, bool>;

/// The count forms of And and Or accept 32-bit integers, yet count 16-bit lanes.
template <class T>
constexpr bool takes_words_as_pairs(Op op) {
  return (op == Op::kAnd || op == Op::kOr) && kIsOneOf<AscendC::PrimT<T>, int32_t, uint32_t>;
}

template <class Dst, class Src>
inline constexpr bool kAccumulates = kIsOneOf<Dst(Src), half(half), float(float), float(half)>;
template <class Dst, class Src>
inline constexpr bool kMulCasts = kIsOneOf<Dst(Src), int8_t(half), uint8_t(half)>;
template <class Dst, class Src>
inline constexpr bool kReluCasts = kIsOneOf<Dst(Src), int8_t(half), int8_t(int16_t), half(float)>;
template <class Dst, class Src>
inline constexpr bool kDequantises = kIsOneOf<Dst(Src), half(int32_t)>;

}  // namespace cairn::sdk::vec

namespace AscendC {

CAIRN_UNARY(Exp, half, float)
CAIRN_UNARY(Ln, half, float)
CAIRN_UNARY(Abs, half, float)
CAIRN_UNARY(Sqrt, half, float)
CAIRN_UNARY(Rsqrt, half, float)
CAIRN_UNARY(Reciprocal, half, float)
CAIRN_UNARY(Relu, half, int32_t, float)
CAIRN_UNARY(Not, int16_t, uint16_t)

CAIRN_BINARY(Add, kAdd, int16_t, half, int32_t, float)
CAIRN_BINARY(Sub, kSub, int16_t, half, int32_t, float)
CAIRN_BINARY(Mul, kMul, int16_t, half, int32_t, float)
CAIRN_BINARY(Div, kDiv, half, float)
CAIRN_BINARY(Max, kMax, int16_t, half, int32_t, float)
CAIRN_BINARY(Min, kMin, int16_t, half, int32_t, float)
CAIRN_BINARY(And, kAnd, int16_t, uint16_t)
CAIRN_BINARY(Or, kOr, int16_t, uint16_t)
CAIRN_BINARY(AddRelu, kAddRelu, int16_t, half, float)
CAIRN_BINARY(SubRelu, kSubRelu, int16_t, half, float)
CAIRN_BINARY(FusedMulAdd, kFusedMulAdd, half, float)
CAIRN_BINARY(MulAddRelu, kMulAddRelu, half, float)
CAIRN_BINARY(FusedMulAddRelu, kMulAddRelu, half, float)

CAIRN_WITH_SCALAR(Adds, int16_t, half, int32_t, float)
CAIRN_WITH_SCALAR(Muls, int16_t, half, int32_t, float)
CAIRN_WITH_SCALAR(Maxs, int16_t, half, int32_t, float)
CAIRN_WITH_SCALAR(Mins, int16_t, half, int32_t, float)
CAIRN_WITH_SCALAR(LeakyRelu, half, float)
CAIRN_WITH_SCALAR(ShiftLeft, int16_t, uint16_t, int32_t, uint32_t)
CAIRN_WITH_SCALAR(ShiftRight, int16_t, uint16_t, int32_t, uint32_t)

CAIRN_BINARY_OF_TWO_TYPES(MulAddDst, kMulAddDst, kAccumulates, "half to half, half to float, float to float")
CAIRN_BINARY_OF_TWO_TYPES(MulCast, kMul, kMulCasts, "half to int8_t, half to uint8_t")
CAIRN_BINARY_OF_TWO_TYPES(AddReluCast, kAddRelu, kReluCasts, "half to int8_t, int16_t to int8_t, float to half")
CAIRN_BINARY_OF_TWO_TYPES(SubReluCast, kSubRelu, kReluCasts, "half to int8_t, int16_t to int8_t, float to half")
CAIRN_BINARY_OF_TWO_TYPES(AddDeqRelu, kAddDeqRelu, kDequantises, "int32_t to half")

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                cairn_vec::Mask mask, int64_t repeatTime, const BinaryRepeatParams& params,
                cairn::sdk::Site site = cairn::sdk::Site()) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params, site);
}

template <class T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, cairn_vec::Mask mask,
                           int64_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset, int64_t vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(BilinearInterpolation, T, half);
  cairn_vec::interpolate({cairn_vec::operand(dst, dstBlkStride), src0.ref(), src0Offset.ref(), src1.ref(),
                          sharedTmpBuffer.ref(), mask.over(hRepeat), vRepeat, vROffset, repeatMode},
                         site);
}

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalar, cairn_vec::Mask mask,
                int64_t repeatTime, const UnaryRepeatParams& params, bool roundEn,
                cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(ShiftRight, T, int16_t, uint16_t, int32_t, uint32_t);
  const cairn_vec::Op op = roundEn ? cairn_vec::Op::kShiftRightRounded : cairn_vec::Op::kShiftRight;
  cairn_vec::compute(cairn_vec::unary("ShiftRight", op, mask.over(repeatTime, isSetMask), dst, src, params,
                                      cairn_vec::bits_of(scalar)),
                     site);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, cairn_vec::Mask mask,
          int64_t repeatTime, const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(cairn_vec::kAccumulates<PrimT<T>, U>,
                "on the 910B, Axpy takes only half to half, half to float, float to float");
  cairn_vec::compute(cairn_vec::unary("Axpy", cairn_vec::Op::kAxpy, mask.over(repeatTime, isSetMask), dst, src, params,
                                      cairn_vec::bits_of(scalar)),
                     site);
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, int32_t count,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(cairn_vec::kAccumulates<PrimT<T>, U>,
                "on the 910B, Axpy takes only half to half, half to float, float to float");
  cairn_vec::compute(
      cairn_vec::unary("Axpy", cairn_vec::Op::kAxpy, cairn_vec::first(count), dst, src, {}, cairn_vec::bits_of(scalar)),
      site);
}

}  // namespace AscendC

#undef CAIRN_UNARY
#undef CAIRN_BINARY
#undef CAIRN_WITH_SCALAR
#undef CAIRN_BINARY_OF_TWO_TYPES
