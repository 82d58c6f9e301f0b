// Arithmetic for tiles of whole rows of floats.
//
// A tile's pitch is a multiple of kLanes. It has at most kMostTileRows rows, and only one if its pitch is over
// kMostStridedPitch. Its padding may hold anything.
#pragma once

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"

namespace cann_bench::grouped {

using namespace basics;

constexpr int32_t kLanes = kRepeatBytes / sizeof(float);
constexpr int32_t kMostTileRows = 64;
constexpr int32_t kMostStridedPitch = 31 * kLanes;  ///< A repeat's stride is at most 255 blocks.

/// The largest tile of such rows within `elements`, or one row.
HOST_AND_DEVICE Shape tile_of_rows(int32_t columns, int32_t elements) {
  const int32_t pitch = round_up(columns, kLanes);
  return {pitch > kMostStridedPitch ? 1 : larger(1, smaller(elements / pitch, kMostTileRows)), columns, pitch};
}

/// From one row to the next, for instructions that repeat down a tile.
__aicore__ inline uint8_t row_blocks(Shape shape) { return shape.rows == 1 ? 0 : shape.pitch / kFloatsPerBlock; }

/// x[r, c] *= factors[c].
__aicore__ inline void scale_columns(const Floats& x, const Floats& factors, Shape shape) {
  if (shape.rows * kLanes <= shape.pitch) {
    for (int32_t at = 0; at < shape.rows * shape.pitch; at += shape.pitch) {
      AscendC::Mul(x[at], x[at], factors, shape.columns);
    }
    return;
  }
  const uint8_t step = row_blocks(shape);
  for (int32_t at = 0; at < shape.pitch; at += kLanes) {
    AscendC::Mul(x[at], x[at], factors[at], kLanes, shape.rows, {1, 1, 1, step, step, 0});
  }
}

/// Fills a block with each row's value. Both buffers have room for whole groups of 8 rows.
__aicore__ inline void spread_to_blocks(const Floats& blocks, const Floats& values, int32_t rows) {
  AscendC::Brcb(blocks, values, divide_up(rows, kFloatsPerBlock), {1, kBlocksPerRepeat});
}

/// x[r, c] *= the value of row r, which spread_to_blocks() has put into `blocks`.
__aicore__ inline void scale_rows(const Floats& x, const Floats& blocks, Shape shape) {
  if (shape.rows * kLanes <= shape.pitch) {
    for (int32_t row = 0; row < shape.rows; ++row) {
      const Floats line = x[row * shape.pitch];
      AscendC::Mul(line, line, blocks[row * kFloatsPerBlock], kLanes, shape.pitch / kLanes,
                   {1, 1, 0, kBlocksPerRepeat, kBlocksPerRepeat, 0});
    }
    return;
  }
  const uint8_t step = row_blocks(shape);
  for (int32_t at = 0; at < shape.pitch; at += kLanes) {
    AscendC::Mul(x[at], x[at], blocks, kLanes, shape.rows, {1, 1, 0, step, step, 1});
  }
}

enum class Reduction { kSum, kMax };

template <Reduction kReduction>
__aicore__ inline void accumulate(const Floats& totals, const Floats& x, int32_t lanes, int32_t repeats,
                                  uint8_t total_step, uint8_t step) {
  const AscendC::BinaryRepeatParams steps(1, 1, 1, total_step, step, total_step);
  if constexpr (kReduction == Reduction::kSum) {
    AscendC::Add(totals, x, totals, lanes, repeats, steps);
  } else {
    AscendC::Max(totals, x, totals, lanes, repeats, steps);
  }
}

/// Gives one value for each row, and spoils `x`.
template <Reduction kReduction>
__aicore__ inline void reduce_rows(const Floats& values, const Floats& x, Shape shape) {
  const int32_t whole_repeats = shape.columns / kLanes;
  const uint8_t step = row_blocks(shape);
  int32_t done = kLanes;
  if (shape.rows + 1 < whole_repeats) {
    for (int32_t at = 0; at < shape.rows * shape.pitch; at += shape.pitch) {
      accumulate<kReduction>(x[at], x[at + kLanes], kLanes, whole_repeats - 1, 0, kBlocksPerRepeat);
    }
    done = whole_repeats * kLanes;
  }
  for (; done < shape.columns; done += kLanes) {
    accumulate<kReduction>(x, x[done], smaller(kLanes, shape.columns - done), shape.rows, step, step);
  }
  const int32_t lanes = smaller(kLanes, shape.columns);
  if constexpr (kReduction == Reduction::kSum) {
    AscendC::WholeReduceSum(values, x, lanes, shape.rows, 1, 1, step);
  } else {
    AscendC::WholeReduceMax(values, x, lanes, shape.rows, 1, 1, step, AscendC::ReduceOrder::ORDER_ONLY_VALUE);
  }
}

}  // namespace cann_bench::grouped
