// What the compiler driver puts around the operand of a cast that narrows a count:
//
//   static_cast<uint8_t>(count / 64)
//   static_cast<uint8_t>(CAIRN_FITS(uint8_t, count / 64))
#pragma once

#include <type_traits>

#include "cairn/plain_code.h"

#define CAIRN_FITS(Narrow, ...) ::cairn::sdk::check_fit<Narrow>((__VA_ARGS__))

namespace cairn::sdk {

/// Returns `value` as it is.
template <class Narrow, class Value>
constexpr Value check_fit(Value value, const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
  if constexpr (std::is_integral_v<Value> && sizeof(Value) > sizeof(Narrow)) {
    if (!__builtin_is_constant_evaluated() && static_cast<Value>(static_cast<Narrow>(value)) != value) {
      cairnCountNarrowed({file, line}, static_cast<uint64_t>(value), std::is_signed_v<Value>, 8 * sizeof(Narrow));
    }
  }
  return value;
}

}  // namespace cairn::sdk
