// The operations of the tile IR. docs/tile-ir.md says what each does.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cairn::tile {

// clang-format off
enum class Op : std::uint8_t {
  // Sources.
  kConst, kProgramId, kProgramCount, kIota,
  // Elementwise, on two numbers.
  kAdd, kSub, kMul, kDiv, kRem, kMin, kMax,
  // On two integers.
  kAnd, kOr, kXor, kShl, kShr, kMulhi,
  // Comparisons.
  kEq, kNe, kLt, kLe, kGt, kGe,
  // On two floats.
  kPow, kAtan2, kHypot, kCopysign, kNextafter,
  // On one float.
  kExp, kExp2, kExpm1, kLog, kLog2, kLog10, kLog1p, kSqrt, kRsqrt, kCbrt, kFloor, kCeil, kTrunc, kRint, kRound, kSin,
  kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kErf, kErfc, kErfinv, kGamma, kLgamma,
  kBesselI0,
  // The other elementwise ones.
  kNeg, kAbs, kNot, kSelect, kFma, kCast, kBitcast, kOffset,
  // Rearrangements.
  kBroadcast, kReshape, kPermute, kFlip, kConcat, kSlice, kInsert, kGather,
  // Over an axis.
  kSort, kHistogram, kDot, kReduce, kScan,
  // Memory.
  kLoad, kStore, kAtomic, kCompareExchange,
  // Control.
  kFor, kWhile, kIf, kYield, kReturn, kBarrier, kPrint, kAssert,
  // Only as the kind of another operation.
  kArgmax, kArgmin, kExchange,
};
// clang-format on

[[nodiscard]] constexpr bool is_between(Op op, Op first, Op last) { return first <= op && op <= last; }
[[nodiscard]] constexpr bool is_elementwise(Op op) { return is_between(op, Op::kAdd, Op::kOffset); }
[[nodiscard]] constexpr bool is_comparison(Op op) { return is_between(op, Op::kEq, Op::kGe); }
[[nodiscard]] constexpr bool is_rearrangement(Op op) { return is_between(op, Op::kBroadcast, Op::kGather); }
[[nodiscard]] constexpr bool is_access(Op op) { return is_between(op, Op::kLoad, Op::kCompareExchange); }
[[nodiscard]] constexpr bool is_loop(Op op) { return op == Op::kFor || op == Op::kWhile; }
/// Whether only its results matter.
[[nodiscard]] constexpr bool is_pure(Op op) { return op <= Op::kLoad; }

/// A literal.
[[nodiscard]] const char* op_name(Op op);
[[nodiscard]] std::optional<Op> op_named(std::string_view name);

}  // namespace cairn::tile
