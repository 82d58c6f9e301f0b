#include "tile/run/tile.h"

#include <algorithm>

#include "tile/run/strided.h"

namespace cairn::tile {
namespace {

/// Returns the lane after the last.
template <class Lane>
Lane* write_affine(Lane* to, const Tile& tile, std::size_t axis, std::int64_t first) {
  const std::int64_t size = tile.shape()[axis];
  const std::int64_t step = tile.steps[axis];
  if (axis + 1 < tile.shape().size()) {
    for (std::int64_t index = 0; index < size; ++index) to = write_affine(to, tile, axis + 1, first + index * step);
    return to;
  }
  auto value = static_cast<Lane>(first);
  for (std::int64_t index = 0; index < size; ++index, value += static_cast<Lane>(step)) to[index] = value;
  return to + size;
}

void write_box(std::byte* to, const Tile& tile) {
  constexpr std::int32_t kTrue = 1;
  fill_lanes(to, tile.count(), sizeof kTrue, 0);
  Window inside{tile.shape().size()};
  View lanes = row_major(tile.shape());
  for (std::size_t axis = 0; axis < inside.rank; ++axis) {
    inside.sizes[axis] = tile.box[axis].end - tile.box[axis].begin;
    lanes.first += tile.box[axis].begin * lanes.steps[axis];
  }
  copy_strided(to, lanes, reinterpret_cast<const std::byte*>(&kTrue), {}, inside, sizeof kTrue);
}

}  // namespace

void Tile::set_lanes(Lanes filled) {
  if (count() == 1) return set_uniform(read_lane(*type, filled.as(), 0));
  form = Form::kDense;
  lanes = std::move(filled);
}

std::int64_t read_lane(const Type& type, const std::byte* lanes, std::size_t index) {
  if (lane_bytes(type) == 8) return reinterpret_cast<const std::int64_t*>(lanes)[index];
  if (type.is_float() || type.element == DType::kUInt32) return reinterpret_cast<const std::uint32_t*>(lanes)[index];
  return reinterpret_cast<const std::int32_t*>(lanes)[index];
}

void fill_lanes(std::byte* lanes, std::size_t count, std::size_t bytes_each, std::int64_t value) {
  if (bytes_each == 8) {
    std::fill_n(reinterpret_cast<std::int64_t*>(lanes), count, value);
  } else {
    std::fill_n(reinterpret_cast<std::int32_t*>(lanes), count, static_cast<std::int32_t>(value));
  }
}

const Lanes& lanes_of(const Tile& tile, LanePool& pool) {
  if (tile.lanes) return tile.lanes;
  tile.lanes = pool.take(*tile.type);
  if (tile.form == Form::kUniform) {
    fill_lanes(tile.lanes.as(), tile.count(), lane_bytes(*tile.type), tile.base);
  } else if (tile.form == Form::kBox) {
    write_box(tile.lanes.as(), tile);
  } else if (lane_bytes(*tile.type) == 8) {
    write_affine(tile.lanes.as<std::uint64_t>(), tile, 0, tile.base);
  } else {
    write_affine(tile.lanes.as<std::uint32_t>(), tile, 0, tile.base);
  }
  return tile.lanes;
}

Lanes lanes_of(const Tile& tile, std::size_t count, LanePool& pool) {
  if (tile.count() == count) return lanes_of(tile, pool);
  Lanes lanes = pool.take(count, lane_bytes(*tile.type));
  fill_lanes(lanes.as(), count, lane_bytes(*tile.type), tile.base);
  return lanes;
}

}  // namespace cairn::tile
