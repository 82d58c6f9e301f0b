// The top-k of one tile for a small k, without sorting: each round takes the best that is left of every line.
//
// Lines lie side by side, so all work is elementwise, however short they are. Keys are int32 in the order of the
// values. The steps are fetch, take_floats, make_keys, peel, pick_results and send.
#pragma once

#include "routines/sorting/peel_plan.h"

namespace cann_bench::sorting {

/// Copies a row `rows` times.
template <class T>
__aicore__ inline void spread_row(const Local<T>& to, const Local<T>& row, int32_t rows, int32_t lanes) {
  AscendC::SetMaskCount();
  AscendC::SetVectorMask<T, AscendC::MaskMode::COUNTER>(0, lanes);
  for (int32_t at = 0; at < rows; at += kMostRepeats) {
    AscendC::Copy<T, false>(to[at * lanes], row, AscendC::MASK_PLACEHOLDER, smaller(kMostRepeats, rows - at),
                            {1, 1, static_cast<uint16_t>(lanes / 8), 0});
  }
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}

/// The maximum or the sum of at least two rows, which it overwrites.
template <bool kIsSum, class T>
__aicore__ inline void fold_rows(const Local<T>& row, const Local<T>& all, int32_t rows, int32_t lanes) {
  while (rows > 1) {
    const int32_t front = (rows + 1) / 2;
    if constexpr (kIsSum) {
      AscendC::Add(front == 1 ? row : all, all, all[front * lanes], (rows - front) * lanes);
    } else {
      AscendC::Max(front == 1 ? row : all, all, all[front * lanes], (rows - front) * lanes);
    }
    rows = front;
  }
}

/// The maximum of at least two rows, which stay as they are.
template <class T>
__aicore__ inline void max_of_rows(const Local<T>& row, const Local<T>& all, int32_t rows, int32_t lanes,
                                   const Local<T>& scratch) {
  const int32_t front = (rows + 1) / 2;
  AscendC::Max(front == 1 ? row : scratch, all, all[(rows - front) * lanes], front * lanes);
  fold_rows<false>(row, scratch, front, lanes);
}

class Peeler {
 public:
  __aicore__ inline Peeler(AscendC::TPipe& pipe, const PeelPlan& plan)
      : plan_(plan),
        length_(static_cast<int32_t>(plan.length)),
        lanes_(plan.lanes()),
        slots_(plan.slots()),
        value_bytes_(bytes_of(plan.order.dtype)),
        // An odd number of repeats apart, two sources never share a group of banks.
        work_(allocate<int32_t>(pipe, slots_ | kCountUnit)),
        keys_(allocate<int32_t>(pipe, slots_ | kCountUnit)),
        places_(allocate<int32_t>(pipe, slots_)),
        best_keys_(allocate<int32_t>(pipe, plan.results())),
        best_places_(allocate<int32_t>(pipe, plan.results())),
        shift_(allocate<int32_t>(pipe, lanes_)),
        bits_(allocate<uint8_t>(pipe, slots_ / 8)) {
    pipe.InitBuffer(inputs_, 1, round_up(slots_ * value_bytes_, kRepeatBytes));
    pipe.InitBuffer(outputs_, 1, plan.results() * (plan.index_bytes + value_bytes_));
    if (plan.is_gathered) {
      sources_ = allocate<int32_t>(pipe, slots_);
      picks_ = allocate<int32_t>(pipe, plan.results());
    }
  }

  __aicore__ inline TileAt locate(int64_t tile) const {
    const int64_t block = tile / plan_.column_blocks();
    const int64_t outer = block * plan_.outers;
    const int64_t column = (tile - block * plan_.column_blocks()) * plan_.columns;
    const auto outers = static_cast<int32_t>(smaller<int64_t>(plan_.outers, plan_.outer - outer));
    const auto columns = static_cast<int32_t>(smaller<int64_t>(plan_.columns, plan_.inner - column));
    return {outer, column, 0, outers, columns, length_};
  }

