// The vector unit's operations and their modes.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk::vec {

/// What a lane computes from the destination's old value `d`, the sources `a` and `b`, and the scalar `s`.
enum class Op : uint8_t {
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kAddRelu,
  kSubRelu,
  kMulAddDst,    ///< a * b + d
  kFusedMulAdd,  ///< a * d + b
  kMulAddRelu,   ///< relu(a * d + b)
  kAddDeqRelu,   ///< relu((a + b) * scale)
  kAdds,
  kMuls,
  kMaxs,
  kMins,
  kLeakyRelu,
  kShiftLeft,
  kShiftRight,
  kShiftRightRounded,
  kAxpy,  ///< a * s + d
  kExp,
  kLn,
  kAbs,
  kSqrt,
  kRsqrt,
  kReciprocal,
  kRelu,
  kNot,
  kCast,
  kCopy,
  kDuplicate,
  kCompare,
  kCompareScalar,
  kSelect,
  kSelectScalar,
};

/// In the order of Ascend C's RoundMode.
enum class Rounding : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd };

/// In the order of Ascend C's CMPMODE.
enum class Comparison : uint8_t { kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual };

/// The modes in which Cast converts `from` to `to`: bit N stands for Rounding N. Zero if the chip lacks the pair.
constexpr unsigned cast_roundings(Element to, Element from) {
  constexpr unsigned kExact = 0b1, kDirected = 0b111110, kOdd = 0b1000000, kIgnored = 0xFF;
  switch (from) {
    case Element::kInt4:
    case Element::kInt8:
    case Element::kUInt8:
      return to == Element::kHalf ? kExact : 0;
    case Element::kInt16:
      return to == Element::kHalf ? kExact | kDirected : to == Element::kFloat ? kExact : 0;
    case Element::kHalf:
      if (to == Element::kInt4 || to == Element::kInt8 || to == Element::kUInt8) return kExact | kDirected;
      return to == Element::kInt16 || to == Element::kInt32 ? kDirected : to == Element::kFloat ? kExact : 0;
    case Element::kBFloat16:
      return to == Element::kInt32 ? kDirected : to == Element::kFloat ? kExact : 0;
    case Element::kInt32:
      if (to == Element::kInt16 || to == Element::kInt64) return kExact;
      return to == Element::kHalf ? kIgnored : to == Element::kFloat ? kExact | kDirected : 0;
    case Element::kFloat:
      if (to == Element::kInt16 || to == Element::kInt32 || to == Element::kInt64) return kDirected;
      if (to == Element::kBFloat16 || to == Element::kFloat) return kDirected;
      return to == Element::kHalf ? kExact | kDirected | kOdd : 0;
    case Element::kInt64:
      return to == Element::kFloat ? kDirected : to == Element::kInt32 ? kExact : 0;
    default:
      return 0;
  }
}

}  // namespace cairn::sdk::vec
