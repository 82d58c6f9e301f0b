// A cube core's two products for each task: queries by keys, and probabilities by values.
#pragma once

#include "routines/attention/fractals.h"
#include "routines/attention/plan.h"

namespace cann_bench::attention {

class Products {
 public:
  __aicore__ inline explicit Products(const Plan& plan)
      : plan_(plan),
        first_depth_(padded(static_cast<int32_t>(plan.keys[0].channels))),
        depth_(first_depth_ + static_cast<int32_t>(plan.keys[1].channels)) {}

  /// Scores run some tasks ahead, so that the vector cores have theirs while this core weighs the values of another.
  __aicore__ inline void run() {
    const Turns turns(plan_, static_cast<int32_t>(AscendC::GetBlockIdx()));
    const int32_t lead = plan_.slots - 1;
    for (int32_t turn = 0; turn < turns.count() + lead; ++turn) {
      if (turn < turns.count()) score(turns.task(turn), turns.scores_address(turn));
      if (turn >= lead) weigh(turns.task(turn - lead), turns.scores_address(turn - lead));
    }
    if (plan_.parts > 1) AscendC::CrossCoreSetFlag<2, PIPE_FIX>(kWeighedFlag);
    queries_.drain();
    stages_.drain();
    steps_.drain();
    sums_.drain();
  }

 private:
  using Event = AscendC::HardEvent;
  using Position = AscendC::TPosition;

  // L1 holds a task's queries, and stages of either keys, or probabilities with values. Lengths count elements.
  static constexpr int32_t kQueryLength = kMostRows * 576;  ///< As in cuts.py.
  static constexpr int32_t kStages = 3;
  static constexpr int32_t kStageLength = 60 * 1024;
  static constexpr int32_t kStepLength = 16 * 1024;  ///< Half of L0A or L0B.
  static constexpr int32_t kSumsLength = 16 * 1024;  ///< Half of L0C.
  static constexpr int32_t kSide = 128;              ///< Of a square that fills any of those halves.

  __aicore__ inline void score(const Task& task, uint64_t scores_address) {
    const Panel queries{Local<half>(Position::A1, 0, kQueryLength), padded(task.rows)};
    queries_.acquire();
    load_queries(queries, plan_.queries[0], task);
    if (depth_ > first_depth_) load_queries(queries.from(0, first_depth_), plan_.queries[1], task);
    queries_.hand_over(0);

    int32_t panel_keys = kSide;
    while (panel_keys * padded(depth_) > kStageLength) panel_keys /= 2;
    for (int32_t first = 0; first < task.keys; first += panel_keys) {
      const int32_t count = smaller(panel_keys, task.keys - first);
      const int32_t stage = stages_.acquire();
      const Panel keys{stage_at(stage), padded(count)};
      load_keys(keys, plan_.keys[0], task, first, count, 0, static_cast<int32_t>(plan_.keys[0].channels));
      if (depth_ > first_depth_) {
        load_keys(keys.from(0, first_depth_), plan_.keys[1], task, first, count, 0, depth_ - first_depth_);
      }
      stages_.hand_over(stage);

      const int32_t slot = sums_.acquire();
      const Sums sums = sums_at(slot, task);
      for (int32_t channel = 0; channel < depth_; channel += kSide) {
        const int32_t depth = smaller(kSide, depth_ - channel);
        const int32_t step = steps_.acquire();
        queries.from(0, channel).send_rows(left_at(step), 0, task.rows, depth, false);
        keys.from(0, channel).send_fractals(right_at(step), depth);
        multiply(sums, step, task.rows, count, depth, channel == 0);
      }
      stages_.release(stage);
      sums_.hand_over(slot);
      sums.write(global_tensor<float>(scores_address, first), 0, task.rows, count, plan_.score_pitch);
      sums_.release(slot);
    }
    queries_.release(0);
    AscendC::CrossCoreSetFlag<2, PIPE_FIX>(kScoredFlag);
  }

