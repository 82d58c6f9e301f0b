// The scalar unit's helpers: rounding sizes, converting one value, counting bits.
#pragma once

#include "cairn/ascendc/tensor.h"

namespace AscendC {

// A divisor of 0 gives 0. They are templates so as to lose to a host function of the same name and parameters.

template <class = void>
constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
  return divisor == 0 ? 0 : static_cast<int32_t>((int64_t{dividend} + divisor - 1) / divisor);
}
template <class = void>
constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) {
  return divisor == 0 ? 0 : (dividend + divisor - 1) / divisor;
}
template <class = void>
constexpr uint32_t Ceil(uint32_t dividend, uint32_t divisor) {
  return DivCeil(dividend, divisor);
}
template <class = void>
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) {
  return DivCeil(value, unit) * unit;
}

inline float ToFloat(bfloat16_t value) { return static_cast<float>(value); }
inline bfloat16_t ToBfloat16(float value) { return static_cast<bfloat16_t>(value); }
inline float Cast(bfloat16_t value) { return ToFloat(value); }
inline bfloat16_t Cast(float value) { return ToBfloat16(value); }

/// Out of range, an integer saturates; NaN gives 0.
template <class From, class To, RoundMode kMode>
To Cast(From value) {
  static_assert(std::is_same_v<From, float> && cairn::sdk::kIsOneOf<To, half, int32_t>,
                "on this chip, the scalar Cast converts float to half or int32_t");
  if constexpr (std::is_same_v<To, half>) {
    static_assert(kMode == RoundMode::CAST_ODD, "on this chip, the scalar Cast to half takes only CAST_ODD");
    const half nearest = static_cast<half>(value);
    const float back = static_cast<float>(nearest);
    if (back == value || __builtin_isnan(value)) return nearest;
    const int toward_zero = __builtin_bit_cast(uint16_t, nearest) - (__builtin_fabsf(back) > __builtin_fabsf(value));
    return __builtin_bit_cast(half, static_cast<uint16_t>(toward_zero | 1));
  } else {
    static_assert(kMode >= RoundMode::CAST_RINT && kMode <= RoundMode::CAST_ROUND,
                  "on this chip, the scalar Cast to int32_t takes CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    if (__builtin_isnan(value)) return 0;
    if (__builtin_fabsf(value) >= 0x1p31F) return value > 0 ? INT32_MAX : INT32_MIN;
    if (kMode == RoundMode::CAST_FLOOR) return static_cast<To>(__builtin_floorf(value));
    if (kMode == RoundMode::CAST_CEIL) return static_cast<To>(__builtin_ceilf(value));
    return static_cast<To>(kMode == RoundMode::CAST_ROUND ? __builtin_roundf(value) : __builtin_rintf(value));
  }
}

template <class From, class To, RoundMode kMode>
To ScalarCast(From value) {
  return Cast<From, To, kMode>(value);
}

template <int kBit>
int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(kBit == 0 ? ~value : value);
}
template <int kBit>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<kBit>(value);
}

/// The place of the lowest such bit, or -1.
template <int kBit>
int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<long long>(kBit == 0 ? ~value : value)) - 1;
}
template <int kBit>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<kBit>(value);
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <class T>
T ReadGmByPassDCache(__gm__ T* address, cairn::sdk::Site site = cairn::sdk::Site()) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return *static_cast<T*>(cairn::sdk::global_element(tensor.ref(), sizeof(T), std::is_integral_v<T>,
                                                     cairn::sdk::ScalarAccess::kReadAround, site));
}

template <class T>
void WriteGmByPassDCache(__gm__ T* address, T value, cairn::sdk::Site site = cairn::sdk::Site()) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  *static_cast<T*>(cairn::sdk::global_element(tensor.ref(), sizeof(T), std::is_integral_v<T>,
                                              cairn::sdk::ScalarAccess::kWriteAround, site)) = value;
}

}  // namespace AscendC
