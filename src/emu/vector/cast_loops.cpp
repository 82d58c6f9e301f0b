// Cast: every pair of types, in every rounding mode.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/vector/cast_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "emu/vector/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {
namespace {

using Int8 = Integer<std::int8_t>;
using UInt8 = Integer<std::uint8_t>;
using Int16 = Integer<std::int16_t>;
using Int32 = Integer<std::int32_t>;

HWY_INLINE bool is_nearest_even(Rounding mode) { return mode <= Rounding::kRint; }

HWY_INLINE Floats round_to_whole(Floats x, Rounding mode) {
  if (is_nearest_even(mode)) return hn::Round(x);
  if (mode == Rounding::kFloor) return hn::Floor(x);
  if (mode == Rounding::kCeil) return hn::Ceil(x);
  const Floats inward = hn::Trunc(x);
  if (mode == Rounding::kTrunc) return inward;
  const Floats outward = hn::Add(inward, hn::CopySignToAbs(all(1), x));
  const Floats lost = hn::Abs(hn::Sub(x, inward));
  if (mode == Rounding::kRound) return hn::IfThenElse(hn::Ge(lost, all(0.5F)), outward, inward);
  const Floats halved = hn::Mul(inward, all(0.5F));
  return hn::IfThenElse(hn::And(hn::Gt(lost, all(0)), hn::Eq(halved, hn::Trunc(halved))), outward, inward);
}

/// A value that Half::store keeps as it is, or turns into the right infinity.
HWY_INLINE Floats round_to_half(Floats x, Rounding mode) {
  // The distance between the halves around x.
  const Floats spacing = hn::Mul(hn::Clamp(hn::And(x, all(kInfinity)), all(0x1p-14F), all(0x1p15F)), all(0x1p-10F));
  const Floats inside = hn::Clamp(x, all(-65536), all(65536));
  const Floats rounded = hn::CopySign(hn::Mul(round_to_whole(divide(inside, spacing), mode), spacing), x);
  // A finite value overflows only in a direction that the mode rounds in.
  const float lowest = mode == Rounding::kRound || mode == Rounding::kFloor ? -kInfinity : -65504;
  const float highest = mode == Rounding::kRound || mode == Rounding::kCeil ? kInfinity : 65504;
  return hn::IfThenElse(hn::Lt(hn::Abs(x), all(kInfinity)), hn::Clamp(rounded, all(lowest), all(highest)), x);
}

HWY_INLINE Floats round_to_bfloat16(Floats x, Rounding mode) {
  const Floats if_negative = all_bits(mode == Rounding::kRound ? 0x8000 : mode == Rounding::kFloor ? 0xFFFF : 0);
  const Floats if_positive = all_bits(mode == Rounding::kRound ? 0x8000 : mode == Rounding::kCeil ? 0xFFFF : 0);
  const Ints carried = hn::Add(as_ints(x), as_ints(hn::IfThenElse(has_sign(x), if_negative, if_positive)));
  return hn::IfThenElse(hn::IsNaN(x), x, hn::AndNot(all_bits(0xFFFF), as_floats(carried)));
}

/// For pairs whose source is exact as a float.
template <class Dst, class Src>
void through_float(const Lanes& lanes) {
  auto* const dst = destination<Dst>(lanes);
  const auto* const src = source<Src>(lanes, 0);
  const auto mode = static_cast<Rounding>(lanes.mode);
  for (std::size_t i = 0, count = lanes.count; i < count; i += kStep) {
    Floats value = Src::load(src + i);
    if constexpr (std::is_same_v<Dst, Half>) {
      if (!is_nearest_even(mode)) value = round_to_half(value, mode);
    } else if constexpr (std::is_same_v<Dst, BFloat16>) {
      if (!is_nearest_even(mode)) value = round_to_bfloat16(value, mode);
    } else if constexpr (std::is_same_v<Dst, Src>) {
      value = hn::Add(round_to_whole(value, mode), all(0));  // On the chip -0 comes out as +0.
    } else if constexpr (!std::is_same_v<Dst, Float>) {
      value = round_to_whole(value, mode);
    }
    Dst::store(value, dst + i);
  }
}

template <class T>
HWY_INLINE T read(const Lanes& lanes, std::size_t index) {
  T value;
  std::memcpy(&value, lanes.src[0] + index * sizeof(T), sizeof(T));
  return value;
}

/// Through memcpy, as in `read`: the destination may lie over a source of another type.
template <class T>
HWY_INLINE void write(const Lanes& lanes, std::size_t index, T value) {
  std::memcpy(lanes.dst + index * sizeof(T), &value, sizeof(T));
}

float float_from_integer(std::int64_t value, Rounding mode) {
  if (is_nearest_even(mode)) return static_cast<float>(value);
  const bool negative = value < 0;
  const std::uint64_t magnitude = negative ? -static_cast<std::uint64_t>(value) : value;
  const std::uint64_t spacing = std::uint64_t{1} << std::bit_width(magnitude >> 24);
  std::uint64_t carry = mode == Rounding::kRound ? spacing / 2 : 0;
  if (mode == (negative ? Rounding::kFloor : Rounding::kCeil)) carry = spacing - 1;
  const auto rounded = static_cast<float>((magnitude + carry) & -spacing);
  return negative ? -rounded : rounded;
}

HWY_INLINE Ints load_int32(const Lanes& lanes, std::size_t index) {
  return hn::LoadU(IntTag(), source<Int32>(lanes, 0) + index);
}

void float_from_int32(const Lanes& lanes) {
  const auto mode = static_cast<Rounding>(lanes.mode);
  for (std::size_t i = 0; i < lanes.count; i += kStep) {
    const Floats nearest = hn::ConvertTo(FloatTag(), load_int32(lanes, i));
    if (is_nearest_even(mode) || hn::AllTrue(FloatTag(), hn::Lt(hn::Abs(nearest), all(0x1p24F)))) {
      hn::StoreU(nearest, FloatTag(), destination<Float>(lanes) + i);
    } else {
      for (std::size_t j = i; j < i + kStep; ++j)
        write(lanes, j, float_from_integer(read<std::int32_t>(lanes, j), mode));
    }
  }
}

void half_from_int32(const Lanes& lanes) {
  const Floats scale = Half::scalar(lanes.scalar);
  for (std::size_t i = 0; i < lanes.count; i += kStep) {
    Half::store(hn::Mul(hn::ConvertTo(FloatTag(), load_int32(lanes, i)), scale), destination<Half>(lanes) + i);
  }
}

void int16_from_int32(const Lanes& lanes) {
  const hn::Rebind<std::int16_t, IntTag> tag;
  for (std::size_t i = 0; i < lanes.count; i += kStep) {
    hn::StoreU(hn::DemoteTo(tag, load_int32(lanes, i)), tag, destination<Int16>(lanes) + i);
  }
}

void int64_from_int32(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; ++i) write<std::int64_t>(lanes, i, read<std::int32_t>(lanes, i));
}

