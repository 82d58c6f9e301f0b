// Loops over neighbouring pairs of lanes: one level of a reduction's tree, or one half of a de-interleave.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/vector/pair_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include "emu/vector/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {
namespace {

template <Pairing kPairing, class Format>
void combine(const Lanes& lanes) {
  auto* const dst = destination<Format>(lanes);
  const auto* const src = source<Format>(lanes, 0);
  for (std::size_t i = 0, count = lanes.count; i < count; i += kStep) {
    const Floats low = Format::load(src + 2 * i), high = Format::load(src + 2 * i + kStep);
    const Floats a = hn::ConcatEven(FloatTag(), high, low), b = hn::ConcatOdd(FloatTag(), high, low);
    if constexpr (kPairing == Pairing::kSum) Format::store(hn::Add(a, b), dst + i);
    if constexpr (kPairing == Pairing::kMax) Format::store(maximum(a, b), dst + i);
    if constexpr (kPairing == Pairing::kMin) Format::store(minimum(a, b), dst + i);
  }
}

template <Pairing kPairing, class Word>
void pick(const Lanes& lanes) {
  const hn::ScalableTag<Word> tag;
  auto* const dst = reinterpret_cast<Word*>(lanes.dst);
  const auto* const src = reinterpret_cast<const Word*>(lanes.src[0]);
  for (std::size_t i = 0, count = lanes.count; i < count; i += hn::Lanes(tag)) {
    const auto low = hn::LoadU(tag, src + 2 * i), high = hn::LoadU(tag, src + 2 * i + hn::Lanes(tag));
    hn::StoreU(kPairing == Pairing::kFirst ? hn::ConcatEven(tag, high, low) : hn::ConcatOdd(tag, high, low), tag,
               dst + i);
  }
}

template <class Format, class Word>
constexpr Loop kByPairing[] = {combine<Pairing::kSum, Format>, combine<Pairing::kMax, Format>,
                               combine<Pairing::kMin, Format>, pick<Pairing::kFirst, Word>,
                               pick<Pairing::kSecond, Word>};

}  // namespace

Loop pair_loop(Pairing pairing, Element type) {
  const auto index = static_cast<std::size_t>(pairing);
  return element_bits(type) == 16 ? kByPairing<Half, std::uint16_t>[index] : kByPairing<Float, std::uint32_t>[index];
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::vec {

HWY_EXPORT(pair_loop);

Loop find_pair_loop(Pairing pairing, Element type) { return HWY_DYNAMIC_DISPATCH(pair_loop)(pairing, type); }

}  // namespace cairn::emu::vec
#endif
