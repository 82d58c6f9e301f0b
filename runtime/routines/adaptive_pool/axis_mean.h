// The means of adaptive windows along the middle axis of a tile in UB.
#pragma once

#include "routines/staging/staging.h"

namespace cann_bench::pool {

/// `size` elements, which are pooled to `pooled`.
struct PooledAxis {
  int64_t size, pooled;

  HOST_AND_DEVICE int64_t start(int64_t window) const { return window * size / pooled; }
  HOST_AND_DEVICE int64_t end(int64_t window) const { return divide_up((window + 1) * size, pooled); }
};

/// From [outer, rows, blocks] to [outer, windows, blocks].
struct AxisMeanPlan {
  int32_t size, pooled;  ///< Of the whole axis, of which a tile may hold a part.
  int32_t outer, rows, windows, blocks;
  int32_t taps;  ///< The length of the longest window.

  HOST_AND_DEVICE bool is_needed() const { return size != pooled; }
  HOST_AND_DEVICE bool is_even() const { return taps * pooled == size; }
  HOST_AND_DEVICE int32_t result_repeats() const { return divide_up(outer * windows * blocks, kBlocksPerRepeat); }
  /// In whole repeats, unless they are fewer than one: the padding of a long window's taps would not fit.
  HOST_AND_DEVICE int32_t result_blocks() const {
    return result_repeats() == 1 ? outer * windows * blocks : result_repeats() * kBlocksPerRepeat;
  }
  HOST_AND_DEVICE int32_t gathered_blocks() const {
    return is_needed() ? round_up(taps * result_blocks(), kBlocksPerRepeat) : 0;
  }
  HOST_AND_DEVICE int32_t table_words() const {
    return is_needed() ? gathered_blocks() + result_repeats() * kBlocksPerRepeat : 1;
  }
};

/// One Gatherb fetches each tap of each window, so the number of calls hardly depends on the shape. A window that is
/// too short takes zeros, which each source must have in its block at `zeros_offset` bytes.
class AxisMean {
 public:
  __aicore__ inline AxisMean(Arena& arena, const AxisMeanPlan& plan, int32_t zeros_offset)
      : plan_(plan), zeros_offset_(zeros_offset), table_(arena.take<uint32_t>(plan.table_words())) {}

  /// For tiles that start with that window. `scratch` has room for the gathered blocks.
  __aicore__ inline void prepare(int32_t first_window, const Floats& scratch) const {
    using namespace AscendC;
    if (!plan_.is_needed()) return;
    const int32_t count = plan_.gathered_blocks(), results = plan_.result_blocks();
    const Floats place = scratch, tap = scratch[count], line = scratch[2 * count], outer = scratch[3 * count];
    const Floats start = scratch[4 * count], length = scratch[5 * count], spare = scratch[6 * count];
    CreateVecIndex(place, 0.5F, count);
    divide_down(tap, place, results, count);
    Axpy(place, tap, static_cast<float>(-results), count);
    divide_down(line, place, plan_.blocks, count);
    divide_down(outer, place, plan_.blocks * plan_.windows, count);

    Muls(start, line, static_cast<float>(plan_.size), count);
    Axpy(start, outer, static_cast<float>(-plan_.windows * plan_.size), count);
    Adds(start, start, static_cast<float>(first_window * plan_.size) + 0.5F, count);
    Adds(length, start, static_cast<float>(plan_.size + plan_.pooled - 1), count);
    divide_down(start, start, plan_.pooled, count);
    if (!plan_.is_even()) {
      divide_down(length, length, plan_.pooled, count);
      Sub(length, length, start, count);
      Duplicate(spare, 1.0F, plan_.result_repeats() * kBlocksPerRepeat);
      Div(shares(), spare, length, plan_.result_repeats() * kBlocksPerRepeat);
      Sub(spare, tap, length, count);
      Adds(spare, spare, 1.0F, count);
      Relu(spare, spare, count);
      Axpy(start, spare, static_cast<float>(zeros_offset_), count);  // A tap beyond its window goes out of range.
    }

    Add(start, start, tap, count);
    Sub(start, start, line, count);
    Axpy(start, outer, static_cast<float>(plan_.rows), count);
    Axpy(place, start, static_cast<float>(plan_.blocks), count);
    const int32_t first_row = first_window * plan_.size / plan_.pooled;
    Adds(place, place, static_cast<float>(-first_row * plan_.blocks) - 0.5F, count);
    Muls(place, place, static_cast<float>(kBlockBytes), count);
    Mins(place, place, static_cast<float>(zeros_offset_), count);
    Cast(table_.ReinterpretCast<int32_t>(), place, RoundMode::CAST_RINT, count);
  }

  /// It spoils `from`. Returns what the results must still be divided by.
  __aicore__ inline int32_t apply(const Floats& to, const Floats& from) const {
    const int32_t count = plan_.result_blocks() * kFloatsPerBlock;
    AscendC::Gatherb(to.ReinterpretCast<uint32_t>(), from.ReinterpretCast<uint32_t>(), table_,
                     plan_.gathered_blocks() / kBlocksPerRepeat, {1, kBlocksPerRepeat});
    add_parts(to, plan_.taps, count);
    if (plan_.is_even()) return plan_.taps;
    AscendC::Brcb(from, shares(), plan_.result_repeats(), {1, kBlocksPerRepeat});
    AscendC::Mul(to, to, from, count);
    return 1;
  }

 private:
  /// One over the window's length, for each block of the result.
  __aicore__ inline Floats shares() const { return table_[plan_.gathered_blocks()].ReinterpretCast<float>(); }

  AxisMeanPlan plan_;
  int32_t zeros_offset_;
  Local<uint32_t> table_;
};

}  // namespace cann_bench::pool
