// The conversions of float16.h on Highway vectors. `d` is a tag of float lanes.
// Highway's own demotions truncate on some targets and versions, so only its hardware ones are used.

// Highway includes this file once for each target.
#if defined(CAIRN_TENSOR_FLOAT16_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_TENSOR_FLOAT16_INL_H
#undef CAIRN_TENSOR_FLOAT16_INL_H
#else
#define CAIRN_TENSOR_FLOAT16_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "tensor/float16.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> load_half(D d, const std::uint16_t* from) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  return hn::PromoteTo(d, hn::LoadU(hn::Rebind<hwy::float16_t, D>(), reinterpret_cast<const hwy::float16_t*>(from)));
#else
  float lanes[hn::MaxLanes(D())];
  for (std::size_t i = 0; i < hn::Lanes(d); ++i) lanes[i] = float_from_half(from[i]);
  return hn::LoadU(d, lanes);
#endif
}

template <class D>
HWY_INLINE void store_half(hn::Vec<D> value, [[maybe_unused]] D d, std::uint16_t* to) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const hn::Rebind<hwy::float16_t, D> halves;
  hn::StoreU(hn::DemoteTo(halves, value), halves, reinterpret_cast<hwy::float16_t*>(to));
#else
  float lanes[hn::MaxLanes(D())];
  hn::StoreU(value, d, lanes);
  for (std::size_t i = 0; i < hn::Lanes(d); ++i) to[i] = half_from_float(lanes[i]);
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> load_bfloat16(D d, const std::uint16_t* from) {
  const hn::RebindToUnsigned<D> words;
  return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(words, hn::LoadU(hn::Rebind<std::uint16_t, D>(), from))));
}

/// The nearest bfloat16 values, still as floats.
template <class D>
HWY_INLINE hn::Vec<D> round_to_bfloat16(D d, hn::Vec<D> value) {
  const hn::RebindToUnsigned<D> words;
  const auto bits = hn::BitCast(words, value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
  const auto rounded = hn::And(hn::Add(hn::Add(bits, hn::Set(words, 0x7FFF)), odd), hn::Set(words, 0xFFFF0000));
  const auto nan = hn::Set(words, std::uint32_t{kBFloat16Nan} << 16);
  return hn::IfThenElse(hn::IsNaN(value), hn::BitCast(d, nan), hn::BitCast(d, rounded));
}

template <class D>
HWY_INLINE void store_bfloat16(hn::Vec<D> value, D d, std::uint16_t* to) {
  const hn::Rebind<std::uint16_t, D> narrow;
  const auto high_halves = hn::ShiftRight<16>(hn::BitCast(hn::RebindToUnsigned<D>(), round_to_bfloat16(d, value)));
  hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(hn::RebindToSigned<D>(), high_halves)), narrow, to);
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
