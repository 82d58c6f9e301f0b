// The operations along an axis. Sums of 16-bit floats are kept in float32 and rounded once.
#include <algorithm>
#include <cmath>
#include <vector>

#include "tile/run/integers.h"
#include "tile/run/lane_types.h"
#include "tile/run/loops.h"
#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

template <class T>
bool is_nan(T value) {
  if constexpr (std::is_same_v<T, float>) return std::isnan(value);
  return false;
}

/// Calls `visit` with a function that combines two elements.
template <class T, class Visit>
void with_combiner(const Attributes& attributes, const Visit& visit) {
  const Op kind = attributes.kind.value_or(Op::kAdd);
  if constexpr (std::is_same_v<T, float>) {
    if (kind == Op::kAdd) return visit([](float a, float b) { return a + b; });
    if (kind == Op::kMul) return visit([](float a, float b) { return a * b; });
    // std::max and std::min give their first operand if either is a NaN.
    if (attributes.propagates_nan) {
      if (kind == Op::kMax) return visit([](float a, float b) { return is_nan(b) ? b : std::max(a, b); });
      return visit([](float a, float b) { return is_nan(b) ? b : std::min(a, b); });
    }
    if (kind == Op::kMax) return visit([](float a, float b) { return is_nan(a) ? b : std::max(a, b); });
    visit([](float a, float b) { return is_nan(a) ? b : std::min(a, b); });
  } else {
    if (kind == Op::kAdd) return visit([](T a, T b) { return compute_integer(Op::kAdd, a, b, 0); });
    visit([kind](T a, T b) { return compute_integer(kind, a, b, 8 * sizeof(T)); });
  }
}

template <class T, class Combine>
void combine_rows(T* to, const T* a, const T* b, std::size_t count, const Combine& combine) {
  std::size_t done = 0;
  // `to` may be `a`. A chunk is read before it is written, so the compiler can vectorise it.
  for (; done + kChunkLanes <= count; done += kChunkLanes) {
    std::array<T, kChunkLanes> chunk;
    for (std::size_t i = 0; i < kChunkLanes; ++i) chunk[i] = combine(a[done + i], b[done + i]);
    std::ranges::copy(chunk, to + done);
  }
  for (; done < count; ++done) to[done] = combine(a[done], b[done]);
}

/// By halves, as the chip does, so a sum's error grows only with the logarithm of its length.
template <class T, class Combine>
void reduce(T* to, const T* from, const AxisSplit& split, T* scratch, const Combine& combine) {
  const std::size_t inner = split.inner;
  for (std::size_t outer = 0; outer < split.outer; ++outer) {
    const T* rows = from + outer * split.along * inner;
    for (std::size_t left = split.along; left > 1; rows = scratch) {
      const std::size_t pairs = left / 2;
      left -= pairs;
      if (left > pairs && rows != scratch) std::copy_n(rows + pairs * inner, inner, scratch + pairs * inner);
      combine_rows(scratch, rows, rows + left * inner, pairs * inner, combine);
    }
    std::copy_n(rows, inner, to + outer * inner);
  }
}

template <class T, class Combine>
void scan(T* to, const T* from, const AxisSplit& split, bool is_reversed, const Combine& combine) {
  const auto step = static_cast<std::ptrdiff_t>(split.inner) * (is_reversed ? -1 : 1);
  for (std::size_t outer = 0; outer < split.outer; ++outer) {
    std::size_t at = (outer * split.along + (is_reversed ? split.along - 1 : 0)) * split.inner;
    std::copy_n(from + at, split.inner, to + at);
    for (std::size_t along = 1; along < split.along; ++along) {
      at += step;
      combine_rows(to + at, to + at - step, from + at, split.inner, combine);
    }
  }
}

/// Calls `visit(line, first)` for each line along the axis, with the index of its first element.
template <class Visit>
void for_each_line(const AxisSplit& split, const Visit& visit) {
  for (std::size_t outer = 0; outer < split.outer; ++outer) {
    for (std::size_t inner = 0; inner < split.inner; ++inner) {
      visit(outer * split.inner + inner, outer * split.along * split.inner + inner);
    }
  }
}

template <class T>
void find_extremes(std::int32_t* to, const T* from, const AxisSplit& split, const Attributes& attributes) {
  const auto beats = [&](T a, T b) {
    if (is_nan(a) || is_nan(b)) return is_nan(a) != is_nan(b) && is_nan(a) == attributes.propagates_nan;
    return attributes.kind == Op::kArgmax ? a > b : a < b;
  };
  for_each_line(split, [&](std::size_t line, std::size_t first) {
    std::size_t best = 0;
    for (std::size_t along = 1; along < split.along; ++along) {
      const T leader = from[first + best * split.inner];
      const T next = from[first + along * split.inner];
      if (attributes.takes_last_tie ? !beats(leader, next) : beats(next, leader)) best = along;
    }
    to[line] = static_cast<std::int32_t>(best);
  });
}

/// NaN counts as the largest value.
template <class T>
void sort(T* to, const T* from, const AxisSplit& split, bool is_descending) {
  std::vector<T> line(split.along);
  for_each_line(split, [&](std::size_t, std::size_t first) {
    for (std::size_t along = 0; along < split.along; ++along) line[along] = from[first + along * split.inner];
    std::ranges::sort(line, [](T a, T b) { return a < b || (is_nan(b) && !is_nan(a)); });
    if (is_descending) std::ranges::reverse(line);
    for (std::size_t along = 0; along < split.along; ++along) to[first + along * split.inner] = line[along];
  });
}

void count_values(const Call& call, std::span<std::int32_t> bins) {
  std::ranges::fill(bins, 0);
  const std::size_t count = call[0].count();
  const Lanes mask = call.operands.size() > 1 ? lanes_of(call[1], count, call.pool) : Lanes();
  for (std::size_t lane = 0; lane < count; ++lane) {
    const auto value = static_cast<std::uint64_t>(read_lane(*call[0].type, call.lanes(0), lane));
    if (value < bins.size() && (!mask || mask.as<std::int32_t>()[lane] != 0)) ++bins[value];
  }
}

template <class T>
void fold_axis(const Call& call, const Lanes& result) {
  const Attributes& attributes = call.attributes;
  const AxisSplit split(call[0].shape(), attributes.axis);
  const T* const from = call.lanes<T>(0);
  if (call.op == Op::kSort) return sort(result.as<T>(), from, split, attributes.is_descending);
  if (attributes.kind == Op::kArgmax || attributes.kind == Op::kArgmin) {
    return find_extremes(result.as<std::int32_t>(), from, split, attributes);
  }
  with_combiner<T>(attributes, [&](const auto& combine) {
    if (call.op == Op::kScan) return scan(result.as<T>(), from, split, attributes.is_reversed, combine);
    const Lanes scratch = call.pool.take((split.along + 1) / 2 * split.inner, sizeof(T));
    reduce(result.as<T>(), from, split, scratch.as<T>(), combine);
  });
}

}  // namespace

void fold(const Call& call, Tile& result) {
  Lanes lanes = call.pool.take(*result.type);
  if (call.op == Op::kHistogram) {
    count_values(call, {lanes.as<std::int32_t>(), result.count()});
  } else {
    with_lane_type(*call[0].type, [&]<class T>(T) { fold_axis<T>(call, lanes); });
    settle_lanes(lanes.as(), result.count(), *result.type);
  }
  result.set_lanes(std::move(lanes));
}

}  // namespace cairn::tile
