// How adaptive pooling of [planes, depth, height, width] is cut into tiles.
//
// A *unit* is a band of the output's rows, in one of its slices, in one plane. A tile is the same unit in several
// planes, and has several only if the band is the whole height.
#pragma once

#include <algorithm>

#include "routines/adaptive_pool/axis_mean.h"
#include "routines/basics/ranking.h"

namespace cann_bench::pool {

struct AveragePlan {
  uint64_t x, y;
  DType x_dtype, y_dtype;
  int64_t planes;
  PooledAxis depth, height, width;
  int32_t pitch, pooled_pitch;  ///< Of a row in UB, in elements.
  int32_t tile_planes, band;
  int32_t rows;    ///< How many of a plane's input rows a tile holds.
  bool is_folded;  ///< The band is one row, whose window comes `rows` at a time. These pieces are added up.
  int32_t input_buffers;
  AxisMeanPlan down, across;  ///< The second works on the transposed tile.

  HOST_AND_DEVICE int64_t units() const { return divide_up(height.pooled, band) * depth.pooled * planes; }
  HOST_AND_DEVICE int32_t lines() const { return round_up(tile_planes * band, kFloatsPerBlock); }
  HOST_AND_DEVICE int32_t input_bytes() const { return tile_planes * rows * pitch * bytes_of(x_dtype); }
  HOST_AND_DEVICE int32_t output_bytes() const { return tile_planes * band * pooled_pitch * bytes_of(y_dtype); }

  /// Of each of the two buffers that the stages pass a tile between.
  HOST_AND_DEVICE int32_t work_floats() const {
    const int32_t gathered = larger(down.gathered_blocks(), across.gathered_blocks()) * kFloatsPerBlock;
    return larger(larger(tile_planes * rows * pitch, lines() * larger(pitch, pooled_pitch)), gathered);
  }
};

class AveragePlanner {
 public:
  /// `sizes` has all that comes before `pitch`.
  explicit AveragePlanner(const AveragePlan& sizes) : sizes_(sizes) {
    const int32_t unit = kBlockBytes / smaller(bytes_of(sizes.x_dtype), bytes_of(sizes.y_dtype));
    sizes_.pitch = round_up(sizes.width.size, unit);
    sizes_.pooled_pitch = round_up(sizes.width.pooled, unit);
    sizes_.down = whole_axis(sizes.height);
    sizes_.across = whole_axis(sizes.width);
  }

  /// Within the limits that Python checks, a folded tile of one row always fits.
  AveragePlan best() {
    const PooledAxis height = sizes_.height;
    for (int32_t planes = 1; planes <= sizes_.planes; ++planes) {
      if (!consider(planes, height.pooled, height.size, false)) break;
    }
    for (int32_t band = 1; band < height.pooled; ++band) {
      const int64_t rows = divide_up(band * height.size, height.pooled) + (sizes_.down.is_even() ? 0 : 1);
      if (!consider(1, band, smaller(rows, height.size), false)) break;
    }
    for (int32_t rows = 1; rows <= larger<int64_t>(height.size / height.pooled, 1); ++rows) {
      if (!consider(1, 1, rows, true)) break;
    }
    return fastest_.plan();
  }

 private:
  static AxisMeanPlan whole_axis(PooledAxis axis) {
    int32_t taps = 1;
    for (int64_t i = 0; i < axis.pooled; ++i) taps = larger<int32_t>(taps, axis.end(i) - axis.start(i));
    const int32_t size = axis.size, pooled = axis.pooled;
    return {size, pooled, 1, size, pooled, 0, taps};
  }

  /// False if it does not fit.
  bool consider(int32_t planes, int32_t band, int32_t rows, bool is_folded) {
    AveragePlan plan = sizes_;
    plan.tile_planes = planes;
    plan.band = band;
    plan.rows = rows;
    plan.is_folded = is_folded;
    if (is_folded) plan.down = whole_axis({rows, 1});
    plan.down = {plan.down.size, plan.down.pooled, planes, rows, band, plan.pitch / kFloatsPerBlock, plan.down.taps};
    plan.across.blocks = plan.lines() / kFloatsPerBlock;
    const int64_t work_bytes = plan.work_floats() * sizeof(float);
    const int64_t table_bytes = (plan.down.table_words() + plan.across.table_words()) * sizeof(uint32_t);
    const int64_t free_bytes = ub_bytes_ - 2 * work_bytes - table_bytes - plan.output_bytes();
    plan.input_buffers = smaller<int64_t>(free_bytes / round_up(plan.input_bytes(), Arena::kRoundBytes), 4);
    if (plan.input_buffers < 1 || work_bytes > kMostRepeats * kRepeatBytes) return false;
    fastest_.offer(plan, cycles_of(plan));
    return true;
  }

  /// A rough time for one core, which serves only to rank plans.
  double cycles_of(const AveragePlan& plan) const {
    constexpr double kBytesPerCycle = 17, kCall = 40, kStageCalls = 12, kTableCalls = 30;
    const int64_t units = divide_up(plan.units(), cores_), whole_runs = units / plan.planes;
    const double tiles = static_cast<double>(whole_runs * divide_up(plan.planes, plan.tile_planes) +
                                             divide_up(units % plan.planes, plan.tile_planes)) +
                         (plan.tile_planes > 1 ? 0.5 : 0);
    const int64_t pieces = plan.is_folded ? divide_up(sizes_.down.taps, plan.rows) : 1;
    const double loads = divide_up(plan.depth.size, plan.depth.pooled) * pieces;
    const double gathered = plan.down.gathered_blocks() + plan.across.gathered_blocks();
    const double turned = plan.across.is_needed() ? plan.lines() * (plan.pitch + plan.pooled_pitch) : 0;
    const double adding = loads * (2 * kCall + plan.input_bytes() / 32.0 / bytes_of(plan.x_dtype));
    const double pooling = 2 * kStageCalls * kCall + 0.6 * gathered + turned / 24;
    const double load = plan.input_bytes() / kBytesPerCycle;
    const double loading =
        larger(load * units / plan.tile_planes / tiles, (load + kLatencyCycles) / plan.input_buffers);
    const double waiting = larger(pooling - plan.input_buffers * load, 0.0);  // With all input buffers full.
    const double tile = larger(loads * loading + waiting, adding + pooling);
    const double tables = divide_up(units, plan.planes * plan.depth.pooled) * kTableCalls * (kCall + gathered / 32);
    return tiles * tile + larger(load, tables) + pooling;
  }

  AveragePlan sizes_;
  Fastest<AveragePlan> fastest_;
  int64_t cores_ = vector_cores();
  int64_t ub_bytes_ = usable_ub_bytes();
};

}  // namespace cann_bench::pool