  /// Takes as many channels at once as L0C holds, in a piece for each of its halves.
  __aicore__ inline void weigh(const Task& task, uint64_t scores_address) {
    const int32_t piece_width = task.rows <= kSide / 2 ? 2 * kSide : kSide;
    const auto channels = static_cast<int32_t>(plan_.values.channels);
    AscendC::CrossCoreWaitFlag(kNormalisedFlag);
    for (int32_t channel = 0; channel < channels; channel += 2 * piece_width) {
      weigh_channels(task, scores_address, channel, smaller(2 * piece_width, channels - channel), piece_width);
    }
  }

  __aicore__ inline void weigh_channels(const Task& task, uint64_t scores_address, int32_t channel, int32_t width,
                                        int32_t piece_width) {
    const int32_t height = padded(task.rows);
    int32_t panel_keys = 2 * kSide;
    while (panel_keys * (height + padded(width)) > kStageLength) panel_keys /= 2;
    int32_t slots[2] = {};
    for (int32_t first = 0; first < task.keys; first += panel_keys) {
      const int32_t count = smaller(panel_keys, task.keys - first);
      const int32_t stage = stages_.acquire();
      const Panel weights{stage_at(stage), height};
      const Panel values{stage_at(stage)[height * panel_keys], padded(count)};
      load_keys(values, plan_.values, task, first, count, channel, width);
      weights.load(global_tensor<half>(scores_address, first), task.rows, count, 2 * int64_t{plan_.score_pitch});
      stages_.hand_over(stage);

      for (int32_t piece = 0, column = 0; column < width; ++piece, column += piece_width) {
        const int32_t columns = smaller(piece_width, width - column);
        if (first == 0) slots[piece] = sums_.acquire();
        const Sums sums = sums_at(slots[piece], task);
        add_product(sums, weights, values.from(0, column), task.rows, columns, count, first == 0);
        if (first + count < task.keys) continue;
        sums_.hand_over(slots[piece]);
        write_result(sums, task, channel + column, columns);
        sums_.release(slots[piece]);
      }
      stages_.release(stage);
    }
  }

  __aicore__ inline void add_product(const Sums& sums, const Panel& weights, const Panel& values, int32_t rows,
                                     int32_t columns, int32_t keys, bool starts_sums) {
    const int32_t step_keys = columns <= kSide ? kSide : kSide / 2;
    for (int32_t key = 0; key < keys; key += step_keys) {
      const int32_t depth = smaller(step_keys, keys - key);
      const int32_t step = steps_.acquire();
      weights.from(0, key).send_rows(left_at(step), 0, rows, depth, false);
      values.send_rows(right_at(step), key, depth, columns, true);
      multiply(sums, step, rows, columns, depth, starts_sums && key == 0);
    }
  }

  /// Of a step that has just been filled, and is free afterwards.
  __aicore__ inline void multiply(const Sums& sums, int32_t step, int32_t rows, int32_t columns, int32_t depth,
                                  bool starts_sums) {
    constexpr int32_t kLeastPipelinedFractals = 10;  // With fewer, an Mmad must wait for the one before it.
    AscendC::MmadParams sizes;
    sizes.m = larger(rows, 2);  // A single row would have to be laid out otherwise.
    sizes.n = padded(columns);
    sizes.k = depth;
    sizes.cmatrixInitVal = starts_sums;
    steps_.hand_over(step);
    if (plan_.is_bfloat16 != 0) {
      AscendC::Mmad(sums.data, left_at(step).ReinterpretCast<bfloat16_t>(),
                    right_at(step).ReinterpretCast<bfloat16_t>(), sizes);
    } else {
      AscendC::Mmad(sums.data, left_at(step), right_at(step), sizes);
    }
    if ((rows / kFractalSide) * (sizes.n / kFractalSide) < kLeastPipelinedFractals) AscendC::PipeBarrier<PIPE_M>();
    steps_.release(step);
  }

