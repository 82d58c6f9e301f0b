#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/cube/quantize.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <bit>

#include "emu/cube/quantize.h"
#include "emu/vector/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::cube::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = vec::HWY_NAMESPACE;
using simd::Floats;
using simd::Ints;

HWY_INLINE Ints load_ints(const std::int32_t* from) { return hn::LoadU(simd::IntTag(), from); }
HWY_INLINE Ints all_of(std::int32_t value) { return hn::Set(simd::IntTag(), value); }

HWY_INLINE Ints shifted(Ints sums, const std::int32_t* shifts) {
  return hn::Clamp(hn::Shr(sums, load_ints(shifts)), all_of(INT16_MIN), all_of(INT16_MAX));
}

HWY_INLINE Floats as_number(Ints sums, const Scales& scales, std::size_t column) {
  const auto is_plain = hn::Eq(load_ints(scales.is_shifted + column), all_of(0));
  return hn::ConvertTo(simd::FloatTag(), hn::IfThenElse(is_plain, sums, shifted(sums, scales.shifts + column)));
}

/// The scaled value saturates to nine bits before the offset is added.
HWY_INLINE void store_bytes(Floats scaled, Ints offsets, Ints lowest, std::uint8_t* to) {
  const Floats inside = hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(scaled), scaled), simd::all(-256), simd::all(255));
  const Ints moved = hn::Add(hn::ConvertTo(simd::IntTag(), hn::Round(inside)), offsets);
  const Ints bits = hn::And(hn::Clamp(moved, lowest, hn::Add(lowest, all_of(255))), all_of(255));
  const hn::Rebind<std::uint8_t, simd::IntTag> bytes;
  hn::StoreU(hn::DemoteTo(bytes, bits), bytes, to);
}

template <Conversion kConversion>
void convert_as(bool has_relu, const Scales& scales, std::byte* to, const std::byte* from, std::size_t rows) {
  using enum Conversion;
  constexpr bool kFromIntegers = kConversion == kInt32 || kConversion == kInt32ToHalf || kConversion >= kInt32ToByte;
  for (std::size_t at = 0; at < rows * kFractalRows; at += simd::kStep) {
    Ints sums = load_ints(reinterpret_cast<const std::int32_t*>(from) + at);
    if (has_relu) sums = kFromIntegers ? hn::Max(sums, all_of(0)) : simd::as_ints(simd::relu(simd::as_floats(sums)));
    auto* const halves = reinterpret_cast<std::uint16_t*>(to);
    if constexpr (kConversion == kInt32) {
      hn::StoreU(sums, simd::IntTag(), reinterpret_cast<std::int32_t*>(to) + at);
    } else if constexpr (kConversion == kFloat) {
      simd::Float::store(simd::as_floats(sums), reinterpret_cast<float*>(to) + at);
    } else if constexpr (kConversion == kFloatToHalf) {
      simd::Half::store(simd::as_floats(sums), halves + at);
    } else if constexpr (kConversion == kFloatToBFloat16) {
      simd::BFloat16::store(simd::as_floats(sums), halves + at);
    } else if constexpr (kConversion == kInt32ToInt16) {
      const hn::Rebind<std::int16_t, simd::IntTag> narrow;
      hn::StoreU(hn::DemoteTo(narrow, shifted(sums, scales.shifts + at % kFractalRows)), narrow,
                 reinterpret_cast<std::int16_t*>(to) + at);
    } else {
      const std::size_t column = at % kFractalRows;
      const Floats values = kFromIntegers ? as_number(sums, scales, column) : simd::as_floats(sums);
      const Floats scaled = hn::Mul(values, simd::Float::load(scales.factors + column));
      if constexpr (kConversion == kInt32ToHalf) {
        simd::Half::store(simd::minimum(simd::maximum(scaled, simd::all(-kLargestHalf)), simd::all(kLargestHalf)),
                          halves + at);
      } else {
        store_bytes(scaled, load_ints(scales.offsets + column), load_ints(scales.lowest + column),
                    reinterpret_cast<std::uint8_t*>(to) + at);
      }
    }
  }
}

}  // namespace

void saturate_on_target(std::byte* to, const std::byte* from, std::size_t count, float largest) {
  for (std::size_t at = 0; at < count; at += simd::kStep) {
    const Floats values = simd::Float::load(reinterpret_cast<const float*>(from) + at);
    simd::Float::store(
        hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(values), values), simd::all(-largest), simd::all(largest)),
        reinterpret_cast<float*>(to) + at);
  }
}

void convert_on_target(Conversion conversion, bool has_relu, const Scales& scales, std::byte* to, const std::byte* from,
                       std::size_t rows) {
  using enum Conversion;
  constexpr decltype(&convert_as<kFloat>) kLoops[] = {
      convert_as<kFloat>,       convert_as<kInt32>,       convert_as<kFloatToHalf>, convert_as<kFloatToBFloat16>,
      convert_as<kInt32ToHalf>, convert_as<kFloatToByte>, convert_as<kInt32ToByte>, convert_as<kInt32ToInt16>};
  kLoops[static_cast<std::size_t>(conversion)](has_relu, scales, to, from, rows);
}

}  // namespace cairn::emu::cube::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::cube {

HWY_EXPORT(convert_on_target);
HWY_EXPORT(saturate_on_target);

/// From the low bits: a float of which 10 bits of fraction count; 4 bits of shift, less one, and 1 to turn it on;
/// 9 of signed offset; and 1 for a signed result.
void Scales::set(std::size_t column, std::uint64_t parameter) {
  factors[column] = std::bit_cast<float>(static_cast<std::uint32_t>(parameter & 0xFFFFE000));
  shifts[column] = static_cast<std::int32_t>(parameter >> 32 & 15) + 1;
  is_shifted[column] = static_cast<std::int32_t>(parameter >> 36 & 1);
  offsets[column] = static_cast<std::int32_t>((parameter >> 37 & 0x1FF) ^ 0x100) - 0x100;
  lowest[column] = (parameter >> 46 & 1) != 0 ? INT8_MIN : 0;
}

void saturate(std::byte* to, const std::byte* from, std::size_t count, float largest) {
  HWY_DYNAMIC_DISPATCH(saturate_on_target)(to, from, count, largest);
}

void convert(Conversion conversion, bool has_relu, const Scales& scales, std::byte* to, const std::byte* from,
             std::size_t rows) {
  HWY_DYNAMIC_DISPATCH(convert_on_target)(conversion, has_relu, scales, to, from, rows);
}

}  // namespace cairn::emu::cube
#endif
