// A vector core's queues, and its arithmetic on rows of floats.
//
// A value for each row is held *spread*: as a block of 8 equal floats.
#pragma once

#include "routines/attention/plan.h"

namespace cann_bench::attention {

constexpr int32_t kMostTileRows = 64;
constexpr int32_t kSpreadLength = kMostTileRows * kBlockFloats;

using Floats = Local<float>;
using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;

template <class T>
__aicore__ inline Local<T> allocate(AscendC::TPipe& pipe, int32_t count) {
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, count * sizeof(T));
  return buffer.Get<T>();
}

/// Makes the pipe that takes from a queue wait for the one that has filled the tensor.
template <class Queue, class T>
__aicore__ inline Local<T> pass_through(Queue& queue, const Local<T>& tensor) {
  queue.EnQue(tensor);
  return queue.template DeQue<T>();
}

/// Pitches count elements, and that of UB is whole blocks.
__aicore__ inline void copy_in(const Floats& target, const AscendC::GlobalTensor<float>& source, int32_t rows,
                               int32_t count, int32_t target_pitch, int64_t source_pitch) {
  const AscendC::DataCopyExtParams layout(rows, count * sizeof(float), (source_pitch - count) * sizeof(float),
                                          (target_pitch - count) / kBlockFloats, 0);
  AscendC::DataCopyPad(target, source, layout, AscendC::DataCopyPadExtParams<float>());
}

template <class T>
__aicore__ inline void copy_out(const AscendC::GlobalTensor<T>& target, const Local<T>& source, int32_t rows,
                                int32_t count, int64_t target_pitch, int32_t source_pitch) {
  const AscendC::DataCopyExtParams layout(rows, count * sizeof(T), (source_pitch - count) * sizeof(T) / kBlockBytes,
                                          (target_pitch - count) * sizeof(T), 0);
  AscendC::DataCopyPad(target, source, layout);
}

/// To the dtype of the inputs, whichever it is.
__aicore__ inline void narrow(const Plan& plan, const Local<half>& target, const Floats& source, int32_t count) {
  if (plan.is_bfloat16 != 0) {
    AscendC::Cast(target.ReinterpretCast<bfloat16_t>(), source, AscendC::RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(target, source, AscendC::RoundMode::CAST_RINT, count);
  }
}

__aicore__ inline void spread(const Floats& target, const Floats& source, int32_t rows) {
  AscendC::Brcb(target, source, divide_up(rows, kBlockFloats), {1, kBlockFloats});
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
struct Rows {
  Floats data;
  int32_t count;
  int32_t width;  ///< A multiple of 64.

  __aicore__ inline int32_t length() const { return count * width; }
  __aicore__ inline uint8_t pitch_blocks() const { return static_cast<uint8_t>(width / kBlockFloats); }

  /// Whether that many strips can be taken, and in no more instructions than the rows.
  __aicore__ inline bool prefers_strips(int32_t strips) const {
    constexpr int32_t kMostStrideBlocks = 255;
    return strips <= count && width <= kMostStrideBlocks * kBlockFloats;
  }

  /// Updates each row with its own value, which is spread.
  template <Operation kOperation>
  __aicore__ inline void update_each(const Floats& values) const {
    const int32_t strips = width / kLanes;
    if (prefers_strips(strips)) {
      const AscendC::BinaryRepeatParams strides(1, 1, 0, pitch_blocks(), pitch_blocks(), 1);
      for (int32_t i = 0; i < strips; ++i) update<kOperation>(data[i * kLanes], values, kLanes, count, strides);
    } else {
      const AscendC::BinaryRepeatParams strides(1, 1, 0, kBlockFloats, kBlockFloats, 0);
      for (int32_t i = 0; i < count; ++i) {
        update<kOperation>(data[i * width], values[i * kBlockFloats], kLanes, strips, strides);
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
      AscendC::BlockReduceSum(work, data, length() / kLanes, kLanes, 1, 1, kBlockFloats);
    } else {
      AscendC::BlockReduceMax(work, data, length() / kLanes, kLanes, 1, 1, kBlockFloats);
    }
    const int32_t left = width / kBlockFloats;
    const auto pitch = static_cast<uint8_t>(left / kBlockFloats);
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
