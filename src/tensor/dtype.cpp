#include "tensor/dtype.h"

#include <array>

#include "base/text.h"

namespace cairn {
namespace {

struct Traits {
  std::string_view name;
  std::size_t bytes;
};

// In the order of DType.
constexpr auto kTraits = std::to_array<Traits>({
    {"bool", 1},
    {"int8", 1},
    {"uint8", 1},
    {"int16", 2},
    {"uint16", 2},
    {"int32", 4},
    {"uint32", 4},
    {"int64", 8},
    {"uint64", 8},
    {"float16", 2},
    {"bfloat16", 2},
    {"float32", 4},
    {"float64", 8},
    {"float8_e4m3fn", 1},
    {"float8_e5m2", 1},
});

}  // namespace

std::string_view dtype_name(DType dtype) { return kTraits.at(static_cast<std::size_t>(dtype)).name; }

std::size_t element_bytes(DType dtype) { return kTraits.at(static_cast<std::size_t>(dtype)).bytes; }

std::optional<DType> parse_dtype(std::string_view name) {
  const std::string lower = to_lower(name);
  for (std::size_t index = 0; index < kTraits.size(); ++index) {
    if (kTraits[index].name == lower) return static_cast<DType>(index);
  }
  return std::nullopt;
}

}  // namespace cairn