  __aicore__ inline void fetch(const TileAt& at, GM_ADDR x) {
    const bool is_first = at_.length == 0;
    at_ = at;
    const Bytes empty = inputs_.AllocTensor<uint8_t>();
    copy_in(empty, x + (at.outer * length_ * plan_.inner + at.column) * value_bytes_, rows_of(length_, value_bytes_));
    if (is_first) fill_tables();
    raw_ = hand_over(inputs_, empty);
  }

  /// As [length, lanes]. They last until make_keys().
  __aicore__ inline Floats take_floats() {
    const Floats work = viewed<float>(work_);
    if (!plan_.is_gathered) return to_floats(work, raw_, plan_.order.dtype, slots_, scratch());
    gather(work, to_floats(scratch(), raw_, plan_.order.dtype, slots_, work), sources_, length_ * lanes_);
    return work;
  }

  /// A float for each slot. Free, except from make_keys() to the end of peel(), and in pick_results().
  __aicore__ inline Floats scratch() const { return viewed<float>(keys_); }

  __aicore__ inline void make_keys(const Floats& values) {
    constexpr int32_t kNotANumberBits = 0x7FC00000;
    AscendC::CompareScalar(bits_, values, 0.0F, CMPMODE::LT, slots_);
    AscendC::Abs(viewed<float>(keys_), values, slots_);
    inputs_.FreeTensor(raw_);
    if (is_float(plan_.order.dtype)) AscendC::Mins(keys_, keys_, kNotANumberBits, slots_);
    AscendC::Muls(work_, keys_, -1, slots_);
    const bool is_descending = plan_.order.is_descending;
    AscendC::Select(viewed<float>(keys_), bits_, viewed<float>(is_descending ? work_ : keys_),
                    viewed<float>(is_descending ? keys_ : work_), AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, slots_);
    if (plan_.is_packed()) AscendC::Add(keys_, keys_, places_, slots_);
  }

  /// Returns the best values as [k, lanes], which the caller may change.
  __aicore__ inline Floats peel() {
    const int32_t count = plan_.k * lanes_;
    if (plan_.is_packed()) {
      peel_packed();
      const Local<uint32_t> places = viewed<uint32_t>(best_places_);
      AscendC::ShiftLeft(places, viewed<uint32_t>(best_keys_), uint32_t{32 - kPlaceBits}, count);
      AscendC::ShiftRight(places, places, uint32_t{32 - kPlaceBits}, count);
      AscendC::Sub(best_keys_, best_keys_, best_places_, count);
    } else {
      peel_apart();
      AscendC::Cast(best_places_, viewed<float>(best_places_), RoundMode::CAST_RINT, count);
    }
    AscendC::Muls(best_places_, best_places_, -1, count);
    AscendC::Adds(best_places_, best_places_, kLastPlace, count);

    const Local<uint32_t> signs = viewed<uint32_t>(keys_);
    AscendC::Muls(work_, best_keys_, -1, count);
    AscendC::ShiftRight(signs, viewed<uint32_t>(plan_.order.is_descending ? best_keys_ : work_), 31U, count);
    AscendC::ShiftLeft(signs, signs, 31U, count);
    AscendC::Max(best_keys_, best_keys_, work_, count);
    AscendC::Add(best_keys_, best_keys_, keys_, count);
    return viewed<float>(best_keys_);
  }

  /// After pick_results(), if they are int32.
  __aicore__ inline Ints indices() const { return viewed<int32_t>(results_); }

  __aicore__ inline void pick_results() {
    const int32_t count = plan_.k * lanes_;
    if (plan_.is_gathered) gather(work_, best_keys_, picks_, count);
    results_ = outputs_.AllocTensor<uint8_t>();
    from_floats(results_[values_at()], viewed<float>(plan_.is_gathered ? work_ : best_keys_), plan_.order.dtype, count,
                scratch());
    if (plan_.is_gathered) gather(work_, best_places_, picks_, count);
    const Ints places = plan_.is_gathered ? work_ : best_places_;
    if (plan_.index_bytes == 8) {
      AscendC::Cast(viewed<int64_t>(results_), places, RoundMode::CAST_NONE, count);
    } else {
      AscendC::Adds(indices(), places, 0, count);
    }
  }

