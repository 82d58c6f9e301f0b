// A vector core's arithmetic on rows of floats.
//
// A value for each row is held *spread*: as a block of 8 equal floats.
#pragma once

#include "routines/attention/plan.h"
#include "routines/basics/copies.h"
#include "routines/basics/floats.h"

namespace cann_bench::attention {

constexpr int32_t kMostTileRows = 64;
constexpr int32_t kSpreadLength = kMostTileRows * kFloatsPerBlock;

__aicore__ inline void spread(const Floats& target, const Floats& source, int32_t rows) {
  AscendC::Brcb(target, source, divide_up(rows, kFloatsPerBlock), {1, kFloatsPerBlock});
}

enum class Operation : uint8_t { kAdd, kSubtract, kMultiply, kMaximum };

/// target = target OPERATION operand. `extent` is a count, or a mask with repeats and strides.
template <Operation kOperation, class... Extent>
__aicore__ inline void update(const Floats& target, const Floats& operand, const Extent&... extent) {
  if constexpr (kOperation == Operation::kAdd) AscendC::Add(target, target, operand, extent...);
  if constexpr (kOperation == Operation::kSubtract) AscendC::Sub(target, target, operand, extent...);
  if constexpr (kOperation == Operation::kMultiply) AscendC::Mul(target, target, operand, extent...);
  if constexpr (kOperation == Operation::kMaximum) AscendC::Max(target, target, operand, extent...);
}

/// Rows that follow each other in UB. An instruction takes a row, or a *strip* of 64 columns.
struct FloatRows {
  Floats data;
  int32_t count;
  int32_t width;  ///< A multiple of 64.

  __aicore__ inline int32_t length() const { return count * width; }
  __aicore__ inline uint8_t pitch_blocks() const { return static_cast<uint8_t>(width / kFloatsPerBlock); }

  /// Whether that many strips can be taken, and in no more instructions than the rows.
  __aicore__ inline bool prefers_strips(int32_t strips) const {
    constexpr int32_t kMostStrideBlocks = 255;
    return strips <= count && width <= kMostStrideBlocks * kFloatsPerBlock;
  }

  /// Updates each row with its own value, which is spread.
  template <Operation kOperation>
  __aicore__ inline void update_each(const Floats& values) const {
    const int32_t strips = width / kLanes;
    if (prefers_strips(strips)) {
      const AscendC::BinaryRepeatParams strides(1, 1, 0, pitch_blocks(), pitch_blocks(), 1);
      for (int32_t i = 0; i < strips; ++i) update<kOperation>(data[i * kLanes], values, kLanes, count, strides);
    } else {
      const AscendC::BinaryRepeatParams strides(1, 1, 0, kFloatsPerBlock, kFloatsPerBlock, 0);
      for (int32_t i = 0; i < count; ++i) {
        update<kOperation>(data[i * width], values[i * kFloatsPerBlock], kLanes, strips, strides);
      }
    }
  }

  __aicore__ inline void add_to_all(const Floats& row) const {
    if (prefers_strips(width / kLanes)) {
      const AscendC::BinaryRepeatParams strides(1, 1, 1, pitch_blocks(), pitch_blocks(), 0);
      for (int32_t i = 0; i < width; i += kLanes) update<Operation::kAdd>(data[i], row[i], kLanes, count, strides);
    } else {
      for (int32_t i = 0; i < count; ++i) update<Operation::kAdd>(data[i * width], row, width);
    }
  }

  /// The sum or the maximum of each row. `work` has room for an eighth of the rows.
  template <Operation kOperation>
  __aicore__ inline void reduce(const Floats& results, const Floats& work) const {
    if constexpr (kOperation == Operation::kAdd) {
      AscendC::BlockReduceSum(work, data, length() / kLanes, kLanes, 1, 1, kFloatsPerBlock);
    } else {
      AscendC::BlockReduceMax(work, data, length() / kLanes, kLanes, 1, 1, kFloatsPerBlock);
    }
    const int32_t left = width / kFloatsPerBlock;
    const auto pitch = static_cast<uint8_t>(left / kFloatsPerBlock);
    const AscendC::BinaryRepeatParams strides(1, 1, 1, pitch, pitch, pitch);
    for (int32_t i = kLanes; i < left; i += kLanes) {
      update<kOperation>(work, work[i], smaller(kLanes, left - i), count, strides);
    }
    if constexpr (kOperation == Operation::kAdd) {
      AscendC::WholeReduceSum(results, work, smaller(kLanes, left), count, 1, 1, pitch);
    } else {
      AscendC::WholeReduceMax(results, work, smaller(kLanes, left), count, 1, 1, pitch,
                              AscendC::ReduceOrder::ORDER_ONLY_VALUE);
    }
  }
};

}  // namespace cann_bench::attention
