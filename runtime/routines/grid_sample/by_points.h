// Grid sampling from a source in GM whose channels come last, so one copy brings four corners for many channels.
// Points are located a *round* at a time, stored a *block* at a time, and fetched a *step* at a time.
#pragma once

#include "routines/grid_sample/cells.h"
#include "routines/staging/channels_first.h"

namespace cann_bench::pool {

/// How calls pair all blocks of each corner with one block for that corner. A repeat is one corner; or, if that would
/// leave most of it empty, the same block of eight corners.
struct CornerSweep {
  __aicore__ inline CornerSweep(int32_t corners, uint8_t blocks)
      : bytes(blocks * kBlockBytes), mask_bytes(bytes), repeats(corners), strides(1, 1, 0, blocks, blocks, 1) {
    if (blocks > 2) return;
    const uint8_t step = blocks * kBlocksPerRepeat;
    bytes = kBlockBytes;
    mask_bytes = kRepeatBytes;
    repeats = corners / kBlocksPerRepeat;
    strides = AscendC::BinaryRepeatParams(blocks, blocks, 1, step, step, kBlocksPerRepeat);
  }

  int32_t bytes;  ///< Of each corner, in one call.
  int32_t mask_bytes, repeats;
  AscendC::BinaryRepeatParams strides;
};

class PointSampler {
 public:
  /// x is [batch, chunks, places, lanes], with at most 64 lanes.
  __aicore__ inline PointSampler(Arena& arena, const SamplePlan& plan, int32_t lanes)
      : plan_(plan),
        lanes_(lanes),
        block_(plan.cells.step * plan.cells.corners),
        place_bytes_(lanes * bytes_of(plan.x_dtype)),
        block_floats_(block_ * lanes),
        slice_bytes_(plan.cells.sizes[2] > 1 ? plan.places / plan.cells.sizes[2] * place_bytes_ : 0),
        masking_(block_, place_bytes_ / kBlockBytes),
        weighing_(block_, lanes / kFloatsPerBlock),
        corners_(arena, 2, block_ * place_bytes_),
        grid_(arena, 1, plan.cells.round * plan.point_bytes(), 2),
        spare_(arena.take<float>(plan.x_dtype != DType::kFloat32   ? block_floats_
                                 : plan.y_dtype != DType::kFloat32 ? block_floats_ / 2
                                                                   : 1)),
        writer_(arena, plan.y_dtype, lanes, block_, plan.points),
        cells_(arena, plan.cells),
        weights_(arena.take<float>(plan.cells.corners * plan.cells.round)),
        masks_(arena.take<float>(plan.cells.corners * plan.cells.round)),
        results_(arena.take<float>(larger(block_floats_, Cells::scratch_floats(plan.cells)))),
        spread_(arena.take_staggered<float>(block_ * kFloatsPerBlock)) {}

  __aicore__ inline void run() {
    const Portion portion(plan_.batch * plan_.points);
    grid_.clear(plan_.cells.round * plan_.point_bytes());
    int32_t count = load_grid(portion.first, portion.end);
    cells_.prepare(results_);
    for (int64_t point = portion.first; point < portion.end;) {
      order<HardEvent::S_V>();
      cells_.locate(weights_, masks_, grid_.begin_draining(), plan_.grid_dtype, results_);
      grid_.end_draining();
      const int32_t next_count = load_grid(point + count, portion.end);
      order<HardEvent::V_S>();
      sample_round(point / plan_.points, point % plan_.points, count);
      point += count;
      count = next_count;
    }
    corners_.close();
    grid_.close();
    writer_.close();
  }

 private:
  /// Returns the number of points in the round that starts there.
  __aicore__ inline int32_t load_grid(int64_t point, int64_t end) {
    if (point == end) return 0;
    const int32_t bytes = plan_.point_bytes();
    const int32_t count =
        smaller<int64_t>(plan_.cells.round, smaller(end - point, plan_.points - point % plan_.points));
    copy_in(grid_.begin_filling(), plan_.grid + point * bytes, {count * bytes});
    grid_.end_filling();
    return count;
  }

  __aicore__ inline void sample_round(int64_t image, int64_t first_point, int32_t count) {
    const int32_t step = plan_.cells.step, block = block_;
    const int64_t chunks = divide_up(plan_.channels, lanes_);
    for (int64_t chunk = 0; chunk < chunks; ++chunk) {
      const uint64_t source = plan_.x + (image * chunks + chunk) * plan_.places * place_bytes_;
      const int64_t channel = chunk * lanes_;
      const int64_t target = (image * plan_.channels + channel) * plan_.points + first_point;
      for (int32_t first = 0; first < count; first += block) {
        const int32_t points = smaller(block, count - first);
        for (int32_t at = 0; at < points; at += step) {
          fetch(source, first + at, smaller(step, points - at));
          blend(results_[at * lanes_], (first + at) * plan_.cells.corners);
        }
        writer_.write(plan_.y + (target + first) * bytes_of(plan_.y_dtype), results_, spare_.ReinterpretCast<uint8_t>(),
                      points, smaller<int64_t>(lanes_, plan_.channels - channel));
      }
    }
  }

