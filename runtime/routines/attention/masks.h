// Sets the scores of the keys that a query does not see to -inf.
#pragma once

#include "routines/attention/rows.h"

namespace cann_bench::attention {

/// Hides the keys past the diagonal, and the padding at the end of the rows.
class EndMask {
 public:
  __aicore__ inline EndMask(AscendC::TPipe& pipe, const Plan& plan)
      : plan_(plan),
        columns_(allocate<float>(pipe, kMostColumns)),
        positions_(allocate<float>(pipe, kMostRows * kFloatsPerBlock)),
        ends_(allocate<float>(pipe, kSpreadLength)),
        is_seen_(allocate<Mask>(pipe, kMostTileRows * kLanes / 8)) {
    AscendC::CreateVecIndex(columns_, 0.0F, kMostColumns);
    AscendC::Adds(ends_, columns_, 0.5F, kMostRows);
    AscendC::Muls(ends_, ends_, 1.0F / static_cast<float>(plan.block_members), kMostRows);
    AscendC::Cast(ends_[kMostRows], ends_, AscendC::RoundMode::CAST_FLOOR, kMostRows);
    spread(positions_, ends_[kMostRows], kMostRows);
  }

  /// The scores are the task's from `first_row` on.
  __aicore__ inline void apply(const FloatRows& scores, const Task& task, int32_t first_row) const {
    const int32_t first_end =  // Of the keys that the task's first position sees.
        plan_.selection == Selection::kGathered ? task.keys : task.position + plan_.diagonal + 1 - task.first_key;
    const int32_t least_end = smaller(first_end + first_row / plan_.block_members, task.keys);
    if (least_end == scores.width) return;
    const int32_t column = larger(least_end, 0) & -kLanes;
    const int32_t length = scores.count * kFloatsPerBlock;
    AscendC::Adds(ends_, positions_[first_row * kFloatsPerBlock], static_cast<float>(first_end - column), length);
    AscendC::Mins(ends_, ends_, static_cast<float>(task.keys - column), length);

    const int32_t strips = (scores.width - column) / kLanes;
    if (scores.prefers_strips(strips)) {
      for (int32_t i = 0; i < strips * kLanes; i += kLanes) {
        AscendC::Compare(is_seen_, columns_[i], ends_, AscendC::CMPMODE::LT, kLanes, scores.count, {1, 1, 0, 8, 0, 1});
        hide(scores.data[column + i], scores.count, scores.pitch_blocks());
      }
    } else {
      for (int32_t i = 0; i < scores.count; ++i) {
        AscendC::Compare(is_seen_, columns_, ends_[i * kFloatsPerBlock], AscendC::CMPMODE::LT, kLanes, strips,
                         {1, 1, 0, 8, 8, 0});
        hide(scores.data[i * scores.width + column], strips, kFloatsPerBlock);
      }
    }
  }

 private:
  /// The strips that the diagonal crosses in one task.
  static constexpr int32_t kMostColumns = kMostRows + 2 * kLanes;

  __aicore__ inline void hide(const Floats& scores, int32_t repeats, uint8_t stride) const {
    AscendC::Select(scores, is_seen_, scores, -kInfinite, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, kLanes, repeats,
                    {1, 1, 1, stride, stride, stride});
  }

  const Plan& plan_;
  Floats columns_;    ///< 0, 1, ...
  Floats positions_;  ///< Of each row in its task, spread.
  Floats ends_;
  Local<Mask> is_seen_;
};

/// Hides keys according to the lists of indices, by adding a row of 0 and -inf, the *bias*, for each position.
class ListMask {
 public:
  static constexpr int32_t kTileLength = 8192;  ///< What UB has room for beside the bias.

  __aicore__ inline ListMask(AscendC::TPipe& pipe, const Plan& plan) : plan_(plan) {
    if (plan.selection == Selection::kAll) return;
    pipe.InitBuffer(lists_, 1, kMostIndices * sizeof(int32_t));
    places_ = allocate<int16_t>(pipe, kMostIndices);
    bias_ = allocate<float>(pipe, kTileLength + kMostTileRows * kMargin + kLanes);
  }

  /// How many of the `rows` from `first_row` on can be one tile: whole positions, or a share of one.
  __aicore__ inline int32_t rows_at_once(int32_t first_row, int32_t rows) const {
    const int32_t members = plan_.block_members;
    if (rows <= members) return smaller(rows, members - first_row % members);
    const int32_t list_pitch = round_up(static_cast<int32_t>(plan_.indices.channels), kFloatsPerBlock);
    return smaller(rows / members, kMostIndices / list_pitch) * members;
  }

