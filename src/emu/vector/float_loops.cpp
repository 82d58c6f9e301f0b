// Arithmetic on half and float, and the instructions that narrow their result.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/vector/float_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include "emu/vector/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::emu::vec::HWY_NAMESPACE {
namespace {

/// The multiply-adds round their product first, as the chip does.
template <Op kOp, class Dst>
HWY_INLINE Floats compute(Floats a, Floats b, const typename Dst::Stored* old) {
  if constexpr (kOp == Op::kAdd || kOp == Op::kAdds) return hn::Add(a, b);
  if constexpr (kOp == Op::kSub) return hn::Sub(a, b);
  if constexpr (kOp == Op::kMul || kOp == Op::kMuls) return hn::Mul(a, b);
  if constexpr (kOp == Op::kDiv) return divide(a, b);
  if constexpr (kOp == Op::kMax || kOp == Op::kMaxs) return maximum(a, b);
  if constexpr (kOp == Op::kMin || kOp == Op::kMins) return minimum(a, b);
  if constexpr (kOp == Op::kAddRelu) return relu(hn::Add(a, b));
  if constexpr (kOp == Op::kSubRelu) return relu(hn::Sub(a, b));
  if constexpr (kOp == Op::kMulAddDst || kOp == Op::kAxpy) return hn::Add(Dst::rounded(hn::Mul(a, b)), Dst::load(old));
  if constexpr (kOp == Op::kFusedMulAdd) return hn::Add(Dst::rounded(hn::Mul(a, Dst::load(old))), b);
  if constexpr (kOp == Op::kMulAddRelu) return relu(compute<Op::kFusedMulAdd, Dst>(a, b, old));
  if constexpr (kOp == Op::kLeakyRelu) return hn::IfThenElse(has_sign(a), hn::Mul(a, b), a);
  if constexpr (kOp == Op::kExp) return exponential(a);
  if constexpr (kOp == Op::kLn) return logarithm(a);
  if constexpr (kOp == Op::kAbs) return hn::Abs(a);
  if constexpr (kOp == Op::kSqrt) return square_root(a);
  if constexpr (kOp == Op::kRsqrt) return rsqrt_estimate(a);
  if constexpr (kOp == Op::kReciprocal) return reciprocal_estimate(a);
  if constexpr (kOp == Op::kRelu) return relu(a);
}

template <Op kOp, class Dst, class Src = Dst>
void loop(const Lanes& lanes) {
  auto* const dst = destination<Dst>(lanes);
  const auto* const a = source<Src>(lanes, 0);
  const auto* const b = source<Src>(lanes, 1);
  constexpr bool kTwoSources = kOp < Op::kAdds;
  Floats second = all(0);
  if constexpr (!kTwoSources) second = Src::scalar(lanes.scalar);
#pragma unroll(HWY_TARGET == HWY_EMU128 ? 1 : 2)
  for (std::size_t i = 0, count = lanes.count; i < count; i += kStep) {
    if constexpr (kTwoSources) second = Src::load(b + i);
    Floats result = compute<kOp, Dst>(Src::load(a + i), second, dst + i);
    if constexpr (sizeof(*dst) == 1 && std::is_same_v<Src, Half>) result = hn::Round(Half::rounded(result));
    Dst::store(result, dst + i);
  }
}

template <Op... kOps>
Loop same_type_loop(Op op, Element type) {
  Loop found = nullptr;
  (void)((op == kOps && (found = type == Element::kHalf ? loop<kOps, Half> : loop<kOps, Float>)) || ...);
  return found;
}

template <Op kOp>
Loop relu_cast_loop(Element src) {
  using Int8 = Integer<std::int8_t>;
  if (src == Element::kFloat) return loop<kOp, Half, Float>;
  return src == Element::kHalf ? loop<kOp, Int8, Half> : loop<kOp, Int8, Integer<std::int16_t>>;
}

}  // namespace

Loop float_loop(Op op, Element dst, Element src) {
  using enum Op;
  if (dst == src) {
    return same_type_loop<kAdd, kSub, kMul, kDiv, kMax, kMin, kAddRelu, kSubRelu, kMulAddDst, kFusedMulAdd, kMulAddRelu,
                          kAdds, kMuls, kMaxs, kMins, kLeakyRelu, kAxpy, kExp, kLn, kAbs, kSqrt, kRsqrt, kReciprocal,
                          kRelu>(op, dst);
  }
  switch (op) {
    case kMulAddDst:
      return loop<kMulAddDst, Float, Half>;
    case kAxpy:
      return loop<kAxpy, Float, Half>;
    case kMul:
      return dst == Element::kInt8 ? loop<kMul, Integer<std::int8_t>, Half> : loop<kMul, Integer<std::uint8_t>, Half>;
    case kAddRelu:
      return relu_cast_loop<kAddRelu>(src);
    case kSubRelu:
      return relu_cast_loop<kSubRelu>(src);
    default:
      return nullptr;
  }
}

}  // namespace cairn::emu::vec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::emu::vec {

HWY_EXPORT(float_loop);

Loop find_float_loop(Op op, Element dst, Element src) { return HWY_DYNAMIC_DISPATCH(float_loop)(op, dst, src); }

}  // namespace cairn::emu::vec
#endif