  /// Brings the corners of a step, in the order of their weights.
  __aicore__ inline void fetch(uint64_t source, int32_t first, int32_t count) {
    const CellPlan& cells = plan_.cells;
    const Bytes corners = corners_.begin_filling();
    const auto* origins = (__ubuf__ uint32_t*)cells_.origins[first].GetPhyAddr();
    if (smaller(cells.sizes[0], cells.sizes[1]) < cells.sides) {
      fetch_thin_cells(corners, source, origins, count);
    } else if (cells.corners == 8) {
      fetch_cells<2>(corners, source, origins, count);
    } else {
      fetch_cells<1>(corners, source, origins, count);
    }
    corners_.end_filling();
  }

  /// A read of UB gives two origins, so an odd count is rounded up. Every point of a round has a valid cell.
  template <int32_t kSlices>
  __aicore__ inline void fetch_cells(const Bytes& corners, uint64_t source, const __ubuf__ uint32_t* origins,
                                     int32_t count) const {
    const uint64_t place_bytes = place_bytes_;
    const int32_t sides = plan_.cells.sides, bytes = sides * place_bytes_, pitch = plan_.cells.step * bytes;
    const Rows rows{sides, bytes, plan_.cells.sizes[0] * static_cast<int64_t>(place_bytes), pitch};
    const AscendC::DataCopyExtParams params(sides, bytes, rows.gm_gap_bytes(), rows.ub_gap_blocks(), 0);
    const AscendC::DataCopyPadExtParams<uint8_t> unpadded;
    const auto near = global_tensor<uint8_t>(source, 0), far = global_tensor<uint8_t>(source, slice_bytes_);
    const Bytes far_corners = corners[(kSlices - 1) * 2 * pitch];
    const auto* pairs = reinterpret_cast<const __ubuf__ uint64_t*>(origins);
    for (int32_t to = 0; to < count * bytes; to += 2 * bytes) {
      const uint64_t pair = *pairs++;
      const uint64_t even = static_cast<uint32_t>(pair) * place_bytes, odd = (pair >> 32) * place_bytes;
      AscendC::DataCopyPad(corners[to], near[even], params, unpadded);
      AscendC::DataCopyPad(corners[to + bytes], near[odd], params, unpadded);
      if constexpr (kSlices == 2) {
        AscendC::DataCopyPad(far_corners[to], far[even], params, unpadded);
        AscendC::DataCopyPad(far_corners[to + bytes], far[odd], params, unpadded);
      }
    }
  }

  /// In an image of one row or column, the corners that do not exist repeat those that do.
  __aicore__ inline void fetch_thin_cells(const Bytes& corners, uint64_t source, const __ubuf__ uint32_t* origins,
                                          int32_t count) const {
    const CellPlan& cells = plan_.cells;
    const int64_t across = cells.sizes[0] > 1 ? place_bytes_ : 0, down = cells.sizes[1] > 1 ? place_bytes_ : 0;
    for (int32_t point = 0; point < count; ++point) {
      const uint64_t from = source + static_cast<uint64_t>(origins[point]) * place_bytes_;
      for (int32_t corner = 0; corner < cells.corners; ++corner) {
        copy_in(corners[((corner / 2 * cells.step + point) * 2 + corner % 2) * place_bytes_],
                from + corner % 2 * across + corner / 2 % 2 * down + corner / 4 * slice_bytes_, {place_bytes_});
      }
    }
  }

  __aicore__ inline void blend(const Floats& results, int32_t first_corner) {
    using namespace AscendC;
    const uint8_t blocks = lanes_ / kFloatsPerBlock, pair_blocks = 2 * blocks;
    spread(masks_[first_corner]);
    const Bytes raw = corners_.begin_draining();
    const Local<uint16_t> bits = raw.ReinterpretCast<uint16_t>(), masks = spread_.ReinterpretCast<uint16_t>();
    for (int32_t at = 0; at < place_bytes_ / 2; at += masking_.bytes / 2) {
      And(bits[at], bits[at], masks, masking_.mask_bytes / 2, masking_.repeats, masking_.strides);
    }
    const bool is_nearest = plan_.cells.sides == 1;
    const Floats values = widened(raw, plan_.x_dtype, is_nearest ? results : spare_, block_floats_);
    if (!is_nearest) {
      spread(weights_[first_corner]);
      for (int32_t at = 0; at < lanes_; at += weighing_.bytes / 4) {
        Mul(values[at], values[at], spread_, weighing_.mask_bytes / 4, weighing_.repeats, weighing_.strides);
      }
      add_parts(values, plan_.cells.corners / 2, 2 * plan_.cells.step * lanes_);
      Add(results, values, values[lanes_], lanes_, plan_.cells.step, {1, 1, 1, blocks, pair_blocks, pair_blocks});
    } else if (plan_.x_dtype == DType::kFloat32) {
      Muls(results, values, 1.0F, block_floats_);
    }
    corners_.end_draining();
  }

  __aicore__ inline void spread(const Floats& values) const {
    AscendC::Brcb(spread_, values, block_ / kBlocksPerRepeat, {1, kBlocksPerRepeat});
  }

  const SamplePlan& plan_;
  int32_t lanes_, block_, place_bytes_, block_floats_;
  int64_t slice_bytes_;  ///< From a cell's near corners to its far ones.
  CornerSweep masking_, weighing_;
  InputRing corners_, grid_;
  Floats spare_;
  ChannelsFirstWriter writer_;
  Cells cells_;
  Floats weights_, masks_;
  Floats results_;  ///< A block's, as [points, lanes]. Between rounds it is the cells' scratch.
  Floats spread_;
};

}  // namespace cann_bench::pool
