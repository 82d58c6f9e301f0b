// The type traits that device code has in place of the standard library's, and the limits of its types.
#pragma once

#include <type_traits>
#include <utility>

#include "cairn/ascendc/types.h"

namespace AscendC {

namespace Std {

using std::add_const, std::add_const_t, std::add_pointer, std::add_pointer_t, std::decay, std::decay_t;
using std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t, std::remove_volatile, std::remove_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::conjunction, std::disjunction, std::is_class, std::is_enum, std::negation, std::void_t;
using std::declval, std::forward, std::index_sequence, std::integer_sequence, std::make_index_sequence, std::move;
using std::is_array, std::is_array_v, std::is_const, std::is_const_v, std::is_void, std::is_void_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_integral, std::is_integral_v, std::is_signed, std::is_signed_v, std::is_unsigned, std::is_unsigned_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

using cairn::builtins::abs, cairn::builtins::max, cairn::builtins::min, cairn::builtins::sqrt;

template <class T>
inline constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || cairn::sdk::kIsOneOf<remove_cv_t<T>, half, bfloat16_t>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class T, class... Choices>
inline constexpr bool is_one_of_v = cairn::sdk::kIsOneOf<T, Choices...>;

template <class First, class Second>
constexpr auto ceil_div(First dividend, Second divisor) {
  return (dividend + divisor - 1) / divisor;
}

template <class First, class Second>
constexpr auto ceil_align(First value, Second unit) {
  return ceil_div(value, unit) * unit;
}

}  // namespace Std

template <class First, class Second>
struct IsSameType : std::is_same<First, Second> {};

template <bool kCondition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<kCondition, IfTrue, IfFalse> {};

template <class T, class... Choices>
constexpr bool SupportType() {
  return cairn::sdk::kIsOneOf<T, Choices...>;
}

template <class T>
class NumericLimits {
  static constexpr bool kIsFloating = Std::is_floating_point_v<T>;
  static constexpr int kFractionBits = std::is_same_v<T, half> ? 10 : (sizeof(T) == 2 ? 7 : 23);
  static constexpr uint64_t kSign = uint64_t{1} << (8 * sizeof(T) - 1);
  static constexpr uint64_t kUnit = uint64_t{1} << kFractionBits;
  static constexpr uint64_t kInfinity = kSign - kUnit;
  static_assert(std::is_integral_v<T> || cairn::sdk::kIsOneOf<T, half, bfloat16_t, float>);

  static constexpr T from_bits(uint64_t bits) {
    if constexpr (kIsFloating) {
      using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
      return __builtin_bit_cast(T, static_cast<Bits>(bits));
    } else {
      return static_cast<T>(bits);
    }
  }

 public:
  static constexpr T Max() { return from_bits(kIsFloating ? kInfinity - 1 : (std::is_signed_v<T> ? kSign : 0) - 1); }
  static constexpr T Lowest() {
    return from_bits(kIsFloating ? kSign | (kInfinity - 1) : (std::is_signed_v<T> ? kSign : 0));
  }
  static constexpr T Min() { return kIsFloating ? from_bits(kUnit) : Lowest(); }
  static constexpr T DeNormMin() { return from_bits(1); }
  static constexpr T Infinity() { return from_bits(kInfinity); }
  static constexpr T NegativeInfinity() { return from_bits(kSign | kInfinity); }
  static constexpr T QuietNaN() { return from_bits(kInfinity | kUnit / 2); }
  static constexpr T SignalingNaN() { return from_bits(kInfinity | kUnit / 4); }
};

}  // namespace AscendC
