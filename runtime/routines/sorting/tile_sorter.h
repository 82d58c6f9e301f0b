// The top-k of one tile, in steps: fetch, make_keys, sort, pick_results, send.
//
// Keys lie in *slots*, as [lines, pitch]. Values arrive and leave as they lie in GM, so with columns a Gather
// transposes them. The input buffer is free once the runs are made, so the next tile arrives while they are merged.
#pragma once

#include "routines/sorting/tile_plan.h"

namespace cann_bench::sorting {

class TileSorter {
 public:
  __aicore__ inline TileSorter(AscendC::TPipe& pipe, const TilePlan& plan)
      : plan_(plan),
        records_(plan.records()),
        value_bytes_(bytes_of(plan.order.dtype)),
        origins_at_(plan.value_bytes(plan.slots())),
        indices_at_(plan.value_bytes(plan.results())),
        stride_(room_for(plan.pitch(), plan.k).stride),
        outer_blocks_(plan.outer_blocks()),
        sorter_(allocate<float>(pipe, 2 * records_), allocate<float>(pipe, 2 * records_)) {
    pipe.InitBuffer(inputs_, 1, origins_at_ + (plan.has_origins ? 4 * plan.slots() : 0));
    pipe.InitBuffer(outputs_, 1, indices_at_ + plan.results() * plan.index_bytes);
    if (!plan.has_origins) positions_ = allocate<int32_t>(pipe, plan.slots());
    if (plan.is_strided()) sources_ = allocate<int32_t>(pipe, plan.slots());
    if (is_wide(plan.order.dtype)) ranking_ = allocate<int32_t>(pipe, plan.slots());
    if (plan.gathers_results()) picks_ = allocate<int32_t>(pipe, plan.results());
    is_real_ = allocate<uint8_t>(pipe, plan.slots() / 8);
    is_large_ = allocate<uint8_t>(pipe, plan.slots() / 8);
  }

  __aicore__ inline TileAt locate(int64_t tile) const {
    const int64_t piece = tile / outer_blocks_;
    TileAt at{(tile - piece * outer_blocks_) * plan_.outers, 0, 0, 0, 0, 0};
    if (plan_.is_strided()) {
      at.column = piece * plan_.columns;
    } else {
      at.chunk = static_cast<int32_t>(piece);
    }
    at.outers = static_cast<int32_t>(smaller<int64_t>(plan_.outers, plan_.outer - at.outer));
    at.columns = static_cast<int32_t>(smaller<int64_t>(plan_.columns, plan_.inner - at.column));
    at.length = static_cast<int32_t>(smaller<int64_t>(plan_.chunk, plan_.length - int64_t{at.chunk} * plan_.chunk));
    return at;
  }

  __aicore__ inline void fetch(const TileAt& at, GM_ADDR x, GM_ADDR origins) {
    at_ = at;
    const Bytes empty = inputs_.AllocTensor<uint8_t>();
    const int64_t first = (at.outer * plan_.length + int64_t{at.chunk} * plan_.chunk) * plan_.inner + at.column;
    copy_in(empty, x + first * value_bytes_, rows_of(at.length, plan_.length, plan_.pitch(), value_bytes_));
    if (plan_.has_origins) {
      copy_in(empty[origins_at_], origins + first * 4, rows_of(at.length, plan_.length, plan_.pitch(), 4));
    }
    if (at.length != prepared_length_) prepare();
    raw_ = hand_over(inputs_, empty);
  }

  __aicore__ inline const Bytes& raw() const { return raw_; }
  __aicore__ inline Floats keys() const { return sorter_.spare(); }
  /// Room for two floats in each slot, until sort().
  __aicore__ inline Floats scratch() const { return sorter_.records(); }
  __aicore__ inline int32_t used_slots() const { return round_up(at_.lines() * plan_.pitch(), kCountUnit); }

  __aicore__ inline void make_keys(int32_t digit = kWholeValue) {
    if (!plan_.is_strided()) return to_keys(keys(), raw_, plan_.order, digit, used_slots(), scratch());
    const int32_t count = round_up(at_.outers * at_.length * plan_.columns, kCountUnit);
    to_keys(scratch(), raw_, plan_.order, digit, count, keys());
    gather(keys(), scratch(), sources_, used_slots());
  }

  /// Sets the keys beyond each line's end to the float with these bits.
  __aicore__ inline void pad(const Floats& from, int32_t bits) { keep_or(keys(), from, is_real_, bits, used_slots()); }
  __aicore__ inline bool needs_padding() const { return at_.length != plan_.pitch(); }

  __aicore__ inline void sort() {
    if (plan_.lines() == 1 && is_worth_sieving(at_.length, plan_.k)) return sieve_and_sort();
    const int32_t count = at_.lines() * plan_.pitch();
    is_by_digits_ = has_inexact(keys(), count);
    if (is_by_digits_) {
      AscendC::CreateVecIndex(ranking_, 0, count);
      return sort_by_digits(plan_.pitch());
    }
    sort_records(keys(), payload(), plan_.pitch());
  }

