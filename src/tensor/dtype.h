// Element types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cairn {

enum class DType : std::uint8_t {
  kBool,
  kInt8,
  kUInt8,
  kInt16,
  kUInt16,
  kInt32,
  kUInt32,
  kInt64,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kFloat8E4M3,
  kFloat8E5M2,
};

/// PyTorch's name, without "torch.".
[[nodiscard]] std::string_view dtype_name(DType dtype);

/// The inverse of dtype_name, in any letter case. Also reads fp16, half, torch.float16, DT_FLOAT16 and the like.
[[nodiscard]] std::optional<DType> parse_dtype(std::string_view name);

[[nodiscard]] std::size_t element_bytes(DType dtype);

[[nodiscard]] constexpr bool is_floating(DType dtype) { return dtype >= DType::kFloat16; }
[[nodiscard]] constexpr bool is_integer(DType dtype) { return dtype != DType::kBool && !is_floating(dtype); }

}  // namespace cairn
