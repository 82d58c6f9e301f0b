// Integer arithmetic on one element. Nothing traps, as on the chip.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "tile/op.h"
#include "tile/type.h"

namespace cairn::tile {

struct IntegerFormat {
  explicit IntegerFormat(const Type& type) {
    if (type.is_pointer) return;
    switch (type.element) {
      case DType::kBool:
        bits = 1;
        break;
      case DType::kInt8:
      case DType::kUInt8:
        bits = 8;
        break;
      case DType::kInt16:
      case DType::kUInt16:
        bits = 16;
        break;
      case DType::kInt32:
      case DType::kUInt32:
        bits = 32;
        break;
      default:
        break;
    }
    using enum DType;
    is_signed = type.element == kInt8 || type.element == kInt16 || type.element == kInt32 || type.element == kInt64;
  }

  /// The value of the format that has these low bits.
  [[nodiscard]] std::int64_t wrap(std::int64_t value) const {
    const std::uint64_t high = static_cast<std::uint64_t>(value) << (64 - bits);
    return is_signed ? static_cast<std::int64_t>(high) >> (64 - bits) : static_cast<std::int64_t>(high >> (64 - bits));
  }
  [[nodiscard]] std::int64_t lowest() const { return is_signed ? INT64_MIN >> (64 - bits) : 0; }
  [[nodiscard]] std::uint64_t highest() const { return UINT64_MAX >> (64 - bits + (is_signed ? 1 : 0)); }

  unsigned bits = 64;
  bool is_signed = false;
};

/// `bits` is the type's width, which may be less than T's. The result is not yet wrapped to it.
template <class T>
[[gnu::always_inline]] inline T compute_integer(Op op, T a, T b, unsigned bits) {
  using Bits = std::make_unsigned_t<T>;
  using Wide = std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                                  std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>>;
  const auto x = static_cast<Bits>(a);
  const auto y = static_cast<Bits>(b);
  const bool negates = std::is_signed_v<T> && y == ~Bits{0};
  switch (op) {
    case Op::kAdd:
      return x + y;
    case Op::kSub:
      return x - y;
    case Op::kMul:
      return x * y;
    case Op::kDiv:
      return b == 0 ? ~Bits{0} : negates ? 0 - x : static_cast<Bits>(a / b);
    case Op::kRem:
      return b == 0 ? a : negates ? 0 : a % b;
    case Op::kMin:
      return std::min(a, b);
    case Op::kMax:
      return std::max(a, b);
    case Op::kAnd:
      return x & y;
    case Op::kOr:
      return x | y;
    case Op::kXor:
      return x ^ y;
    case Op::kShl:
      return y < bits ? x << y : 0;
    case Op::kShr:
      return y < bits ? a >> y : a >> (bits - 1) >> 1;
    case Op::kMulhi:
      return static_cast<T>(static_cast<Wide>(a) * b >> bits);
    case Op::kEq:
      return a == b;
    case Op::kNe:
      return a != b;
    case Op::kLt:
      return a < b;
    case Op::kLe:
      return a <= b;
    case Op::kGt:
      return a > b;
    case Op::kGe:
      return a >= b;
    case Op::kNeg:
      return 0 - x;
    case Op::kAbs:
      return a > 0 || !std::is_signed_v<T> ? x : 0 - x;
    default:
      return ~x;
  }
}

[[nodiscard]] inline std::int64_t compute_scalar(Op op, const IntegerFormat& format, std::int64_t a, std::int64_t b) {
  const std::int64_t result = format.is_signed
                                  ? compute_integer(op, a, b, format.bits)
                                  : static_cast<std::int64_t>(compute_integer<std::uint64_t>(op, a, b, format.bits));
  return format.wrap(result);
}

}  // namespace cairn::tile