  __aicore__ inline int32_t used_results() const { return at_.outers * plan_.columns * plan_.result_pitch(); }
  /// After pick_results(), if they are int32.
  __aicore__ inline Ints indices() const { return viewed<int32_t>(results_[indices_at_]); }

  __aicore__ inline void pick_results() {
    const int32_t count = used_results();
    results_ = outputs_.AllocTensor<uint8_t>();
    const Ints lower = viewed<int32_t>(sorter_.spare());
    const Ints places = plan_.index_bytes == 4 ? indices() : lower[records_];
    if (is_by_digits_) {
      pick_from_input(places, count);
    } else {
      pick(lower, 0, count);
      from_keys(results_, viewed<float>(lower), plan_.order, count, sorter_.spare()[records_]);
      pick(places, 1, count);
    }
    if (!plan_.has_origins && at_.chunk > 0) AscendC::Adds(places, places, at_.chunk * plan_.chunk, count);
    if (plan_.index_bytes == 8) AscendC::Cast(viewed<int64_t>(indices()), places, RoundMode::CAST_NONE, count);
  }

  __aicore__ inline void send(GM_ADDR values, GM_ADDR indices) {
    Bytes full = hand_over(outputs_, results_);
    const int64_t first = (at_.outer * plan_.candidates() + int64_t{at_.chunk} * plan_.k) * plan_.inner + at_.column;
    const int32_t kept = smaller(plan_.k, at_.length);
    copy_out(values + first * value_bytes_, full,
             rows_of(kept, plan_.candidates(), plan_.result_pitch(), value_bytes_));
    copy_out(indices + first * plan_.index_bytes, full[indices_at_],
             rows_of(kept, plan_.candidates(), plan_.result_pitch(), plan_.index_bytes));
    outputs_.FreeTensor(full);
  }

 private:
  /// The copy of `used` elements of each line, of which GM has `length`. Without columns, UB has `pitch`.
  __aicore__ inline Rows rows_of(int32_t used, int64_t length, int32_t pitch, int32_t bytes) const {
    if (plan_.columns < plan_.inner) return {used, at_.columns * bytes, plan_.inner * bytes, plan_.columns * bytes};
    if (plan_.is_strided() || (used == length && used == pitch)) return {at_.lines() * used * bytes};
    return {at_.outers, used * bytes, length * bytes, pitch * bytes};
  }

  __aicore__ inline Ints payload() const { return plan_.has_origins ? viewed<int32_t>(raw_[origins_at_]) : positions_; }

  /// Fills the tables, and marks the slots that lines of this length use.
  __aicore__ inline void prepare() {
    const int32_t slots = plan_.slots();
    const int32_t columns = plan_.columns;
    const bool is_first = prepared_length_ == 0;
    prepared_length_ = at_.length;
    const Ints positions = plan_.has_origins ? viewed<int32_t>(keys()) : positions_;
    if (is_first || plan_.has_origins) fill_offsets(positions, {plan_.pitch(), 1, 1, 0, 0}, slots, scratch());
    if (needs_padding()) {
      AscendC::Cast(scratch(), positions, RoundMode::CAST_NONE, slots);
      AscendC::CompareScalar(is_real_, scratch(), static_cast<float>(at_.length), CMPMODE::LT, slots);
    }
    if (is_first && plan_.is_strided()) {
      fill_offsets(sources_, {plan_.pitch(), 4 * columns, columns, 4, 4 * columns * plan_.chunk}, slots, scratch());
      AscendC::Mins(sources_, sources_, 4 * (plan_.lines() * plan_.chunk - 1), slots);
    }
    if (is_first && plan_.gathers_results()) {
      const int32_t row_bytes = stride_ * kRecordBytes;
      fill_offsets(picks_, {columns, row_bytes, plan_.result_pitch(), kRecordBytes, columns * row_bytes},
                   plan_.results(), scratch());
    }
  }

  /// Takes one word of the first records of each line, in the order of the results.
  __aicore__ inline void pick(const Ints& to, int32_t word, int32_t count) {
    const Ints records = viewed<int32_t>(sorter_.records());
    if (plan_.gathers_results()) return gather(to, records, picks_, count, 4 * word);
    take_words(to, records, word, plan_.result_pitch(), at_.lines(), stride_);
  }

  __aicore__ inline void sort_records(const Floats& keys, const Ints& payloads, int32_t pitch) {
    sorter_.make_runs(keys, payloads, at_.lines() * pitch);
    inputs_.FreeTensor(raw_);
    sorter_.merge(at_.lines(), pitch, plan_.k);
  }

