// Between the types narrower than 32 bits and their lanes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tile/run/element_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <cstring>

#include "emu/vector/formats-inl.h"
#include "tile/run/loops.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::tile::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace vec = emu::vec::HWY_NAMESPACE;
using vec::kStep;

// The host's conversions make a signalling NaN quiet, so NaNs are moved by hand.
constexpr int kHalfFractionShift = 13;

std::uint32_t widen_half(std::uint16_t half) {
  if ((half & 0x7FFF) <= 0x7C00) return std::bit_cast<std::uint32_t>(float_from_half(half));
  return (half & 0x8000U) << 16 | 0x7F800000 | (half & 0x3FFU) << kHalfFractionShift;
}

std::uint16_t narrow_half(std::uint32_t bits) {
  if ((bits & 0x7FFFFFFF) <= 0x7F800000) return half_from_float(std::bit_cast<float>(bits));
  return (bits >> 16 & 0x8000) | 0x7C00 | (bits >> kHalfFractionShift & 0x3FF);
}

template <class From, class To, class Convert>
HWY_INLINE void convert_each(std::byte* __restrict to, const std::byte* __restrict from, std::size_t count,
                             Convert convert) {
  for (std::size_t i = 0; i < count; ++i) {
    From value;
    std::memcpy(&value, from + i * sizeof value, sizeof value);
    const auto converted = static_cast<To>(convert(value));  // NOLINT(bugprone-signed-char-misuse): it is a number.
    std::memcpy(to + i * sizeof converted, &converted, sizeof converted);
  }
}

void widen_halves(std::byte* to, const std::byte* from, std::size_t count) {
  std::size_t i = 0;
  for (; i + kStep <= count; i += kStep) {
    std::uint16_t halves[kStep];
    std::memcpy(halves, from + 2 * i, sizeof halves);
    const vec::Floats value = vec::Half::load(halves);
    hn::StoreU(value, vec::FloatTag(), reinterpret_cast<float*>(to) + i);
    if (!hn::AllFalse(vec::FloatTag(), hn::IsNaN(value))) [[unlikely]] {
      convert_each<std::uint16_t, std::uint32_t>(to + 4 * i, from + 2 * i, kStep, widen_half);
    }
  }
  convert_each<std::uint16_t, std::uint32_t>(to + 4 * i, from + 2 * i, count - i, widen_half);
}

void narrow_halves(std::byte* to, const std::byte* from, std::size_t count) {
  std::size_t i = 0;
  for (; i + kStep <= count; i += kStep) {
    std::uint16_t halves[kStep];
    const vec::Floats value = vec::Float::load(reinterpret_cast<const float*>(from) + i);
    cairn::HWY_NAMESPACE::store_half(value, vec::FloatTag(), halves);
    std::memcpy(to + 2 * i, halves, sizeof halves);
    if (!hn::AllFalse(vec::FloatTag(), hn::IsNaN(value))) [[unlikely]] {
      convert_each<std::uint32_t, std::uint16_t>(to + 2 * i, from + 4 * i, kStep, narrow_half);
    }
  }
  convert_each<std::uint32_t, std::uint16_t>(to + 2 * i, from + 4 * i, count - i, narrow_half);
}

template <class Narrow>
void wrap_each(std::byte* lanes, std::size_t count) {
  auto* const values = reinterpret_cast<std::int32_t*>(lanes);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<Narrow>(values[i]);  // NOLINT(*-signed-char-misuse)
}

}  // namespace

void widen(std::byte* to, const std::byte* from, std::size_t count, DType type) {
  const auto same = [](auto value) { return value; };
  switch (type) {
    case DType::kBool:
      return convert_each<std::uint8_t, std::int32_t>(to, from, count, [](std::uint8_t byte) { return byte != 0; });
    case DType::kInt8:
      return convert_each<std::int8_t, std::int32_t>(to, from, count, same);
    case DType::kUInt8:
      return convert_each<std::uint8_t, std::int32_t>(to, from, count, same);
    case DType::kInt16:
      return convert_each<std::int16_t, std::int32_t>(to, from, count, same);
    case DType::kUInt16:
      return convert_each<std::uint16_t, std::int32_t>(to, from, count, same);
    case DType::kFloat16:
      return widen_halves(to, from, count);
    case DType::kBFloat16:
      return convert_each<std::uint16_t, std::uint32_t>(to, from, count, [](std::uint32_t bits) { return bits << 16; });
    default:
      std::memcpy(to, from, count * (type == DType::kInt64 || type == DType::kUInt64 ? 8 : 4));
  }
}