  __aicore__ inline void send(GM_ADDR values, GM_ADDR indices) {
    Bytes full = hand_over(outputs_, results_);
    const int64_t first = at_.outer * plan_.k * plan_.inner + at_.column;
    copy_out(values + first * value_bytes_, full[values_at()], rows_of(plan_.k, value_bytes_));
    copy_out(indices + first * plan_.index_bytes, full, rows_of(plan_.k, plan_.index_bytes));
    outputs_.FreeTensor(full);
  }

 private:
  __aicore__ inline int32_t values_at() const { return plan_.results() * plan_.index_bytes; }

  __aicore__ inline Rows rows_of(int32_t length, int32_t bytes) const {
    if (plan_.is_gathered) return {at_.lines() * length * bytes};
    return {length, at_.columns * bytes, plan_.inner * bytes, lanes_ * bytes};
  }

  __aicore__ inline void fill_tables() {
    fill_offsets(places_, {lanes_, 0, 1, -1, -1}, slots_, scratch());
    AscendC::Adds(places_, places_, kLastPlace, slots_);
    if (!plan_.is_packed()) AscendC::Cast(viewed<float>(places_), places_, RoundMode::CAST_NONE, slots_);
    if (!plan_.is_gathered) return;
    const int32_t columns = plan_.columns;
    fill_offsets(sources_, {columns, 4, plan_.outers, 4 * length_ * columns, 4 * columns}, slots_, scratch());
    fill_offsets(picks_, {columns, 4, plan_.k, 4 * lanes_, 4 * columns}, plan_.results(), scratch());
  }

  /// No two keys of a line are equal. A subtraction that wraps turns the last best into the least int32, so that those
  /// taken before come next, and those that are left keep their order above them.
  __aicore__ inline void peel_packed() {
    max_of_rows(best_keys_, keys_, length_, lanes_, work_);
    for (int32_t rank = 1; rank < plan_.k; ++rank) {
      const Ints best = best_keys_[rank * lanes_];
      AscendC::Adds(shift_, best_keys_[(rank - 1) * lanes_], INT32_MIN, lanes_);
      spread_row(work_, shift_, length_, lanes_);
      AscendC::Sub(work_, keys_, work_, length_ * lanes_);
      fold_rows<false>(best, work_, length_, lanes_);
      AscendC::Add(best, best, shift_, lanes_);
    }
  }

  /// Finds the best key and then its first place, where it puts a key that no value has.
  __aicore__ inline void peel_apart() {
    const Floats work = viewed<float>(work_);
    const Floats places = viewed<float>(places_);
    for (int32_t rank = 0; rank < plan_.k; ++rank) {
      const Floats place = viewed<float>(best_places_)[rank * lanes_];
      max_of_rows(best_keys_[rank * lanes_], keys_, length_, lanes_, work_);
      spread_row(work_, best_keys_[rank * lanes_], length_, lanes_);
      AscendC::Compare(bits_, keys_, work_, CMPMODE::EQ, slots_);
      keep_or(work, places, bits_, 0, slots_);
      fold_rows<false>(place, work, length_, lanes_);
      if (rank + 1 == plan_.k) return;
      spread_row(work, place, length_, lanes_);
      AscendC::Compare(bits_, places, work, CMPMODE::NE, slots_);
      keep_or(viewed<float>(keys_), viewed<float>(keys_), bits_, INT32_MIN, slots_);
    }
  }

  const PeelPlan& plan_;
  int32_t length_;
  int32_t lanes_;
  int32_t slots_;
  int32_t value_bytes_;
  Ints work_;
  Ints keys_;
  Ints places_;  ///< kLastPlace less the position, so the first of equal values wins. Floats, unless they are packed.
  Ints best_keys_;
  Ints best_places_;
  Ints shift_;
  Bytes bits_;
  Ints sources_;  ///< Of each slot among the tile's floats, in bytes.
  Ints picks_;    ///< Of each result among the best, in bytes.
  InputQueue inputs_;
  OutputQueue outputs_;
  Bytes raw_;
  Bytes results_;
  TileAt at_{};
};

}  // namespace cann_bench::sorting
