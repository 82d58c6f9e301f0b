// Joins the results of the parts of the keys. Each weighs as much as its sum of exponentials, under a common maximum.
#pragma once

#include "routines/attention/rows.h"

namespace cann_bench::attention {

class Merge {
 public:
  /// Each queue has two buffers, for at least merged_rows rows of all parts.
  __aicore__ inline Merge(const Plan& plan, InputQueue& inputs, OutputQueue& outputs)
      : plan_(plan), inputs_(inputs), outputs_(outputs) {}

  /// All vector cores share the rows.
  __aicore__ inline void run() {
    const int32_t block_pieces = divide_up(plan_.block_rows(), plan_.merged_rows);
    const int32_t pieces = plan_.tasks / plan_.parts * block_pieces;
    for (auto piece = static_cast<int32_t>(AscendC::GetBlockIdx()); piece < pieces; piece += 2 * plan_.cores) {
      const Task first_part(plan_, piece / block_pieces * plan_.parts);
      const int32_t row = piece % block_pieces * plan_.merged_rows;
      if (row < first_part.rows) merge(first_part, row, smaller(plan_.merged_rows, first_part.rows - row));
    }
  }

 private:
  static constexpr int32_t kStatisticLength = 1024;  ///< Spread values of 128 rows, which is all that UB holds.

  __aicore__ inline void merge(const Task& task, int32_t row, int32_t rows) {
    const int32_t pitch = plan_.partial_pitch;
    Floats weights = weights_of(task, row, rows);
    const Floats empty = inputs_.AllocTensor<float>();
    load_rows(empty, plan_.partial(task.number, row), int64_t{plan_.block_rows()} * pitch,
              {plan_.parts, rows * pitch, rows * pitch});
    FloatRows partials{hand_over(inputs_, empty), plan_.parts * rows, pitch};
    partials.update_each<Operation::kMultiply>(weights);
    inputs_.FreeTensor(weights);
    fold<Operation::kAdd>(partials.data, rows * pitch);

    const Local<half> unsent = outputs_.AllocTensor<half>();
    narrow(viewed<uint8_t>(unsent), plan_.dtype(), partials.data, rows * pitch);
    inputs_.FreeTensor(partials.data);
    Local<half> full = hand_over(outputs_, unsent);
    const auto channels = static_cast<int32_t>(plan_.result.channels);
    for (int32_t i = 0; i < rows; ++i) {
      const int32_t position = (row + i) / plan_.block_members;
      const int32_t member = row + i - position * plan_.block_members;
      store_run(plan_.result.at<half>(task.batch, task.head + member, task.position + position), full[i * pitch],
                channels);
    }
    outputs_.FreeTensor(full);
  }

  /// Spread, for each part and row, in a buffer of the inputs' queue.
  __aicore__ inline Floats weights_of(const Task& task, int32_t row, int32_t rows) {
    const int32_t length = rows * kFloatsPerBlock;
    const int32_t all = plan_.parts * length;
    const int32_t part_pitch = 2 * plan_.block_rows() * kFloatsPerBlock;
    const Floats empty = inputs_.AllocTensor<float>();
    load_rows(empty, plan_.maxima(task.number, row), part_pitch, {plan_.parts, length, length});
    load_rows(empty[kStatisticLength], plan_.sums(task.number, row), part_pitch, {plan_.parts, length, length});
    const Floats weights = hand_over(inputs_, empty);
    const Floats common = weights[2 * kStatisticLength];
    const AscendC::BinaryRepeatParams each_part(1, 1, 1, rows, rows, 0);

    AscendC::Adds(common, weights, 0.0F, all);
    fold<Operation::kMaximum>(common, length);
    AscendC::Sub(weights, weights, common, length, plan_.parts, each_part);
    AscendC::Exp(weights, weights, all);
    AscendC::Mul(weights, weights, weights[kStatisticLength], all);
    AscendC::Adds(common, weights, 0.0F, all);
    fold<Operation::kAdd>(common, length);
    AscendC::Div(weights, weights, common, length, plan_.parts, each_part);
    return weights;
  }

  /// Of `length` values for each part, into the first part's.
  template <Operation kOperation>
  __aicore__ inline void fold(const Floats& values, int32_t length) const {
    for (int32_t left = plan_.parts; left > 1; left -= left / 2) {
      update<kOperation>(values, values[(left - left / 2) * length], left / 2 * length);
    }
  }

  const Plan& plan_;
  InputQueue& inputs_;
  OutputQueue& outputs_;
};

}  // namespace cann_bench::attention