void narrow(std::byte* to, const std::byte* from, std::size_t count, DType type) {
  const auto same = [](std::uint32_t value) { return value; };
  switch (type) {
    case DType::kBool:
    case DType::kInt8:
    case DType::kUInt8:
      return convert_each<std::uint32_t, std::uint8_t>(to, from, count, same);
    case DType::kInt16:
    case DType::kUInt16:
      return convert_each<std::uint32_t, std::uint16_t>(to, from, count, same);
    case DType::kFloat16:
      return narrow_halves(to, from, count);
    case DType::kBFloat16:
      return convert_each<std::uint32_t, std::uint16_t>(to, from, count, [](std::uint32_t bits) { return bits >> 16; });
    default:
      widen(to, from, count, type);
  }
}

void settle(std::byte* lanes, std::size_t count, DType type) {
  const vec::FloatTag tag;
  auto* const floats = reinterpret_cast<float*>(lanes);
  switch (type) {
    case DType::kBool:
      for (std::size_t i = 0; i < count; ++i) reinterpret_cast<std::int32_t*>(lanes)[i] &= 1;
      return;
    case DType::kInt8:
      return wrap_each<std::int8_t>(lanes, count);
    case DType::kUInt8:
      return wrap_each<std::uint8_t>(lanes, count);
    case DType::kInt16:
      return wrap_each<std::int16_t>(lanes, count);
    case DType::kUInt16:
      return wrap_each<std::uint16_t>(lanes, count);
    case DType::kFloat16:
      for (std::size_t i = 0; i < count; i += kStep) {
        hn::StoreU(vec::Half::rounded(hn::LoadU(tag, floats + i)), tag, floats + i);
      }
      return;
    case DType::kBFloat16:
      for (std::size_t i = 0; i < count; i += kStep) {
        hn::StoreU(cairn::HWY_NAMESPACE::round_to_bfloat16(tag, hn::LoadU(tag, floats + i)), tag, floats + i);
      }
      return;
    default:
      return;
  }
}

}  // namespace cairn::tile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::tile {

HWY_EXPORT(widen);
HWY_EXPORT(narrow);
HWY_EXPORT(settle);

void widen_elements(std::byte* lanes, const std::byte* elements, std::size_t count, DType type) {
  HWY_DYNAMIC_DISPATCH(widen)(lanes, elements, count, type);
}

void narrow_lanes(std::byte* elements, const std::byte* lanes, std::size_t count, DType type) {
  HWY_DYNAMIC_DISPATCH(narrow)(elements, lanes, count, type);
}

float round_float(float value, DType type) {
  if (type == DType::kFloat32) return value;
  std::array<float, kChunkLanes> lanes{value};
  HWY_DYNAMIC_DISPATCH(settle)(reinterpret_cast<std::byte*>(lanes.data()), 1, type);
  return lanes[0];
}

float step_float(float value, int steps, DType type) {
  std::uint16_t bits = 0;
  narrow_lanes(reinterpret_cast<std::byte*>(&bits), reinterpret_cast<const std::byte*>(&value), 1, type);
  bits += steps;
  widen_elements(reinterpret_cast<std::byte*>(&value), reinterpret_cast<const std::byte*>(&bits), 1, type);
  return value;
}

void settle_lanes(std::byte* lanes, std::size_t count, const Type& type) {
  if (!type.is_pointer) HWY_DYNAMIC_DISPATCH(settle)(lanes, count, type.element);
}

}  // namespace cairn::tile
#endif
