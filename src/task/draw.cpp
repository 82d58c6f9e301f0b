#include "task/draw.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "task/draw.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "tensor/float16-inl.h"

static_assert(std::endian::native == std::endian::little, "pairs of words are loaded as one 64-bit lane");

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE::drawing {

using task::Draw;

/// Elements made at a time. The functions below may read and write up to the next multiple of kMostLanes.
constexpr std::size_t kBlock = 2048;
constexpr std::size_t kMostLanes = 16;

using Doubles = hn::CappedTag<double, kMostLanes>;
using Floats = hn::CappedTag<float, kMostLanes>;

/// Each lane is made from two words, the first as the high half.
HWY_INLINE hn::Vec<Doubles> uniform(const Draw& draw, const std::uint32_t* words) {
  const Doubles d;
  const hn::RebindToUnsigned<Doubles> bits;
  const auto pairs = hn::LoadU(bits, reinterpret_cast<const std::uint64_t*>(words));
  // Few targets convert 64-bit integers. Put into the mantissas of 2^31 and 2^-1, the halves add up exactly.
  const auto high = hn::Or(hn::BitCast(d, hn::And(pairs, hn::Set(bits, 0x1FFFFF))), hn::Set(d, 0x1p31));
  const auto low = hn::Or(hn::BitCast(d, hn::ShiftRight<32>(pairs)), hn::Set(d, 0.5));
  const auto fraction = hn::Add(hn::Sub(high, hn::Set(d, 0x1p31 + 0.5)), low);
  const auto value = hn::Add(hn::Mul(fraction, hn::Set(d, draw.width)), hn::Set(d, draw.low));
  return hn::Min(value, hn::Set(d, draw.largest));
}

HWY_INLINE float unit(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word & 0xFFFFFF)) * 0x1p-23F - 1;
}

void draw_doubles(const Draw draw, const std::uint32_t* words, std::size_t count, double* out) {
  const Doubles d;
  if (draw.kind == Draw::Kind::kUnit) {
    std::transform(words, words + count, out, unit);
    return;
  }
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) hn::StoreU(uniform(draw, words + 2 * i), d, out + i);
}

void draw_floats(const Draw draw, const std::uint32_t* words, std::size_t count, float* out) {
  const hn::Rebind<float, Doubles> d;
  if (draw.kind == Draw::Kind::kUnit) {
    for (std::size_t i = 0; i < count; ++i) out[i] = unit(words[i]);
    return;
  }
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(hn::DemoteTo(d, uniform(draw, words + 2 * i)), d, out + i);
  }
}

/// Rounds twice, by way of float32, as PyTorch does.
void draw_halves(const Draw& draw, const std::uint32_t* words, std::size_t count, std::uint16_t* out) {
  const Floats d;
  alignas(64) float values[kBlock];
  draw_floats(draw, words, hwy::RoundUpTo(count, kMostLanes), values);
  if (draw.dtype == DType::kFloat16) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) store_half(hn::Load(d, values + i), d, out + i);
  } else {
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) store_bfloat16(hn::Load(d, values + i), d, out + i);
  }
}

template <class T>
void draw_integers(const Draw draw, const std::uint32_t* words, std::size_t count, T* out) {
  if (draw.words_per_element() == 2) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t word = std::uint64_t{words[2 * i]} << 32 | words[2 * i + 1];
      out[i] = static_cast<T>(draw.first + (draw.choices == 0 ? word : word % draw.choices));
    }
    return;
  }
  // Unlike a division, this vectorises. The added half keeps the product further from an integer than its error.
  const double reciprocal = 1.0 / static_cast<double>(draw.choices);
  const auto choices = static_cast<std::uint32_t>(draw.choices);
  for (std::size_t i = 0; i < count; ++i) {
    const auto quotient = static_cast<std::int32_t>((words[i] + 0.5) * reciprocal);
    out[i] = static_cast<T>(draw.first + (words[i] - static_cast<std::uint32_t>(quotient) * choices));
  }
}

template <class T>
void draw_nans(T nan, const std::uint32_t* words, std::size_t count, T* out) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto keep = static_cast<T>(T{0} - ((words[i] >> 23) & 1));
    out[i] = (out[i] & keep) | (nan & ~keep);
  }
}

/// `T` is the unsigned integer as wide as an element.
template <class T>
void draw_block(const Draw& draw, const std::uint32_t* words, std::size_t count, T* out) {
  if (draw.kind == Draw::Kind::kInteger) return draw_integers(draw, words, count, out);
  const bool nans = draw.kind == Draw::Kind::kNanHalf;
  if constexpr (sizeof(T) == 2) {
    if (nans) return draw_nans<T>(draw.dtype == DType::kFloat16 ? 0x7E00 : kBFloat16Nan, words, count, out);
    draw_halves(draw, words, count, out);
  } else if constexpr (sizeof(T) == 4) {
    if (nans) return draw_nans<T>(0x7FC00000, words, count, out);
    draw_floats(draw, words, count, reinterpret_cast<float*>(out));
  } else if constexpr (sizeof(T) == 8) {
    if (nans) return draw_nans<T>(0x7FF8000000000000, words, count, out);
    draw_doubles(draw, words, count, reinterpret_cast<double*>(out));
  }
}

template <class T>
void draw_blocks(const Draw& draw, task::Mt19937& generator, std::size_t count, std::byte* out) {
  alignas(64) std::uint32_t words[2 * kBlock] = {};
  for (; count >= kBlock; count -= kBlock, out += kBlock * sizeof(T)) {
    generator.generate({words, kBlock * draw.words_per_element()});
    draw_block(draw, words, kBlock, reinterpret_cast<T*>(out));
  }
  if (count == 0) return;
  alignas(64) std::byte last[kBlock * sizeof(T)];
  std::memcpy(last, out, count * sizeof(T));
  generator.generate({words, count * draw.words_per_element()});
  draw_block(draw, words, count, reinterpret_cast<T*>(last));
  std::memcpy(out, last, count * sizeof(T));
}

}  // namespace cairn::HWY_NAMESPACE::drawing

namespace cairn::HWY_NAMESPACE {

void draw_any_elements(const task::Draw& draw, task::Mt19937& generator, std::size_t count, std::byte* out) {
  switch (element_bytes(draw.dtype)) {
    case 1:
      return drawing::draw_blocks<std::uint8_t>(draw, generator, count, out);
    case 2:
      return drawing::draw_blocks<std::uint16_t>(draw, generator, count, out);
    case 4:
      return drawing::draw_blocks<std::uint32_t>(draw, generator, count, out);
    default:
      return drawing::draw_blocks<std::uint64_t>(draw, generator, count, out);
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(draw_any_elements);

void task::draw_elements(const Draw& draw, Mt19937& generator, std::size_t count, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(draw_any_elements)(draw, generator, count, out);
}

}  // namespace cairn
#endif
