#include "tile/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/rounding.h"

namespace cairn::tile {
namespace {

/// By DType.
constexpr std::array<std::string_view, 15> kElementNames = {
    "i1", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32", "f64", "f8e4m3", "f8e5m2"};

constexpr std::int64_t kBlockBytes = 32;
constexpr std::int64_t kMostElements = std::int64_t{1} << 48;

}  // namespace

std::int64_t count_elements(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count) || count > kMostElements) return kMostElements;
  }
  return count;
}

std::int64_t Type::buffer_bytes() const {
  const auto last = std::find_if(shape.rbegin(), shape.rend(), [](std::int64_t size) { return size > 1; });
  const std::int64_t row = last == shape.rend() ? 1 : *last;
  return count_elements(shape) / row * round_up(row * element_bytes(), kBlockBytes);
}

std::string_view element_name(DType element) { return kElementNames[static_cast<std::size_t>(element)]; }

std::optional<DType> element_named(std::string_view name) {
  const auto* const found = std::ranges::find(kElementNames, name);
  if (found == kElementNames.end()) return std::nullopt;
  return static_cast<DType>(found - kElementNames.begin());
}

std::string to_string(const Type& type) {
  const std::string sizes = type.is_scalar() ? "" : fmt::format("[{}]", fmt::join(type.shape, ", "));
  return fmt::format("{}{}{}", type.is_pointer ? "*" : "", element_name(type.element), sizes);
}

}  // namespace cairn::tile