void int32_from_int64(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; ++i) {
    write<std::int32_t>(lanes, i, std::clamp<std::int64_t>(read<std::int64_t>(lanes, i), INT32_MIN, INT32_MAX));
  }
}

void float_from_int64(const Lanes& lanes) {
  const auto mode = static_cast<Rounding>(lanes.mode);
  for (std::size_t i = 0; i < lanes.count; ++i) write(lanes, i, float_from_integer(read<std::int64_t>(lanes, i), mode));
}

void int64_from_float(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; i += kStep) {
    float whole[kStep];
    Float::store(round_to_whole(Float::load(source<Float>(lanes, 0) + i), static_cast<Rounding>(lanes.mode)), whole);
    for (std::size_t j = 0; j < kStep; ++j) {
      const float x = std::isnan(whole[j]) ? 0 : std::max(whole[j], -0x1p63F);
      write<std::int64_t>(lanes, i + j, x >= 0x1p63F ? INT64_MAX : static_cast<std::int64_t>(x));
    }
  }
}

// Two int4 lanes share a byte, the first in its low bits. They go by way of int8.

void int4_from_half(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; i += kChunkLanes) {
    std::int8_t wide[kChunkLanes];
    through_float<Int8, Half>({reinterpret_cast<std::byte*>(wide), {lanes.src[0] + 2 * i}, kChunkLanes, 0, lanes.mode});
    for (std::size_t j = 0; j < kChunkLanes; j += 2) {
      const int low = std::clamp<int>(wide[j], -8, 7) & 15, high = std::clamp<int>(wide[j + 1], -8, 7) & 15;
      write<std::uint8_t>(lanes, (i + j) / 2, low | high << 4);
    }
  }
}

