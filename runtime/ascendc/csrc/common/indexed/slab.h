// The part of a table that one tile can reach, staged in UB for the Gather instruction: whole, or a strip of its
// entries at a time.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "common/indexed/index.h"
#include "common/transfer.h"

namespace cann_bench::indexed {

/// It has three axes: the tile's rows, its columns, and the table's own. One of them must be contiguous in GM.
class Slab {
 public:
  /// Lays it out for the largest tile and strips of so many entries. Returns its bytes in UB: a huge number if it
  /// cannot be copied.
  int64_t lay_out(const Tensor& table, const Access& access, Shape largest, int64_t entries) {
    constexpr int64_t kImpossible = std::numeric_limits<int64_t>::max();
    constexpr int64_t kMostEntries = 1 << 20;
    if (entries == 0 || entries > kMostEntries || table.table_size > INT32_MAX) return kImpossible;
    table_size_ = static_cast<int32_t>(table.table_size);
    sides_[kRows] = {access.row_stride == 0 ? 1 : largest.rows, 0, access.row_stride};
    sides_[kColumns] = {access.column_stride == 0 ? 1 : largest.columns, 0, access.column_stride};
    sides_[kEntries] = {static_cast<int32_t>(entries), 0, table.table_stride};

    std::array<int32_t, 3> axes = {kRows, kColumns, kEntries};
    const auto rank = [&](int32_t axis) { return std::pair(sides_[axis].is_run(), sides_[axis].count); };
    std::sort(axes.begin(), axes.end(), [&](int32_t a, int32_t b) { return rank(a) < rank(b); });
    if (sides_[axes[0]].count > sides_[axes[1]].count) std::swap(axes[0], axes[1]);
    std::copy(axes.begin(), axes.end(), order_);
    Side &outer = sides_[axes[0]], &middle = sides_[axes[1]], &inner = sides_[axes[2]];
    if (!inner.is_run() && inner.count > 1) return kImpossible;

    const int32_t bytes = bytes_of(table.dtype), lanes = kBlockBytes / bytes;
    const bool is_one_run = middle.stride == inner.count;
    inner.step = 1;
    middle.step = is_one_run ? inner.count : round_up(inner.count, lanes);
    const int64_t sheet = round_up(int64_t{middle.step} * middle.count, lanes);
    if (sheet * outer.count > kMostEntries) return kImpossible;
    outer.step = static_cast<int32_t>(sheet);
    elements_ = outer.step * outer.count;

    transfer_ = {{table.address, table.dtype, middle.count == 1 ? 0 : middle.stride, 1},
                 is_one_run ? copies::Run::kTile : copies::Run::kRow,
                 {middle.step, 1},
                 {middle.count, inner.count, middle.step}};
    return int64_t{elements_} * (bytes == 1 ? 3 : bytes);
  }

  HOST_AND_DEVICE int32_t strip_count() const { return divide_up(int64_t{table_size_}, sides_[kEntries].count); }

  /// To copy a strip in.
  double cycles() const {
    const double runs = transfer_.run == copies::Run::kTile ? 1 : sides_[order_[1]].count;
    return 400 + sides_[order_[0]].count * (21 + 8.3 * runs) + elements_ * transfer_.element_bytes / 40.0;
  }

  /// After lay_out().
  void plan(Planner& planner, Shape largest) {
    words_ = planner.kept.take(int64_t{elements_} * word_bytes() + kBlockBytes);
    bytes_ = transfer_.element_bytes == 1 ? planner.kept.take(elements_) : words_;
    starts_ = planner.kept.take(sides_[kRows].count * sides_[kColumns].count > 1 ? largest.room() * 4 : 0);
    largest_ = largest;
    held_offset_ = -1;
    const int32_t words = transfer_.element_bytes == 8 ? 5 : transfer_.element_bytes == 1 ? 3 : 2;
    planner.need_scratch(Scratch::bytes_for(largest.room(), {words, 1}));
  }

  __aicore__ inline void prepare(Ub& ub) const {
    AscendC::Duplicate(ub.at<int32_t>(words_)[zero_offset() / 4], 0, math::kBlockLanes);
    if (starts_.bytes == 0) return;
    const Side &rows = sides_[kRows], &columns = sides_[kColumns];
    const int32_t row_bytes = rows.count == 1 ? 0 : rows.step * word_bytes();
    const int32_t column_bytes = columns.count == 1 ? 0 : columns.step * word_bytes();
    const Ints starts = ub.at<int32_t>(starts_);
    math::lay_out_places(starts, row_bytes, column_bytes, ub.scratch<int32_t>(), largest_.pitch, largest_.count());
    // The padding must stay inside as well.
    math::min(starts, starts, (rows.count - 1) * row_bytes + (columns.count - 1) * column_bytes, largest_);
  }

