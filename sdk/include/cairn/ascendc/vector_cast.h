// Conversions between element types.
#pragma once

#include "cairn/ascendc/vector_params.h"

namespace cairn::sdk::vec {

template <class T, class U>
void cast(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, AscendC::RoundMode mode,
          const Extent& extent, const AscendC::UnaryRepeatParams& params, Site site) {
  static_assert(cast_roundings(element_of<T>(), element_of<U>()) != 0,
                "on the 910B, Cast takes only: int4b_t, int8_t or uint8_t to half; int16_t to half or float; "
                "half to int4b_t, int8_t, uint8_t, int16_t, int32_t or float; bfloat16_t to int32_t or float; "
                "int32_t to int16_t, half, float or int64_t; "
                "float to int16_t, half, bfloat16_t, int32_t, float or int64_t; int64_t to int32_t or float");
  compute(unary("Cast", Op::kCast, extent, dst, src, params, 0, static_cast<uint8_t>(mode)), site);
}

template <bool kHasTable, bool kFillsHighHalves, class T, class U>
void dequantise(const char* name, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                const Extent& extent, const AscendC::UnaryRepeatParams& params, Site site) {
  static_assert(kIsOneOf<AscendC::PrimT<T>(AscendC::PrimT<U>), _Float16(int32_t), int8_t(int16_t), uint8_t(int16_t)>,
                "on the 910B, CastDequant takes only int32_t to half, and int16_t to int8_t or uint8_t");
  const Call call = unary(name, Op::kCast, extent, dst, src, params);
  if constexpr (sizeof(AscendC::PrimT<T>) == 1) {
    quantise_words(call, kHasTable, kFillsHighHalves, site);
  } else {
    compute(call, site);
  }
}

}  // namespace cairn::sdk::vec

#define CAIRN_CAST_DEQUANT(name)                                                                                 \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count,                                \
            cairn::sdk::Site site = cairn::sdk::Site()) {                                                        \
    cairn_vec::dequantise<isVecDeq, halfBlock>(#name, dst, src, cairn_vec::first(count), {}, site);              \
  }                                                                                                              \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                \
  void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, cairn_vec::Mask mask, int64_t repeatTime,      \
            const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {                       \
    cairn_vec::dequantise<isVecDeq, halfBlock>(#name, dst, src, mask.over(repeatTime, isSetMask), params, site); \
  }

namespace AscendC {

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count,
          cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::cast(dst, src, roundMode, cairn_vec::first(count), {}, site);
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, cairn_vec::Mask mask,
          int64_t repeatTime, const UnaryRepeatParams& params, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::cast(dst, src, roundMode, mask.over(repeatTime, isSetMask), params, site);
}

CAIRN_CAST_DEQUANT(CastDequant)
CAIRN_CAST_DEQUANT(CastDeq)

inline constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signs) {
    __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
    __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
    __builtin_memcpy(vdeqSignMode, signs, sizeof vdeqSignMode);
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(float scale, int16_t offset, bool signMode, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_cast_scale(cairn_vec::quantisation(scale, offset, signMode), site);
}

template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& info, cairn::sdk::Site site = cairn::sdk::Site()) {
  CAIRN_TAKES(SetDeqScale, T, uint64_t);
  for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i)
    vdeq.SetValue(i, cairn_vec::quantisation(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]), site);
  cairn_vec::set_cast_scale(vdeq.ref().address / ONE_BLK_SIZE, site);
}

/// The factor of each later conversion from int32_t to half.
inline void SetDeqScale(half scale, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_cast_scale(cairn_vec::bits_of(scale), site);
}

}  // namespace AscendC

#undef CAIRN_CAST_DEQUANT
