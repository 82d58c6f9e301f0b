// Arithmetic on integers, and `select`. The compiler vectorises each chunk.
#include "tile/run/integers.h"
#include "tile/run/loops.h"

namespace cairn::tile {
namespace {

template <Op kOp, class T>
void loop(LoopOperands lanes) {
  using Result = std::conditional_t<is_comparison(kOp), std::int32_t, T>;
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    Result* __restrict const to = reinterpret_cast<Result*>(lanes.to) + first;
    const T* const a = lanes.at<T>(0, first);
    const T* const b = lanes.at<T>(1, first);
    for (std::size_t i = 0; i < kChunkLanes; ++i) {
      to[i] = static_cast<Result>(compute_integer(kOp, a[i], b[i], lanes.bits));
    }
  }
}

template <class T>
void select(LoopOperands lanes) {
  for (std::size_t first = 0; first < lanes.count; first += kChunkLanes) {
    std::array<T, kChunkLanes> chosen;
    const auto* const holds = lanes.at<std::int32_t>(0, first);
    const T* const a = lanes.at<T>(1, first);
    const T* const b = lanes.at<T>(2, first);
    for (std::size_t i = 0; i < kChunkLanes; ++i) chosen[i] = b[i] ^ ((a[i] ^ b[i]) & (0 - static_cast<T>(holds[i])));
    std::ranges::copy(chosen, reinterpret_cast<T*>(lanes.to) + first);
  }
}

template <class T, Op... kOps>
Loop loop_among(Op op) {
  Loop found = nullptr;
  (void)((op == kOps && (found = loop<kOps, T>)) || ...);
  return found;
}

template <class Signed>
Loop loop_of_width(Op op, bool is_signed) {
  using enum Op;
  using Unsigned = std::make_unsigned_t<Signed>;
  if (op == kSelect) return select<Unsigned>;
  if (const Loop found = loop_among<Unsigned, kAdd, kSub, kMul, kAnd, kOr, kXor, kShl, kEq, kNe, kNeg, kNot>(op)) {
    return found;
  }
  const auto by_sign = [&]<class T>(T) {
    return loop_among<T, kDiv, kRem, kMin, kMax, kShr, kMulhi, kLt, kLe, kGt, kGe, kAbs>(op);
  };
  return is_signed ? by_sign(Signed()) : by_sign(Unsigned());
}

}  // namespace

Loop find_integer_loop(Op op, const Type& type) {
  const bool is_signed = IntegerFormat(type).is_signed;
  return lane_bytes(type) == 8 ? loop_of_width<std::int64_t>(op, is_signed)
                               : loop_of_width<std::int32_t>(op, is_signed);
}

}  // namespace cairn::tile
