#include <cmath>

#include "tile/run/integers.h"
#include "tile/run/loops.h"
#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

Loop find_loop(const Call& call) {
  if (call.op == Op::kSelect) return find_integer_loop(call.op, *call[1].type);
  if (!call[0].type->is_float()) return find_integer_loop(call.op, *call[0].type);
  const Loop common = find_simd_loop(call.op, call.attributes.propagates_nan);
  return common != nullptr ? common : find_library_loop(call.op);
}

void offset_pointers(const Call& call, Tile& result) {
  const std::size_t count = result.count();
  const Lanes pointers = lanes_of(call[0], count, call.pool);
  const Lanes indices = lanes_of(call[1], count, call.pool);
  const std::uint64_t scale = element_bytes(result.type->element);
  Lanes moved = call.pool.take(*result.type);
  const auto add = [&]<class Index>(const Index* index) {
    for (std::size_t i = 0; i < count; ++i) {
      moved.as<std::uint64_t>()[i] = pointers.as<std::uint64_t>()[i] + static_cast<std::uint64_t>(index[i]) * scale;
    }
  };
  if (lane_bytes(*call[1].type) == 8) {
    add(indices.as<std::int64_t>());
  } else if (call[1].type->element == DType::kUInt32) {
    add(indices.as<std::uint32_t>());
  } else {
    add(indices.as<std::int32_t>());
  }
  result.set_lanes(std::move(moved));
}

/// Makes the step of a float32 that of a 16-bit type.
void widen_step(const LoopOperands& lanes, DType type) {
  auto* const to = reinterpret_cast<float*>(lanes.to);
  for (std::size_t i = 0; i < lanes.count; ++i) {
    const float from = *lanes.at<float>(0, i);
    if (std::isnan(to[i]) || to[i] == from) continue;
    const float signed_from = from == 0 ? std::copysign(0.0F, to[i]) : from;
    to[i] = step_float(signed_from, std::abs(to[i]) > std::abs(from) ? 1 : -1, type);
  }
}

}  // namespace

void compute_elementwise(const Call& call, Tile& result) {
  if (call.op == Op::kOffset) return offset_pointers(call, result);
  alignas(64) std::array<std::array<std::byte, kChunkLanes * 8>, 3> chunks;  // NOLINT(*-member-init): filled below.
  LoopOperands lanes{.count = 1, .bits = IntegerFormat(*call[0].type).bits};
  for (std::size_t index = 0; index < lanes.from.size(); ++index) {
    if (index >= call.operands.size()) {
      lanes.from[index] = lanes.from[0];
    } else if (call[index].form == Form::kUniform) {
      fill_lanes(chunks[index].data(), kChunkLanes, lane_bytes(*call[index].type), call[index].base);
      lanes.from[index] = chunks[index].data();
    } else {
      lanes.from[index] = call.lanes(index);
      lanes.index_masks[index] = SIZE_MAX;
      lanes.count = result.count();
    }
  }
  Lanes computed = call.pool.take(lanes.count, lane_bytes(*result.type));
  lanes.to = computed.as();
  find_loop(call)(lanes);
  if (call.op == Op::kNextafter && result.type->element != DType::kFloat32) widen_step(lanes, result.type->element);
  if (call.op != Op::kSelect && !is_comparison(call.op)) settle_lanes(lanes.to, lanes.count, *result.type);
  if (lanes.count == 1) return result.set_uniform(read_lane(*result.type, lanes.to, 0));
  result.set_lanes(std::move(computed));
}

}  // namespace cairn::tile
