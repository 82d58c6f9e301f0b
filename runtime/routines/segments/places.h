// Where each segment of rows goes, from the matrix of their counts. Each core works that out for its own rows.
#pragma once

#include "routines/row_tiles/row_tiles.h"

namespace cann_bench::grouped::segments {

/// Hands out UB from its start.
class Room {
 public:
  template <class T>
  __aicore__ inline Local<T> take(uint32_t count) {
    const Local<T> taken(AscendC::TPosition::VECCALC, used_bytes_, count);
    used_bytes_ += round_up<uint32_t>(count * sizeof(T), kBlockBytes);
    return taken;
  }

 private:
  uint32_t used_bytes_ = 0;
};

constexpr int32_t kMostColumns = 2 * kLanes;

/// A line is a row of the matrix.
struct Counts {
  uint64_t address;
  int32_t lines;
  int32_t columns;
  int32_t element_bytes;

  HOST_AND_DEVICE int32_t pitch() const { return round_up(columns, kFloatsPerBlock); }
  /// What Places takes of UB, at most.
  HOST_AND_DEVICE int32_t ub_bytes() const {
    return (4 + element_bytes) * lines * pitch() + 4 * lines + 17 * kMostColumns;
  }
};

/// Rows that stay together.
struct Piece {
  int32_t rows;
  int32_t target;  ///< The place of the first in the result.
};

/// Goes through the segments in the order of the input.
class Places {
 public:
  __aicore__ inline Places(const Counts& counts, Room& room)
      : counts_(counts),
        shape_{counts.lines, counts.columns, counts.pitch()},
        table_(room.take<int32_t>(shape_.rows * shape_.pitch)),
        spare_(viewed<int64_t>(room.take<uint8_t>(shape_.rows * shape_.pitch * counts.element_bytes))),
        line_totals_(room.take<float>(shape_.rows)),
        column_totals_(room.take<int32_t>(2 * kMostColumns)),
        earlier_(column_totals_[kMostColumns]),
        wide_totals_(room.take<int64_t>(kMostColumns)) {}

  __aicore__ inline void start_loading() {
    if (counts_.element_bytes == sizeof(int64_t)) {
      load_rows(spare_, global_tensor<int64_t>(counts_.address, 0), shape_.columns, shape_);
    } else {
      load_rows(table_, global_tensor<int32_t>(counts_.address, 0), shape_.columns, shape_);
    }
    AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(kEvent);
  }

  /// Once, after start_loading().
  __aicore__ inline void seek(int32_t row) {
    total_lines();
    int32_t passed = 0;
    for (; line_ + 1 < shape_.rows && passed < row; ++line_) {
      const auto total = static_cast<int32_t>(line_totals_.GetValue(line_));
      if (passed + total > row) break;
      passed += total;
    }
    find_targets();
    for (int32_t rest = row - passed; rest > 0;) {
      const Piece skipped = take(rest);
      if (skipped.rows == 0) return;
      rest -= skipped.rows;
    }
  }

  /// The next rows, at most so many. It has none only if the counts are used up.
  __aicore__ inline Piece take(int32_t most_rows) {
    while (left_ <= 0) {
      if (++column_ == shape_.columns) {
        column_ = 0;
        ++line_;
      }
      if (line_ >= shape_.rows) return {0, 0};
      left_ = table_.GetValue(line_ * shape_.pitch + column_);
    }
    const Piece piece = {smaller(left_, most_rows), targets_[column_]};
    left_ -= piece.rows;
    targets_[column_] += piece.rows;
    return piece;
  }

  /// After seek().
  __aicore__ inline void store_column_totals(uint64_t address) {
    AscendC::Cast(wide_totals_, column_totals_, AscendC::RoundMode::CAST_NONE, shape_.columns);
    order<AscendC::HardEvent::V_MTE3>();
    store_run(global_tensor<int64_t>(address, 0), wide_totals_, shape_.columns);
  }

 private:
  static constexpr int32_t kEvent = 4;  ///< The tiles' stages have the first ones.

  __aicore__ inline void total_lines() {
    AscendC::Duplicate(column_totals_, 0, 2 * kMostColumns);  // And earlier_, which follows it.
    AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(kEvent);
    if (counts_.element_bytes == sizeof(int64_t)) {
      AscendC::Cast(table_, spare_, AscendC::RoundMode::CAST_NONE, shape_.count());
    }
    const Floats floats = spare_.ReinterpretCast<float>();
    AscendC::Cast(floats, table_, AscendC::RoundMode::CAST_RINT, shape_.count());
    reduce_rows<Reduction::kSum>(line_totals_, floats, shape_);
    add_lines(column_totals_, shape_.rows);
  }

  __aicore__ inline void add_lines(const Local<int32_t>& sums, int32_t lines) {
    for (int32_t at = 0; at < shape_.columns; at += kLanes) {
      AscendC::Add(sums[at], table_[at], sums[at], smaller(kLanes, shape_.columns - at), lines,
                   {1, 1, 1, 0, row_blocks(shape_), 0});
    }
  }

  /// Of the current line's segments: after all earlier columns, and then after the earlier lines.
  __aicore__ inline void find_targets() {
    if (line_ > 0) add_lines(earlier_, line_);
    for (int32_t column = 0, before = 0; column < shape_.columns; ++column) {
      targets_[column] = before + earlier_.GetValue(column);
      before += column_totals_.GetValue(column);
    }
  }

  Counts counts_;
  Shape shape_;
  Local<int32_t> table_;
  Local<int64_t> spare_;
  Floats line_totals_;
  Local<int32_t> column_totals_;
  Local<int32_t> earlier_;
  Local<int64_t> wide_totals_;
  int32_t targets_[kMostColumns];  ///< For each column, the place of its next row.
  int32_t line_ = 0;
  int32_t column_ = -1;
  int32_t left_ = 0;  ///< Of the current segment.
};

}  // namespace cann_bench::grouped::segments