  /// In as few copies as the strides allow.
  __aicore__ inline void load_queries(const Panel& panel, const Operand& operand, const Task& task) const {
    const AscendC::GlobalTensor<half> source = operand.at<half>(task.batch, task.head, task.position);
    const int32_t members = plan_.block_members;
    const auto channels = static_cast<int32_t>(operand.channels);
    if (operand.position_stride == members * operand.head_stride) {
      panel.load(source, task.rows, channels, operand.head_stride);
    } else if (members <= task.positions) {
      for (int32_t i = 0; i < members; ++i) {
        panel.from(i, 0).load(source[i * operand.head_stride], task.positions, channels, operand.position_stride,
                              members);
      }
    } else {
      for (int32_t i = 0; i < task.positions; ++i) {
        panel.from(i * members, 0).load(source[i * operand.position_stride], members, channels, operand.head_stride);
      }
    }
  }

  /// Or values. In place of an index that names no key it takes the first key, whose score is then hidden.
  __aicore__ inline void load_keys(const Panel& panel, const Operand& operand, const Task& task, int32_t first,
                                   int32_t count, int32_t channel, int32_t width) const {
    const AscendC::GlobalTensor<half> source = operand.at<half>(task.batch, task.key_head, 0)[channel];
    const int64_t stride = operand.position_stride;
    first += task.first_key;
    if (plan_.selection != Selection::kGathered) return panel.load(source[first * stride], count, width, stride);
    const auto list = plan_.indices.at<uint32_t>(task.batch, task.key_head, task.position)[first];
    const auto key_count = static_cast<uint32_t>(plan_.key_count);
    for (int32_t row = 0; row < count; ++row) {
      const uint32_t key = list.GetValue(row);
      panel.from(row, 0).load(source[(key < key_count ? key : 0) * stride], 1, width, width);
    }
  }

  __aicore__ inline void write_result(const Sums& sums, const Task& task, int32_t channel, int32_t columns) const {
    if (plan_.parts > 1) {
      sums.write(plan_.partial(task.number, 0)[channel], 0, task.rows, columns, plan_.partial_pitch);
    } else if (plan_.is_bfloat16 != 0) {
      write_rounded<bfloat16_t>(sums, task, channel, columns, QuantMode_t::F322BF16);
    } else {
      write_rounded<half>(sums, task, channel, columns, QuantMode_t::F322F16);
    }
  }

  template <class T>
  __aicore__ inline void write_rounded(const Sums& sums, const Task& task, int32_t channel, int32_t columns,
                                       QuantMode_t conversion) const {
    const Operand& result = plan_.result;
    const AscendC::GlobalTensor<T> target = result.at<T>(task.batch, task.head, task.position)[channel];
    const int32_t members = plan_.block_members;
    const int64_t stride = members == 1 ? result.position_stride : result.head_stride;
    const int32_t run = result.position_stride == members * stride ? task.rows : members;  // Of evenly spaced rows.
    for (int32_t row = 0, position = 0; row < task.rows; row += run, ++position) {
      sums.write(target[position * result.position_stride], row, run, columns, stride, conversion);
    }
  }

  __aicore__ inline static Local<half> stage_at(int32_t stage) {
    return Local<half>(Position::A1, (kQueryLength + stage * kStageLength) * sizeof(half), kStageLength);
  }
  __aicore__ inline static Local<half> left_at(int32_t step) {
    return Local<half>(Position::A2, step * kStepLength * sizeof(half), kStepLength);
  }
  __aicore__ inline static Local<half> right_at(int32_t step) {
    return Local<half>(Position::B2, step * kStepLength * sizeof(half), kStepLength);
  }
  __aicore__ inline static Sums sums_at(int32_t slot, const Task& task) {
    return {Local<float>(Position::CO1, slot * kSumsLength * sizeof(float), kSumsLength), padded(task.rows)};
  }

  const Plan& plan_;
  int32_t first_depth_;  ///< Where the second channels of queries and keys start in L1.
  int32_t depth_;
  Ring<Event::MTE2_MTE1, Event::MTE1_MTE2, kStages> stages_;
  Ring<Event::MTE2_MTE1, Event::MTE1_MTE2, 1, kStages> queries_;
  Ring<Event::MTE1_M, Event::M_MTE1, 2> steps_;
  Ring<Event::M_FIX, Event::FIX_M, 2> sums_;
};

}  // namespace cann_bench::attention
