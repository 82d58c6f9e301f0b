// The vector unit's operations and element types, and which go together on the 910B.
#pragma once

#include <cstdint>

namespace cairn::emu::vec {

enum class Type : std::uint8_t {
  kBit,  ///< A lane of a comparison's result.
  kInt4,
  kInt8,
  kUInt8,
  kInt16,
  kUInt16,
  kHalf,
  kBFloat16,
  kInt32,
  kUInt32,
  kFloat,
  kInt64,
  kOther,  ///< No instruction takes it.
};

constexpr unsigned bits_of(Type type) {
  if (type <= Type::kInt4) return type == Type::kBit ? 1 : 4;
  if (type <= Type::kUInt8) return 8;
  if (type <= Type::kBFloat16) return 16;
  return type <= Type::kFloat ? 32 : 64;
}

/// What a lane computes from the destination's old value `d`, the sources `a` and `b`, and the scalar `s`.
enum class Op : std::uint8_t {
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
enum class Rounding : std::uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd, kHybrid };

/// In the order of Ascend C's CMPMODE.
enum class Comparison : std::uint8_t { kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual };

/// The modes in which Cast converts `from` to `to`: bit N stands for Rounding N. Zero if the chip lacks the pair.
constexpr unsigned cast_roundings(Type to, Type from) {
  constexpr unsigned kExact = 0b1, kDirected = 0b111110, kOdd = 0b1000000, kIgnored = 0xFF;
  switch (from) {
    case Type::kInt4:
    case Type::kInt8:
    case Type::kUInt8:
      return to == Type::kHalf ? kExact : 0;
    case Type::kInt16:
      return to == Type::kHalf ? kExact | kDirected : to == Type::kFloat ? kExact : 0;
    case Type::kHalf:
      if (to == Type::kInt4 || to == Type::kInt8 || to == Type::kUInt8) return kExact | kDirected;
      return to == Type::kInt16 || to == Type::kInt32 ? kDirected : to == Type::kFloat ? kExact : 0;
    case Type::kBFloat16:
      return to == Type::kInt32 ? kDirected : to == Type::kFloat ? kExact : 0;
    case Type::kInt32:
      if (to == Type::kInt16 || to == Type::kInt64) return kExact;
      return to == Type::kHalf ? kIgnored : to == Type::kFloat ? kExact | kDirected : 0;
    case Type::kFloat:
      if (to == Type::kInt16 || to == Type::kInt32 || to == Type::kInt64) return kDirected;
      if (to == Type::kBFloat16 || to == Type::kFloat) return kDirected;
      return to == Type::kHalf ? kExact | kDirected | kOdd : 0;
    case Type::kInt64:
      return to == Type::kFloat ? kDirected : to == Type::kInt32 ? kExact : 0;
    default:
      return 0;
  }
}

}  // namespace cairn::emu::vec