  /// It needs no scores, and does nothing within a position that it has prepared.
  __aicore__ inline void prepare(const Task& task, int32_t first_row, int32_t rows, int32_t width) {
    const int32_t position = task.position + first_row / plan_.block_members;
    if (task.number == prepared_task_ && position == prepared_position_) return;
    prepared_task_ = task.number;
    prepared_position_ = position;
    if (plan_.selection == Selection::kGathered) {
      hide_invalid(task);
    } else {
      show_listed(task, position, divide_up(rows, plan_.block_members), width);
    }
  }

  __aicore__ inline void apply(const FloatRows& scores) const {
    const int32_t members = smaller(plan_.block_members, scores.count);
    for (int32_t row = 0, start = kMargin; row < scores.count; row += members, start += scores.width + kMargin) {
      FloatRows{scores.data[row * scores.width], members, scores.width}.add_to_all(bias_[start]);
    }
  }

 private:
  static constexpr int32_t kMostIndices = kMostPartKeys;
  static constexpr int32_t kMargin =
      kFloatsPerBlock;  ///< Around each row of the bias. It takes the other parts' indices.

  /// Each list is padded with -1 to whole blocks.
  __aicore__ inline Local<int32_t> fetch(const Task& task, int32_t position, int32_t positions, int32_t first,
                                         int32_t count) {
    const Local<int32_t> lists = lists_.AllocTensor<int32_t>();
    const int64_t gap = positions > 1 ? plan_.indices.position_stride - count : 0;
    AscendC::DataCopyPad(lists, plan_.indices.at<int32_t>(task.batch, task.key_head, position)[first],
                         AscendC::DataCopyExtParams(positions, count * sizeof(int32_t), gap * sizeof(int32_t), 0, 0),
                         AscendC::DataCopyPadExtParams<int32_t>(true, 0, -count & (kFloatsPerBlock - 1), -1));
    return hand_over(lists_, lists);
  }

  /// Of gathered keys: those whose index is negative, or past the last that the query sees.
  __aicore__ inline void hide_invalid(const Task& task) {
    Local<int32_t> list = fetch(task, task.position, 1, task.first_key, task.keys);
    const int32_t end = larger(smaller(task.position + plan_.diagonal + 1, plan_.key_count), 0);
    const Floats bias = bias_[kMargin];
    const Floats past_end = bias[kMostIndices];
    AscendC::Cast(bias, list, AscendC::RoundMode::CAST_RINT, task.keys);
    lists_.FreeTensor(list);
    AscendC::Adds(bias, bias, 0.5F, task.keys);
    AscendC::Adds(past_end, bias, -static_cast<float>(end), task.keys);
    AscendC::Mul(bias, bias, past_end, task.keys);  // Negative within the range, and positive outside it.
    AscendC::Muls(bias, bias, -kInfinite, task.keys);
    AscendC::Mins(bias, bias, 0.0F, task.keys);
  }

  /// The vector unit cannot scatter. So the scalar unit does, and reads four places at a time.
  __aicore__ inline void show_listed(const Task& task, int32_t position, int32_t positions, int32_t width) {
    const auto listed = static_cast<int32_t>(plan_.indices.channels);
    const int32_t words = round_up(listed, kFloatsPerBlock) / 4;
    const int32_t length = positions * words * 4;
    Local<int32_t> lists = fetch(task, position, positions, 0, listed);
    AscendC::Duplicate(bias_, -kInfinite, positions * (width + kMargin));
    AscendC::Adds(lists, lists, kMargin - task.first_key, length);
    AscendC::Maxs(lists, lists, 0, length);
    AscendC::Mins(lists, lists, kMargin + width, length);
    AscendC::Cast(places_, lists, AscendC::RoundMode::CAST_NONE, length);
    lists_.FreeTensor(lists);

    for (int32_t i = 0; i < positions; ++i) {
      const Floats row = bias_[i * (width + kMargin)];
      const Local<uint64_t> packed = places_.ReinterpretCast<uint64_t>()[i * words];
      for (int32_t word = 0; word < words; ++word) {
        const uint64_t places = packed.GetValue(word);
        row.SetValue(static_cast<uint16_t>(places), 0.0F);
        row.SetValue(static_cast<uint16_t>(places >> 16), 0.0F);
        row.SetValue(static_cast<uint16_t>(places >> 32), 0.0F);
        row.SetValue(static_cast<uint16_t>(places >> 48), 0.0F);
      }
    }
  }

  const Plan& plan_;
  InputQueue lists_;
  Local<int16_t> places_;
  Floats bias_;
  int32_t prepared_task_ = -1;
  int32_t prepared_position_ = 0;
};

}  // namespace cann_bench::attention
