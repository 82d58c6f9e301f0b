// The graph engine's shape, which tiling helpers take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  /// 0 for a dimension that the shape lacks.
  int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }

  /// 0 if it succeeds.
  uint32_t SetDim(size_t index, int64_t size) {
    if (index >= dims_.size()) return UINT32_MAX;
    dims_[index] = size;
    return 0;
  }

  /// The number of elements: 0 with no dimensions, and -1 if one is unknown or the product overflows.
  int64_t GetShapeSize() const {
    int64_t product = dims_.empty() ? 0 : 1;
    for (const int64_t size : dims_) {
      if (size < 0 || __builtin_mul_overflow(product, size, &product)) return -1;
    }
    return product;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
