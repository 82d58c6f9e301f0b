// Compare and Select, which keep one bit for each lane.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/vector/selection_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <cstring>

#include "emu/vector/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {
namespace {

static_assert(kChunkLanes == 32 && std::endian::native == std::endian::little, "a chunk's bits are one uint32_t");

struct Int32 {
  using Stored = std::int32_t;
  static HWY_INLINE Ints load(const Stored* from) { return hn::LoadU(IntTag(), from); }
  static HWY_INLINE Ints scalar(std::uint32_t bits) { return all_ints(bits); }
};

/// On the chip every comparison with NaN is false, even "not equal".
template <Comparison kMode, class V>
HWY_INLINE auto holds(V a, V b) {
  if constexpr (kMode == Comparison::kLess) return hn::Lt(a, b);
  if constexpr (kMode == Comparison::kGreater) return hn::Gt(a, b);
  if constexpr (kMode == Comparison::kEqual) return hn::Eq(a, b);
  if constexpr (kMode == Comparison::kLessEqual) return hn::Le(a, b);
  if constexpr (kMode == Comparison::kGreaterEqual) return hn::Ge(a, b);
  if constexpr (kMode == Comparison::kNotEqual) return hn::Or(hn::Lt(a, b), hn::Gt(a, b));
}

template <class Src, bool kScalar, Comparison kMode>
void compare_by(const Lanes& lanes) {
  std::byte* const dst = lanes.dst;
  const auto* const a = source<Src>(lanes, 0);
  const auto* const b = source<Src>(lanes, 1);
  auto second = Src::scalar(lanes.scalar);
  for (std::size_t i = 0, count = lanes.count; i < count; i += kChunkLanes) {
    std::uint32_t chunk = 0;
    for (std::size_t j = 0; j < kChunkLanes; j += kStep) {
      if constexpr (!kScalar) second = Src::load(b + i + j);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(hn::DFromV<decltype(second)>(), holds<kMode>(Src::load(a + i + j), second),
                        reinterpret_cast<std::uint8_t*>(&bits));
      chunk |= bits << j;
    }
    std::memcpy(dst + i / 8, &chunk, sizeof chunk);
  }
}

template <class Src, bool kScalar>
void compare(const Lanes& lanes) {
  using enum Comparison;
  static constexpr Loop kByMode[] = {compare_by<Src, kScalar, kLess>,         compare_by<Src, kScalar, kGreater>,
                                     compare_by<Src, kScalar, kEqual>,        compare_by<Src, kScalar, kLessEqual>,
                                     compare_by<Src, kScalar, kGreaterEqual>, compare_by<Src, kScalar, kNotEqual>};
  kByMode[lanes.mode](lanes);
}

template <bool kScalar>
Loop compare_loop(Element src) {
  if (src == Element::kInt32) return compare_by<Int32, kScalar, Comparison::kEqual>;
  return src == Element::kHalf ? compare<Half, kScalar> : compare<Float, kScalar>;
}

template <class Word, bool kScalar>
void select(const Lanes& lanes) {
  const hn::ScalableTag<Word> tag;
  auto* const dst = reinterpret_cast<Word*>(lanes.dst);
  const auto* const a = reinterpret_cast<const Word*>(lanes.src[0]);
  const auto* const b = reinterpret_cast<const Word*>(lanes.src[1]);
  const std::byte* const choices = lanes.src[2];
  auto second = hn::Set(tag, static_cast<Word>(lanes.scalar));
  for (std::size_t i = 0, count = lanes.count; i < count; i += kChunkLanes) {
    std::uint32_t chunk = 0;
    std::memcpy(&chunk, choices + i / 8, sizeof chunk);
    for (std::size_t j = 0; j < kChunkLanes; j += hn::Lanes(tag)) {
      if constexpr (!kScalar) second = hn::LoadU(tag, b + i + j);
      const std::uint64_t bits = chunk >> j;
      const auto take_first = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
      hn::StoreU(hn::IfThenElse(take_first, hn::LoadU(tag, a + i + j), second), tag, dst + i + j);
    }
  }
}

}  // namespace

Loop selection_loop(Op op, Element src) {
  if (op == Op::kCompare) return compare_loop<false>(src);
  if (op == Op::kCompareScalar) return compare_loop<true>(src);
  if (op == Op::kSelect) return src == Element::kHalf ? select<std::uint16_t, false> : select<std::uint32_t, false>;
  return src == Element::kHalf ? select<std::uint16_t, true> : select<std::uint32_t, true>;
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::vec {

HWY_EXPORT(selection_loop);

Loop find_selection_loop(Op op, Element src) { return HWY_DYNAMIC_DISPATCH(selection_loop)(op, src); }

}  // namespace cairn::emu::vec
#endif
