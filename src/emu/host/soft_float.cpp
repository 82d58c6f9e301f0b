// The calls that clang makes to narrow to __bf16. libgcc has them only from version 13.
// They return _Float16, which travels in the same register: returning __bf16 could make clang call them again.
#include <bit>
#include <cmath>

#include "cairn/device.h"
#include "tensor/float16.h"

extern "C" {

CAIRN_EXPORT _Float16 __truncsfbf2(float value) { return std::bit_cast<_Float16>(cairn::bfloat16_from_float(value)); }

/// Rounds to odd on the way, so that rounding twice gives what rounding once would.
CAIRN_EXPORT _Float16 __truncdfbf2(double value) {
  const auto nearest = static_cast<float>(value);
  auto bits = std::bit_cast<std::uint32_t>(nearest);
  if (nearest != value && !std::isnan(value)) bits = (bits - (std::fabs(nearest) > std::fabs(value) ? 1 : 0)) | 1;
  return __truncsfbf2(std::bit_cast<float>(bits));
}

}  // extern "C"