void half_from_int4(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; i += kChunkLanes) {
    std::int8_t wide[kChunkLanes];
    for (std::size_t j = 0; j < kChunkLanes; ++j) {
      wide[j] = (((read<std::uint8_t>(lanes, (i + j) / 2) >> (j % 2 * 4)) & 15) ^ 8) - 8;
    }
    through_float<Half, Int8>({lanes.dst + 2 * i, {reinterpret_cast<const std::byte*>(wide)}, kChunkLanes});
  }
}

constexpr unsigned pair(Element dst, Element src) {
  return static_cast<unsigned>(dst) << 4 | static_cast<unsigned>(src);
}

}  // namespace

Loop cast_loop(Element dst, Element src) {
  using enum Element;
  // clang-format off
  switch (pair(dst, src)) {
    case pair(kHalf, kInt4):      return half_from_int4;
    case pair(kHalf, kInt8):      return through_float<Half, Int8>;
    case pair(kHalf, kUInt8):     return through_float<Half, UInt8>;
    case pair(kHalf, kInt16):     return through_float<Half, Int16>;
    case pair(kFloat, kInt16):    return through_float<Float, Int16>;
    case pair(kInt4, kHalf):      return int4_from_half;
    case pair(kInt8, kHalf):      return through_float<Int8, Half>;
    case pair(kUInt8, kHalf):     return through_float<UInt8, Half>;
    case pair(kInt16, kHalf):     return through_float<Int16, Half>;
    case pair(kInt32, kHalf):     return through_float<Int32, Half>;
    case pair(kFloat, kHalf):     return through_float<Float, Half>;
    case pair(kInt32, kBFloat16): return through_float<Int32, BFloat16>;
    case pair(kFloat, kBFloat16): return through_float<Float, BFloat16>;
    case pair(kInt16, kInt32):    return int16_from_int32;
    case pair(kHalf, kInt32):     return half_from_int32;
    case pair(kFloat, kInt32):    return float_from_int32;
    case pair(kInt64, kInt32):    return int64_from_int32;
    case pair(kInt16, kFloat):    return through_float<Int16, Float>;
    case pair(kHalf, kFloat):     return through_float<Half, Float>;
    case pair(kBFloat16, kFloat): return through_float<BFloat16, Float>;
    case pair(kInt32, kFloat):    return through_float<Int32, Float>;
    case pair(kFloat, kFloat):    return through_float<Float, Float>;
    case pair(kInt64, kFloat):    return int64_from_float;
    case pair(kInt32, kInt64):    return int32_from_int64;
    case pair(kFloat, kInt64):    return float_from_int64;
    default:                      return nullptr;
  }
  // clang-format on
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::vec {

HWY_EXPORT(cast_loop);

Loop find_cast_loop(Element dst, Element src) { return HWY_DYNAMIC_DISPATCH(cast_loop)(dst, src); }

}  // namespace cairn::emu::vec
#endif