  /// The result has the table's dtype. `offset` is that of the tile's first entry in GM.
  template <class Index>
  __aicore__ inline void gather(Ub& ub, const Bytes& y, const Local<Index>& index, int64_t offset, Shape shape) {
    const int32_t bytes = transfer_.element_bytes, count = shape.count();
    const Side& strip = sides_[kEntries];
    Scratch scratch(ub, shape);
    const Ints offsets = scratch.take<int32_t>();
    const Masks is_inside = scratch.take<Mask>();
    const Ints low = bytes == 1 || bytes == 8 ? scratch.take<int32_t>() : as<int32_t>(y);
    const Ints high = bytes == 8 ? scratch.take<int32_t>() : low;
    const Ints spare = Scratch(scratch).take<int32_t>();
    for (int32_t first = 0, entries = 0; first < table_size_; first += entries) {
      entries = smaller(strip.count, table_size_ - first);
      stage(ub, offset + first * strip.stride, shape, entries);
      find_places(offsets, is_inside, index, table_size_, first, entries, spare, shape);
      math::mul(offsets, offsets, strip.step * word_bytes(), shape);
      if (starts_.bytes != 0) math::add(offsets, offsets, ub.at<int32_t>(starts_), shape);
      math::select(offsets, is_inside, offsets, zero_offset(), shape);
      if (bytes <= 2) take<uint16_t>(ub, low, offsets, 0, first == 0, spare, count);
      if (bytes >= 4) take<int32_t>(ub, low, offsets, 0, first == 0, spare, count);
      if (bytes == 8) take<int32_t>(ub, high, offsets, sizeof(int32_t), first == 0, spare, count);
    }
    if (bytes == 1) AscendC::Cast(y, as<half>(low), AscendC::RoundMode::CAST_NONE, count);
    if (bytes == 8) math::join(as<int64_t>(y), {low, high}, scratch);
  }

 private:
  static constexpr int32_t kRows = 0;
  static constexpr int32_t kColumns = 1;
  static constexpr int32_t kEntries = 2;

  struct Side {
    int32_t count;
    int32_t step;    ///< In UB.
    int64_t stride;  ///< In GM.

    bool is_run() const { return stride == 1 && count > 1; }
  };

  /// Unless it is there already.
  __aicore__ inline void stage(Ub& ub, int64_t offset, Shape shape, int32_t entries) {
    const int32_t counts[] = {smaller(shape.rows, sides_[kRows].count), smaller(shape.columns, sides_[kColumns].count),
                              entries};
    const auto is_held = [&](int32_t axis) { return counts[axis] <= held_counts_[axis]; };
    if (offset == held_offset_ && is_held(kRows) && is_held(kColumns) && is_held(kEntries)) return;
    held_offset_ = offset;
    for (int32_t axis = 0; axis < 3; ++axis) held_counts_[axis] = counts[axis];

    const Bytes landing = ub.at<uint8_t>(bytes_);
    const Side& outer = sides_[order_[0]];
    order<HardEvent::V_MTE2>();
    for (int32_t i = 0; i < counts[order_[0]]; ++i) {
      transfer_.move<false>(landing[i * outer.step * transfer_.element_bytes], offset + i * outer.stride,
                            {counts[order_[1]], counts[order_[2]], transfer_.steps.row});
    }
    order<HardEvent::MTE2_V>();
    if (transfer_.element_bytes > 1) return;
    AscendC::Cast(ub.at<half>(words_), landing, AscendC::RoundMode::CAST_NONE, elements_);
  }

  /// Every strip but an element's own gives it zeros, so the bits of all are joined.
  template <class Word>
  __aicore__ inline void take(Ub& ub, const Ints& y, const Ints& offsets, uint32_t shift_bytes, bool is_first,
                              const Ints& spare, int32_t count) const {
    AscendC::Gather(as<Word>(is_first ? y : spare), ub.at<Word>(words_), as<uint32_t>(offsets), shift_bytes, count);
    if (!is_first) AscendC::Or(as<int16_t>(y), as<int16_t>(y), as<int16_t>(spare), count * sizeof(Word) / 2);
  }

  /// Gather takes no single bytes, so those are held as halves.
  HOST_AND_DEVICE int32_t word_bytes() const { return larger(transfer_.element_bytes, 2); }
  /// Of the block that an index outside the table reads.
  HOST_AND_DEVICE int32_t zero_offset() const { return elements_ * word_bytes(); }

  int32_t table_size_;
  Side sides_[3];
  int32_t order_[3];  ///< Outermost first.
  int32_t elements_;
  copies::Transfer transfer_;
  Shape largest_;
  Region words_;
  Region bytes_;   ///< Where copies land.
  Region starts_;  ///< For each place of the tile, the offset of its entry 0.
  int64_t held_offset_;
  int32_t held_counts_[3];
};

}  // namespace cann_bench::indexed
