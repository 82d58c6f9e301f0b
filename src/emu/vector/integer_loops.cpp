// Arithmetic and logic on 16- and 32-bit integers. Results wrap.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/vector/integer_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <limits>
#include <type_traits>

#include "emu/vector/loops.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A shift by the whole width is allowed. A signed left shift keeps the sign bit.
template <Op kOp, class Tag, class V>
HWY_INLINE V shift(Tag tag, V a, int places) {
  using T = hn::TFromD<Tag>;
  constexpr int kWidth = 8 * sizeof(T);
  if constexpr (kOp == Op::kShiftLeft) {
    const V shifted = places < kWidth ? hn::ShiftLeftSame(a, places) : hn::Zero(tag);
    const V sign = hn::Set(tag, std::numeric_limits<T>::min());
    return hn::Or(hn::AndNot(sign, shifted), hn::And(sign, a));
  } else {
    if (places == 0) return a;
    const V almost = hn::ShiftRightSame(a, places - 1);
    const V shifted = hn::ShiftRight<1>(almost);
    if constexpr (kOp == Op::kShiftRight || std::is_unsigned_v<T>) return shifted;
    return hn::Add(shifted, hn::And(almost, hn::Set(tag, 1)));
  }
}

template <Op kOp, class Tag, class V>
HWY_INLINE V compute(Tag tag, V a, V b, int places) {
  if constexpr (kOp == Op::kAdd || kOp == Op::kAdds) return hn::Add(a, b);
  if constexpr (kOp == Op::kSub) return hn::Sub(a, b);
  if constexpr (kOp == Op::kMul || kOp == Op::kMuls) return hn::Mul(a, b);
  if constexpr (kOp == Op::kMax || kOp == Op::kMaxs) return hn::Max(a, b);
  if constexpr (kOp == Op::kMin || kOp == Op::kMins) return hn::Min(a, b);
  if constexpr (kOp == Op::kAnd) return hn::And(a, b);
  if constexpr (kOp == Op::kOr) return hn::Or(a, b);
  if constexpr (kOp == Op::kNot) return hn::Not(a);
  if constexpr (kOp == Op::kRelu) return hn::Max(a, hn::Zero(tag));
  if constexpr (kOp == Op::kAddRelu) return hn::Max(hn::Add(a, b), hn::Zero(tag));
  if constexpr (kOp == Op::kSubRelu) return hn::Max(hn::Sub(a, b), hn::Zero(tag));
  if constexpr (kOp >= Op::kShiftLeft && kOp <= Op::kShiftRightRounded) return shift<kOp>(tag, a, places);
}

template <Op kOp, class T>
void loop(const Lanes& lanes) {
  const hn::ScalableTag<T> tag;
  auto* const dst = reinterpret_cast<T*>(lanes.dst);
  const auto* const a = reinterpret_cast<const T*>(lanes.src[0]);
  const auto* const b = reinterpret_cast<const T*>(lanes.src[1]);
  const auto places = static_cast<int>(lanes.scalar);
  auto second = hn::Set(tag, static_cast<T>(lanes.scalar));
  for (std::size_t i = 0, count = lanes.count; i < count; i += hn::Lanes(tag)) {
    if constexpr (kOp < Op::kAdds) second = hn::LoadU(tag, b + i);
    if constexpr (kOp == Op::kDuplicate) {
      hn::StoreU(second, tag, dst + i);
    } else {
      hn::StoreU(compute<kOp>(tag, hn::LoadU(tag, a + i), second, places), tag, dst + i);
    }
  }
}

template <class T, Op... kOps>
Loop loop_among(Op op) {
  Loop found = nullptr;
  (void)((op == kOps && (found = loop<kOps, T>)) || ...);
  return found;
}

template <class T>
Loop loop_of_type(Op op) {
  using enum Op;
  if constexpr (std::is_signed_v<T>) {
    const Loop found =
        loop_among<T, kAdd, kSub, kMul, kMax, kMin, kAdds, kMuls, kMaxs, kMins, kRelu, kAddRelu, kSubRelu>(op);
    if (found != nullptr) return found;
  }
  return loop_among<T, kAnd, kOr, kNot, kShiftLeft, kShiftRight, kShiftRightRounded, kDuplicate>(op);
}

}  // namespace

Loop integer_loop(Op op, Element type) {
  switch (type) {
    case Element::kInt16:
      return loop_of_type<std::int16_t>(op);
    case Element::kUInt16:
      return loop_of_type<std::uint16_t>(op);
    case Element::kInt32:
      return loop_of_type<std::int32_t>(op);
    case Element::kUInt32:
      return loop_of_type<std::uint32_t>(op);
    default:
      return nullptr;
  }
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::vec {

HWY_EXPORT(integer_loop);

Loop find_integer_loop(Op op, Element type) { return HWY_DYNAMIC_DISPATCH(integer_loop)(op, type); }

}  // namespace cairn::emu::vec
#endif
