// The common arithmetic on floats.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tile/run/simd_loops.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include "emu/vector/math-inl.h"
#include "tile/run/loops.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::tile::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace vec = emu::vec::HWY_NAMESPACE;
using vec::all;
using vec::Floats;

HWY_INLINE Floats power_of_two(Floats x) {
  const Floats inside = hn::Min(hn::Max(x, all(-160)), all(130));
  const Floats shifter = all(0x1.8p23F);  // Adding it leaves the nearest integer in the low bits.
  const Floats shifted = hn::Add(inside, shifter);
  const Floats fraction = hn::Sub(inside, hn::Sub(shifted, shifter));
  const vec::Ints exponent = hn::Sub(vec::as_ints(shifted), vec::as_ints(shifter));
  const vec::Ints part = hn::ShiftRight<1>(exponent);
  const Floats near_one = vec::exponential(hn::Mul(fraction, all(std::numbers::ln2_v<float>)));
  const Floats result = hn::Mul(hn::Mul(near_one, vec::power_of_two(part)), vec::power_of_two(hn::Sub(exponent, part)));
  return hn::IfThenElse(hn::IsNaN(x), x, result);
}

template <class Mask>
HWY_INLINE Floats truth(Mask holds) {
  return hn::IfThenElseZero(holds, vec::all_bits(1));
}

template <Op kOp, bool kPropagatesNan>
HWY_INLINE Floats compute(Floats a, Floats b, Floats c) {
  if constexpr (kOp == Op::kAdd) return hn::Add(a, b);
  if constexpr (kOp == Op::kSub) return hn::Sub(a, b);
  if constexpr (kOp == Op::kMul) return hn::Mul(a, b);
  if constexpr (kOp == Op::kDiv) return vec::divide(a, b);
  if constexpr (kOp == Op::kMin || kOp == Op::kMax) {
    if constexpr (!kPropagatesNan) {
      a = hn::IfThenElse(hn::IsNaN(a), b, a);
      b = hn::IfThenElse(hn::IsNaN(b), a, b);
    }
    return kOp == Op::kMin ? vec::minimum(a, b) : vec::maximum(a, b);
  }
  if constexpr (kOp == Op::kEq) return truth(hn::Eq(a, b));
  if constexpr (kOp == Op::kNe) return truth(hn::Not(hn::Eq(a, b)));
  if constexpr (kOp == Op::kLt) return truth(hn::Lt(a, b));
  if constexpr (kOp == Op::kLe) return truth(hn::Le(a, b));
  if constexpr (kOp == Op::kGt) return truth(hn::Gt(a, b));
  if constexpr (kOp == Op::kGe) return truth(hn::Ge(a, b));
  if constexpr (kOp == Op::kExp) return vec::exponential(a);
  if constexpr (kOp == Op::kExp2) return power_of_two(a);
  if constexpr (kOp == Op::kLog) return vec::logarithm(a);
  if constexpr (kOp == Op::kSqrt) return vec::square_root(a);
  if constexpr (kOp == Op::kRsqrt) return vec::divide(all(1), vec::square_root(a));
  if constexpr (kOp == Op::kNeg) return hn::Xor(a, all(-0.0F));
  if constexpr (kOp == Op::kAbs) return hn::AndNot(all(-0.0F), a);
  if constexpr (kOp == Op::kFma) return vec::fused(a, b, c);
}

template <Op kOp, bool kPropagatesNan = false>
void loop(LoopOperands lanes) {
  const vec::FloatTag tag;
  auto* const to = reinterpret_cast<float*>(lanes.to);
  for (std::size_t i = 0; i < lanes.count; i += vec::kStep) {
    const Floats a = hn::LoadU(tag, lanes.at<float>(0, i));
    const Floats b = hn::LoadU(tag, lanes.at<float>(1, i));
    hn::StoreU(compute<kOp, kPropagatesNan>(a, b, hn::LoadU(tag, lanes.at<float>(2, i))), tag, to + i);
  }
}

template <Op... kOps>
Loop loop_among(Op op) {
  Loop found = nullptr;
  (void)((op == kOps && (found = loop<kOps>)) || ...);
  return found;
}

}  // namespace

Loop simd_loop(Op op, bool propagates_nan) {
  using enum Op;
  if (propagates_nan && op == kMin) return loop<kMin, true>;
  if (propagates_nan && op == kMax) return loop<kMax, true>;
  return loop_among<kAdd, kSub, kMul, kDiv, kMin, kMax, kEq, kNe, kLt, kLe, kGt, kGe, kExp, kExp2, kLog, kSqrt, kRsqrt,
                    kNeg, kAbs, kFma>(op);
}

}  // namespace cairn::tile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::tile {

HWY_EXPORT(simd_loop);

Loop find_simd_loop(Op op, bool propagates_nan) { return HWY_DYNAMIC_DISPATCH(simd_loop)(op, propagates_nan); }

}  // namespace cairn::tile
#endif
