// Where a filter's windows lie. Every plan has fields of 8 bytes, which Python packs in the order of their declaration.
#pragma once

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"

namespace cann_bench::conv {

using namespace basics;

/// The side of a fractal, and how many elements of a row are transposed at once.
constexpr int32_t kSide = 16;

__aicore__ inline int32_t whole_sides(int32_t count) { return (count + kSide - 1) & -kSide; }

struct Axis {
  int64_t size;
  int64_t places;  ///< Of the filter, and so the size of the result.
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t before;  ///< The zeros in front of the first element.

  __aicore__ inline int64_t reach() const { return (taps - 1) * dilation + 1; }
};

/// What some neighbouring places read along an axis: `lead` zeros, `count` elements from `first` on, and more zeros.
struct Span {
  int64_t first = 0;
  int32_t lead = 0;
  int32_t count = 0;
  int32_t length = 0;  ///< With all the zeros.

  __aicore__ inline Span() = default;
  __aicore__ inline Span(const Axis& axis, int64_t first_place, int32_t places)
      : length((places - 1) * axis.stride + axis.reach()) {
    const int64_t start = first_place * axis.stride - axis.before;
    first = larger<int64_t>(start, 0);
    count = larger<int64_t>(smaller(start + length, axis.size) - first, 0);
    lead = count > 0 ? first - start : 0;
  }

  __aicore__ inline bool has_zeros() const { return count < length; }
  __aicore__ inline bool lies_like(const Span& other) const { return lead == other.lead && count == other.count; }
};

}  // namespace cann_bench::conv
