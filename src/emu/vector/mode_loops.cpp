// The loops of modes and instructions that few kernels use. They are plain C++, or made of other loops.
#include <cmath>
#include <cstring>

#include "emu/vector/loops.h"
#include "tensor/float16.h"

namespace cairn::emu::vec {
namespace {

template <class Word>
Word lane_at(const std::byte* lanes, std::size_t index) {
  Word word;
  std::memcpy(&word, lanes + index * sizeof(Word), sizeof(Word));
  return word;
}

template <Element kElement>
void saturate(const Lanes& lanes) {
  for (std::size_t i = 0; i < lanes.count; ++i) {
    const std::uint16_t bits = saturated_bits(lane_at<std::uint16_t>(lanes.src[0], i), kElement);
    std::memcpy(lanes.dst + i * sizeof bits, &bits, sizeof bits);
  }
}

/// The low 64 bits of a value, once it is rounded to a whole number. Infinities and NaN have none set.
std::uint64_t whole_bits(float value, Rounding rounding) {
  const float whole = rounding == Rounding::kFloor   ? std::floor(value)
                      : rounding == Rounding::kCeil  ? std::ceil(value)
                      : rounding == Rounding::kRound ? std::round(value)
                      : rounding == Rounding::kTrunc ? std::trunc(value)
                                                     : std::nearbyint(value);
  if (!std::isfinite(whole)) return 0;
  const auto size = static_cast<std::uint64_t>(std::fmod(std::fabs(whole), 0x1p64F));
  return whole < 0 ? -size : size;
}

std::uint64_t whole_bits(const std::byte* lanes, std::size_t index, Element element, Rounding rounding) {
  if (element == Element::kInt32) return lane_at<std::int32_t>(lanes, index);
  if (element == Element::kInt64) return lane_at<std::uint64_t>(lanes, index);
  if (element == Element::kFloat) return whole_bits(lane_at<float>(lanes, index), rounding);
  const auto bits = lane_at<std::uint16_t>(lanes, index);
  return whole_bits(element == Element::kHalf ? float_from_half(bits) : float_from_bfloat16(bits), rounding);
}

}  // namespace

Loop find_saturating_loop(Element type) {
  return type == Element::kHalf ? saturate<Element::kHalf> : saturate<Element::kBFloat16>;
}

void cast_wrapping(const Lanes& lanes) {
  const auto from = static_cast<Element>(lanes.scalar >> 8);
  const std::size_t bits = element_bits(static_cast<Element>(lanes.scalar & 0xFF));
  for (std::size_t i = 0; i < lanes.count; i += 2) {
    const std::uint64_t first = whole_bits(lanes.src[0], i, from, static_cast<Rounding>(lanes.mode));
    const std::uint64_t second = whole_bits(lanes.src[0], i + 1, from, static_cast<Rounding>(lanes.mode));
    if (bits == 4) lanes.dst[i / 2] = static_cast<std::byte>((first & 15) | second << 4);
    std::memcpy(lanes.dst + i * bits / 8, &first, bits / 8);
    std::memcpy(lanes.dst + (i + 1) * bits / 8, &second, bits / 8);
  }
}

void add_dequantise_relu(const Lanes& lanes) {
  const Loop add = find_loop(Op::kAdd, Element::kInt32, Element::kInt32);
  const Loop scale = find_loop(Op::kCast, Element::kHalf, Element::kInt32);
  const Loop relu = find_loop(Op::kRelu, Element::kHalf, Element::kHalf);
  alignas(64) std::byte sums[kChunkLanes * sizeof(std::int32_t)];
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    std::byte* const dst = lanes.dst + first * sizeof(std::uint16_t);
    const std::size_t offset = first * sizeof(std::int32_t);
    add({sums, {lanes.src[0] + offset, lanes.src[1] + offset}, kChunkLanes});
    scale({dst, {sums}, kChunkLanes, lanes.scalar});
    relu({dst, {dst}, kChunkLanes});
  }
}

}  // namespace cairn::emu::vec
