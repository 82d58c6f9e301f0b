// The operations that only move elements.
#include <fmt/core.h>

#include <cstring>

#include "emu/core.h"
#include "tile/run/operations.h"
#include "tile/run/strided.h"

namespace cairn::tile {
namespace {

/// The part of operand 0 that starts at the last operands' offsets.
View find_part(const Call& call, const Shape& part) {
  const Shape& whole = call[0].shape();
  const auto offsets = call.operands.last(whole.size());
  View view = row_major(whole);
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    const std::int64_t first = offsets[axis]->base;
    const std::int64_t reach = (part[axis] - 1) * call.attributes.list[axis];
    if (first < 0 || first >= whole[axis] - reach) {
      call.core.fault(
          "out-of-bounds",
          fmt::format("takes {} indices from {} on along axis {}, of {}", reach + 1, first, axis, whole[axis]),
          "Check the offsets, and the last turn of the loop.");
    }
    view.first += first * view.steps[axis];
    view.steps[axis] *= call.attributes.list[axis];
  }
  return view;
}

/// Where each element of the result is in operand 0.
View find_source(const Call& call, const Shape& to) {
  const Shape& from = call[0].shape();
  const View plain = row_major(from);
  View view = plain;
  if (call.op == Op::kSlice) return find_part(call, to);
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    if (call.op == Op::kPermute) view.steps[axis] = plain.steps[call.attributes.list[axis]];
    if (call.op == Op::kBroadcast && from[axis] == 1) view.steps[axis] = 0;
    if (call.op == Op::kFlip && std::cmp_equal(axis, call.attributes.axis)) {
      view.first = (from[axis] - 1) * plain.steps[axis];
      view.steps[axis] = -plain.steps[axis];
    }
  }
  return view;
}

template <class Lane>
void gather(const Call& call, Lane* to) {
  const AxisSplit source(call[0].shape(), call.attributes.axis);
  const AxisSplit taken(call[1].shape(), call.attributes.axis);
  const Lane* const from = call.lanes<Lane>(0);
  const std::byte* const indices = call.lanes(1);
  for (std::size_t outer = 0, lane = 0; outer < taken.outer; ++outer) {
    for (std::size_t along = 0; along < taken.along; ++along) {
      for (std::size_t inner = 0; inner < taken.inner; ++inner, ++lane) {
        const std::int64_t index = read_lane(*call[1].type, indices, lane);
        if (static_cast<std::uint64_t>(index) < source.along) [[likely]] {
          to[lane] = from[(outer * source.along + index) * source.inner + inner];
          continue;
        }
        to[lane] = call[0].type->is_mask() ? 0 : ~Lane{0};
        if (call.core.repeats_warning("out-of-bounds")) continue;
        call.core.warn("out-of-bounds",
                       fmt::format("takes index {} of {}, and gets another buffer's data", index, source.along),
                       "Clamp the indices, or make sure that no result uses those elements.");
      }
    }
  }
}

}  // namespace

void rearrange(const Call& call, Tile& result) {
  if (call.op == Op::kReshape) return result.set_lanes(lanes_of(call[0], call.pool));
  const Shape& shape = result.shape();
  const std::size_t bytes_each = lane_bytes(*result.type);
  Lanes lanes = call.pool.take(*result.type);
  const auto put = [&](std::size_t operand, const View& where) {
    const Shape& part = call[operand].shape();
    copy_strided(lanes.as(), where, call.lanes(operand), row_major(part), window_of(part), bytes_each);
  };
  if (call.op == Op::kGather) {
    bytes_each == 8 ? gather(call, lanes.as<std::uint64_t>()) : gather(call, lanes.as<std::uint32_t>());
  } else if (call.op == Op::kConcat) {
    View where = row_major(shape);
    put(0, where);
    where.first = call[0].shape()[call.attributes.axis] * where.steps[call.attributes.axis];
    put(1, where);
  } else if (call.op == Op::kInsert) {
    std::memcpy(lanes.as(), call.lanes(0), result.count() * bytes_each);
    put(1, find_part(call, call[1].shape()));
  } else {
    copy_strided(lanes.as(), row_major(shape), call.lanes(0), find_source(call, shape), window_of(shape), bytes_each);
  }
  result.set_lanes(std::move(lanes));
}

}  // namespace cairn::tile
