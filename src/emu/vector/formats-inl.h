// Element types as Highway vectors of float. Every value of an 8- or 16-bit type is a float, and a float is wide enough
// that rounding a sum, product, quotient or root of halves twice is the same as rounding it once.

// Highway includes this file once for each target.
#if defined(CAIRN_EMU_VECTOR_FORMATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_EMU_VECTOR_FORMATS_INL_H
#undef CAIRN_EMU_VECTOR_FORMATS_INL_H
#else
#define CAIRN_EMU_VECTOR_FORMATS_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <limits>

#include "emu/vector/loops.h"
#include "tensor/float16-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace narrow = cairn::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

inline constexpr std::size_t kStep = hn::MaxLanes(FloatTag());
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints all_ints(std::uint32_t bits) { return hn::Set(IntTag(), static_cast<std::int32_t>(bits)); }
HWY_INLINE Ints as_ints(Floats value) { return hn::BitCast(IntTag(), value); }
HWY_INLINE Floats as_floats(Ints bits) { return hn::BitCast(FloatTag(), bits); }
HWY_INLINE Floats all_bits(std::uint32_t bits) { return as_floats(all_ints(bits)); }
HWY_INLINE auto has_sign(Floats value) { return hn::RebindMask(FloatTag(), hn::Lt(as_ints(value), all_ints(0))); }

/// Hosts differ in the sign and payload of the NaNs they make, so every computed NaN is stored as this one.
HWY_INLINE Floats the_nan() { return all_bits(0x7FFFFFFF); }
HWY_INLINE Floats settle_nan(Floats value) { return hn::IfThenElse(hn::IsNaN(value), the_nan(), value); }

// Highway's portable targets give 0 for a division by zero, and in some versions only estimate a root.
#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR
template <class Operation>
HWY_INLINE Floats each_lane(Floats a, Floats b, Operation operation) {
  float first[kStep];
  float second[kStep];
  hn::StoreU(a, FloatTag(), first);
  hn::StoreU(b, FloatTag(), second);
  for (std::size_t i = 0; i < kStep; ++i) first[i] = operation(first[i], second[i]);
  return hn::LoadU(FloatTag(), first);
}
HWY_INLINE Floats divide(Floats a, Floats b) {
  return each_lane(a, b, [](float x, float y) { return x / y; });
}
HWY_INLINE Floats square_root(Floats a) {
  return each_lane(a, a, [](float x, float) { return __builtin_sqrtf(x); });
}
#else
HWY_INLINE Floats divide(Floats a, Floats b) { return hn::Div(a, b); }
HWY_INLINE Floats square_root(Floats a) { return hn::Sqrt(a); }
#endif

// A format loads and stores kStep lanes. `rounded` gives the value that a store would keep, and `scalar` decodes
// Lanes::scalar.

struct Float {
  using Stored = float;
  static HWY_INLINE Floats load(const Stored* from) { return hn::LoadU(FloatTag(), from); }
  static HWY_INLINE void store(Floats value, Stored* to) { hn::StoreU(settle_nan(value), FloatTag(), to); }
  static HWY_INLINE Floats rounded(Floats value) { return value; }
  static HWY_INLINE Floats scalar(std::uint32_t bits) { return all_bits(bits); }
};

struct Half {
  using Stored = std::uint16_t;
  static HWY_INLINE Floats load(const Stored* from) {
    Floats value = narrow::load_half(FloatTag(), from);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    // Once clang knows that the lanes were halves, it compares them as halves, one by one.
    asm("" : "+v"(value.raw));
#endif
    return value;
  }
  static HWY_INLINE void store(Floats value, Stored* to) { narrow::store_half(settle_nan(value), FloatTag(), to); }
  static HWY_INLINE Floats rounded(Floats value) {
    Stored halves[kStep];
    narrow::store_half(value, FloatTag(), halves);
    return load(halves);
  }
  static HWY_INLINE Floats scalar(std::uint32_t bits) { return all(float_from_half(bits)); }
};

struct BFloat16 {
  using Stored = std::uint16_t;
  static HWY_INLINE Floats load(const Stored* from) { return narrow::load_bfloat16(FloatTag(), from); }
  static HWY_INLINE void store(Floats value, Stored* to) { narrow::store_bfloat16(value, FloatTag(), to); }
};

/// Stores whole numbers only. They saturate, and NaN becomes 0.
template <class T>
struct Integer {
  using Stored = T;
  static HWY_INLINE Floats load(const Stored* from) {
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<T, IntTag>(), from)));
  }
  static HWY_INLINE void store(Floats value, Stored* to) {
    const Floats number = hn::IfThenZeroElse(hn::IsNaN(value), value);
    const hn::Rebind<T, IntTag> tag;
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(hn::ConvertTo(tag, number), tag, to);
    } else {
      const Floats inside = hn::Clamp(number, all(std::numeric_limits<T>::min()), all(std::numeric_limits<T>::max()));
      hn::StoreU(hn::DemoteTo(tag, hn::ConvertTo(IntTag(), inside)), tag, to);
    }
  }
};

template <class Format>
HWY_INLINE auto* destination(const Lanes& lanes) {
  return reinterpret_cast<typename Format::Stored*>(lanes.dst);
}

template <class Format>
HWY_INLINE auto* source(const Lanes& lanes, int index) {
  return reinterpret_cast<const typename Format::Stored*>(lanes.src[index]);
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
