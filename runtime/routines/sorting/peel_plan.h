// How a top-k with a small k is cut into tiles for the Peeler, and whether that is quicker than sorting.
#pragma once

#include "routines/sorting/tile_plan.h"

namespace cann_bench::sorting {

/// The low bits of a float that are 0 if it came from a 16-bit float or an 8-bit integer.
constexpr int32_t kPlaceBits = 13;
constexpr int32_t kLastPlace = (1 << kPlaceBits) - 1;

/// A tile is [length, lanes], with a line in each lane.
struct PeelPlan : Selection {
  int32_t outers;
  int32_t columns;
  bool is_gathered;  ///< The tile has all columns of several outers, so a Gather brings it into that shape.

  /// A key has room for its position.
  HOST_AND_DEVICE bool is_packed() const { return order.dtype != DType::kFloat32 && order.dtype != DType::kInt16; }
  HOST_AND_DEVICE int32_t lanes() const { return outers * columns; }
  HOST_AND_DEVICE int32_t slots() const { return round_up(static_cast<int32_t>(length) * lanes(), kCountUnit); }
  HOST_AND_DEVICE int32_t results() const { return round_up(k * lanes(), kCountUnit); }
  HOST_AND_DEVICE int64_t column_blocks() const { return divide_up(inner, columns); }
  HOST_AND_DEVICE int64_t tiles() const { return divide_up(outer, outers) * column_blocks(); }

  [[nodiscard]] bool fits() const {
    constexpr int32_t kRoundingBytes = 5120;
    const int32_t value_bytes = bytes_of(order.dtype);
    const int32_t table_bytes = is_gathered ? 4 : 0;
    const int32_t for_slots = slots() * (value_bytes + 12 + table_bytes) + slots() / 8;
    const int32_t for_results = results() * (value_bytes + index_bytes + 8 + table_bytes + extra_result_bytes);
    return for_slots + for_results + lanes() * (4 + extra_line_bytes) + kRoundingBytes <= kUsableUbBytes;
  }

  /// Roughly, in cycles of the busiest core.
  [[nodiscard]] int64_t cost(int64_t cores) const {
    constexpr int64_t kCallCycles = 30;
    const int64_t pass = slots() / 56 + kCallCycles;
    int64_t fold = pass;
    for (int64_t rows = length; rows > 2; rows = divide_up(rows, 2)) fold += kCallCycles;
    const int64_t spread = length * divide_up(lanes(), kCountUnit) + kCallCycles;
    const int64_t round = is_packed() ? fold + spread + pass + 2 * kCallCycles : 2 * (fold + spread + 2 * pass);
    const int64_t gathers = is_gathered ? (slots() + 2 * results()) / 5 : 0;
    const int64_t vector = 7 * pass + k * round - spread - pass + gathers + results() / 4 + 20 * kCallCycles;
    const int64_t copy = is_gathered ? 0 : length * kRowCopyCycles;
    return divide_up(tiles(), cores) * larger(vector, copy) + (is_gathered ? 16 : 8) * pass;
  }
};

/// Its `outers` is 0 unless it should take fewer cycles than `rival_cost`.
inline PeelPlan plan_peeling(const Selection& selection, int64_t rival_cost) {
  constexpr int32_t kMostSlots = 16384;
  const int64_t cores = vector_cores();
  PeelPlan best{selection, 0, 0, false};
  if (selection.has_origins || is_wide(selection.order.dtype) || selection.length < 2) return best;
  const auto consider = [&](int32_t outers, int32_t columns, bool is_gathered) {
    const PeelPlan plan{selection, outers, columns, is_gathered};
    if (plan.lanes() % 8 != 0 || !plan.fits() || plan.cost(cores) >= rival_cost) return;
    best = plan;
    rival_cost = plan.cost(cores);
  };
  const int64_t most_lanes = kMostSlots / selection.length;
  for (int32_t outers = 1; outers * selection.inner <= most_lanes; ++outers) {
    consider(outers, static_cast<int32_t>(selection.inner), true);
  }
  const int32_t unit = kBlockBytes / bytes_of(selection.order.dtype);
  for (int32_t columns = unit; columns <= most_lanes && selection.inner > 1; columns += unit)
    consider(1, columns, false);
  return best;
}

}  // namespace cann_bench::sorting
