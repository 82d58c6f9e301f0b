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

}  // namespace cairn::sdk::vec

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

/// The factor of each later Cast from int32_t to half.
inline void SetDeqScale(half scale, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_cast_scale(cairn_vec::bits_of(scale), site);
}

}  // namespace AscendC
