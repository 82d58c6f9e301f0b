#include "tensor/tensor.h"

#include <fmt/ranges.h>

#include "base/error.h"

namespace cairn {

std::uint64_t element_count(const Shape& shape) {
  constexpr std::uint64_t kMostElements = std::uint64_t{1} << 56;
  std::uint64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size < 0) throw InputError(fmt::format("shape {} has a negative size", format_shape(shape)));
    if (__builtin_mul_overflow(count, size, &count) || count > kMostElements) {
      throw InputError(fmt::format("shape {} has more than 2^56 elements", format_shape(shape)));
    }
  }
  return count;
}

std::string format_shape(const Shape& shape) { return fmt::format("{}", shape); }

}  // namespace cairn
