#include "tensor/dtype.h"

#include <array>
#include <utility>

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

// `float`, `int` and `long` are as in PyTorch and in Ascend C.
constexpr auto kAliases = std::to_array<std::pair<std::string_view, DType>>({
    {"boolean", DType::kBool},
    {"short", DType::kInt16},
    {"int", DType::kInt32},
    {"long", DType::kInt64},
    {"half", DType::kFloat16},
    {"fp16", DType::kFloat16},
    {"f16", DType::kFloat16},
    {"bf16", DType::kBFloat16},
    {"float", DType::kFloat32},
    {"fp32", DType::kFloat32},
    {"f32", DType::kFloat32},
    {"double", DType::kFloat64},
    {"fp64", DType::kFloat64},
    {"f64", DType::kFloat64},
});

}  // namespace

std::string_view dtype_name(DType dtype) { return kTraits.at(static_cast<std::size_t>(dtype)).name; }

std::size_t element_bytes(DType dtype) { return kTraits.at(static_cast<std::size_t>(dtype)).bytes; }

std::optional<DType> parse_dtype(std::string_view name) {
  const std::string lower = to_lower(trim(name));
  std::string_view bare = lower;
  const bool is_numpy = bare.starts_with("np.") || bare.starts_with("numpy.");
  for (const std::string_view prefix : {"torch.", "np.", "numpy.", "dt_", "acl_"}) {
    if (lower.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  if (bare.ends_with("_t")) bare.remove_suffix(2);
  for (std::size_t index = 0; index < kTraits.size(); ++index) {
    if (kTraits[index].name == bare) return static_cast<DType>(index);
  }
  for (const auto& [alias, dtype] : kAliases) {
    if (alias == bare && !is_numpy) return dtype;  // NumPy's `float` and `int` have 64 bits.
  }
  return std::nullopt;
}

}  // namespace cairn
