// A dense, row-major tensor whose bytes someone else owns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tensor/dtype.h"

namespace cairn {

using Shape = std::vector<std::int64_t>;

/// 1 for rank 0. Throws InputError if a size is negative or the count passes 2^56.
[[nodiscard]] std::uint64_t element_count(const Shape& shape);

/// "[2, 3]".
[[nodiscard]] std::string format_shape(const Shape& shape);

struct TensorType {
  DType dtype = DType::kFloat32;
  Shape shape;

  [[nodiscard]] std::uint64_t elements() const { return element_count(shape); }
  [[nodiscard]] std::uint64_t bytes() const { return elements() * element_bytes(dtype); }
  bool operator==(const TensorType&) const = default;
};

struct TensorView : TensorType {
  const std::byte* data = nullptr;
};

}  // namespace cairn