  /// For a tile of one line. Rounding keeps the order of integers, so the sieve loses none of their best.
  __aicore__ inline void sieve_and_sort() {
    const Bytes survives = sieve(keys(), at_.length, plan_.k, plan_.order, payload(), scratch(), records_);
    const Floats survivors = keys()[records_];
    const Ints lower = viewed<int32_t>(keys());
    const int32_t count = compact(survivors, keys(), survives, at_.length);
    is_by_digits_ = has_inexact(survivors, count);
    if (is_by_digits_) {
      AscendC::Duplicate(ranking_, 0, round_up(count, kRunUnit));
      AscendC::CreateVecIndex(lower, 0, at_.length);
      compact(ranking_, lower, survives, at_.length);
      return sort_by_digits(count);
    }
    compact(lower, payload(), survives, at_.length);
    sort_records(survivors, lower, pad_row(survivors, count));
  }

  /// Overwrites the lower half of the scratch.
  __aicore__ inline bool has_inexact(const Floats& keys, int32_t count) {
    if (!is_wide(plan_.order.dtype)) return false;
    AscendC::Abs(scratch(), keys, count);
    AscendC::CompareScalar(is_large_, scratch(), kLeastInexact, CMPMODE::GE, round_up(count, kCountUnit));
    return compact(scratch(), keys, is_large_, count) > 0;
  }

  /// Sorts the slots whose numbers are in `ranking_`: a whole pitch of each line, or any `length` of a single one. The
  /// records' payload becomes the byte offset of their slot.
  __aicore__ inline void sort_by_digits(int32_t length) {
    const int32_t pitch = round_up(length, kRunUnit);
    const int32_t count = at_.lines() * pitch;
    const int32_t last = digits_of(plan_.order.dtype) - 1;
    AscendC::Muls(ranking_, ranking_, 4, count);
    for (int32_t digit = 0; digit <= last; ++digit) {
      make_keys(digit);
      if (needs_padding()) pad(keys(), kLastKey);
      const Floats ranked = keys()[records_];
      gather(ranked, keys(), ranking_, count);
      pad_row(ranked, length);
      sorter_.make_runs(ranked, ranking_, count);
      const int32_t stride = sorter_.merge(at_.lines(), pitch, digit == last ? plan_.k : pitch);
      if (digit < last) take_words(ranking_, viewed<int32_t>(sorter_.records()), 1, pitch, at_.lines(), stride);
    }
  }

  /// After sort_by_digits(). `places` may be the upper half of the spare buffer.
  __aicore__ inline void pick_from_input(const Ints& places, int32_t count) {
    Ints offsets = viewed<int32_t>(sorter_.spare());
    pick(offsets, 1, count);
    // Results that are not sent may have any bits.
    AscendC::ShiftRight(viewed<uint32_t>(offsets), viewed<uint32_t>(offsets), 2U, count);
    AscendC::Mins(offsets, offsets, at_.lines() * plan_.pitch() - 1, count);
    AscendC::Muls(offsets, offsets, 4, count);
    gather(places, payload(), offsets, count);
    if (plan_.is_strided()) {
      gather(ranking_, sources_, offsets, count);
      offsets = ranking_;
    }
    if (value_bytes_ == 4) {
      gather(viewed<int32_t>(results_), viewed<int32_t>(raw_), offsets, count);
    } else {
      gather_pairs(viewed<int32_t>(results_), offsets, count);
    }
    inputs_.FreeTensor(raw_);
  }

  /// Gathers int64 as two words each. `offsets`, which it overwrites, are as for int32.
  __aicore__ inline void gather_pairs(const Ints& to, const Ints& offsets, int32_t count) {
    const Ints words = viewed<int32_t>(scratch());
    fill_offsets(to, {2, 0, 1, 4, 4}, 2 * count, scratch());
    AscendC::Muls(offsets, offsets, 2, count);
    gather(words, offsets, to, 2 * count);
    // Word i is at words[i] + 4 * (i % 2), and to[i] is 4 * (i / 2).
    AscendC::Muls(to, to, 2, 2 * count);
    AscendC::Sub(words, words, to, 2 * count);
    AscendC::CreateVecIndex(to, 0, 2 * count);
    AscendC::Muls(to, to, 4, 2 * count);
    AscendC::Add(words, words, to, 2 * count);
    gather(to, viewed<int32_t>(raw_), words, 2 * count);
  }

  const TilePlan& plan_;
  int32_t records_;
  int32_t value_bytes_;
  int32_t origins_at_;  ///< In bytes, within the input buffer.
  int32_t indices_at_;  ///< Likewise, within the output buffer.
  int32_t stride_;
  int64_t outer_blocks_;
  RunSorter sorter_;
  InputQueue inputs_;
  OutputQueue outputs_;
  Ints positions_;  ///< Of each slot in its line.
  Ints sources_;    ///< Of each slot among the tile's floats, in bytes.
  Ints ranking_;    ///< The slots in the order of the digits so far, in bytes.
  Ints picks_;      ///< Of each result among the records, in bytes.
  Bytes is_real_;   ///< A bit for each slot.
  Bytes is_large_;
  Bytes raw_;
  Bytes results_;
  TileAt at_{};
  int32_t prepared_length_ = 0;
  bool is_by_digits_ = false;
};

}  // namespace cann_bench::sorting
