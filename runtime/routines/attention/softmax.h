// A vector core turns its half of each task's scores into probabilities, a tile of whole rows at a time.
#pragma once

#include "routines/attention/masks.h"

namespace cann_bench::attention {

class Softmax {
 public:
  __aicore__ inline Softmax(AscendC::TPipe& pipe, const Plan& plan, InputQueue& inputs, OutputQueue& outputs)
      : plan_(plan),
        inputs_(inputs),
        outputs_(outputs),
        tile_length_(plan.selection == Selection::kAll ? kTileLength : ListMask::kTileLength),
        end_mask_(pipe, plan),
        list_mask_(pipe, plan),
        work_(allocate<float>(pipe, tile_length_ / kFloatsPerBlock)),
        results_(allocate<float>(pipe, kMostTileRows)),
        ones_(allocate<float>(pipe, kSpreadLength)) {
    pipe.InitBuffer(inputs, 2, tile_length_ * sizeof(float));
    pipe.InitBuffer(outputs, 2, tile_length_ * sizeof(half) + 2 * kSpreadLength * sizeof(float));
    AscendC::Duplicate(ones_, 1.0F, kSpreadLength);
  }

  __aicore__ inline void run() {
    const Turns turns(plan_, static_cast<int32_t>(AscendC::GetBlockIdx() / 2));
    for (int32_t turn = 0; turn < turns.count(); ++turn) {
      normalise_half(turns.task(turn), turns.scores_address(turn));
      AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(kNormalisedFlag);
    }
  }

 private:
  static constexpr int32_t kTileLength = 12288;
  static constexpr float kLowest = -3.40282347e38F;

  __aicore__ inline void normalise_half(const Task& task, uint64_t scores_address) {
    const bool has_lists = plan_.selection != Selection::kAll;
    const int32_t unit = has_lists && task.positions > 1 ? plan_.block_members : 1;
    const int32_t middle = divide_up(task.rows, 2 * unit) * unit;
    const int32_t first_row = AscendC::GetSubBlockIdx() == 0 ? 0 : middle;
    const int32_t end_row = AscendC::GetSubBlockIdx() == 0 ? middle : task.rows;
    if (first_row == end_row) return AscendC::CrossCoreWaitFlag(kScoredFlag);

    const int32_t width = round_up(task.keys, kLanes);
    const int32_t tile_rows = smaller(tile_length_ / width, kMostTileRows);
    for (int32_t row = first_row; row < end_row;) {
      int32_t rows = smaller(tile_rows, end_row - row);
      if (has_lists) {
        rows = list_mask_.rows_at_once(row, rows);
        list_mask_.prepare(task, row, rows, width);
      }
      if (row == first_row) AscendC::CrossCoreWaitFlag(kScoredFlag);
      normalise_tile(task, row, rows, width, scores_address + row * sizeof(float) * plan_.score_pitch);
      row += rows;
    }
  }

  __aicore__ inline void normalise_tile(const Task& task, int32_t row, int32_t rows, int32_t width, uint64_t address) {
    const Floats empty = inputs_.AllocTensor<float>();
    load_rows(empty, global_tensor<float>(address, 0), plan_.score_pitch, {rows, task.keys, width});
    FloatRows scores{hand_over(inputs_, empty), rows, width};
    AscendC::Muls(scores.data, scores.data, plan_.scale, scores.length());
    if (plan_.selection != Selection::kAll) list_mask_.apply(scores);
    end_mask_.apply(scores, task, row);

    const Floats unsent = outputs_.AllocTensor<float>();
    normalise(scores, unsent, unsent[kSpreadLength]);
    narrow(viewed<uint8_t>(unsent[2 * kSpreadLength]), plan_.dtype(), scores.data, scores.length());
    inputs_.FreeTensor(scores.data);

    Floats full = hand_over(outputs_, unsent);
    store_rows(global_tensor<half>(address, 0), 2 * int64_t{plan_.score_pitch}, viewed<half>(full[2 * kSpreadLength]),
               {rows, task.keys, width});
    if (plan_.parts > 1) {
      AscendC::DataCopy(plan_.maxima(task.number, row), full, rows * kFloatsPerBlock);
      AscendC::DataCopy(plan_.sums(task.number, row), full[kSpreadLength], rows * kFloatsPerBlock);
    }
    outputs_.FreeTensor(full);
  }

  /// The two floors touch only a row that sees no key, and make it zeros.
  __aicore__ inline void normalise(const FloatRows& scores, const Floats& maxima, const Floats& sums) const {
    scores.reduce<Operation::kMaximum>(results_, work_);
    AscendC::Maxs(results_, results_, kLowest, scores.count);
    spread(maxima, results_, scores.count);
    scores.update_each<Operation::kSubtract>(maxima);
    AscendC::Exp(scores.data, scores.data, scores.length());

    scores.reduce<Operation::kAdd>(results_, work_);
    AscendC::Maxs(results_, results_, 1.0F, scores.count);
    spread(sums, results_, scores.count);
    AscendC::Div(work_, ones_, sums, scores.count * kFloatsPerBlock);
    scores.update_each<Operation::kMultiply>(work_);
  }

  const Plan& plan_;
  InputQueue& inputs_;
  OutputQueue& outputs_;
  int32_t tile_length_;
  EndMask end_mask_;
  ListMask list_mask_;
  Floats work_;
  Floats results_;
  Floats ones_;
};

}  // namespace cann_bench::attention
