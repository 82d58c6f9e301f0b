// A block of a table's rows in UB, which whole rows of updates are combined into.
//
// int64_t is only added, and stays as it is in GM. Its two halves are summed as words of their own, beside a second sum
// of their top 16 bits. The carries follow from those two.
#pragma once

#include "routines/scattering/values.h"

namespace cann_bench::scattering {

class HeldRows {
 public:
  /// `spare` has room for any piece of rows, as words. `sums` has twice the room of the rows if they are int64_t.
  __aicore__ inline HeldRows(const Problem& problem, const Ints& sums, const Ints& spare, int32_t rows, int32_t pitch)
      : combiner_(problem, 1),
        is_wide_(problem.plane_count() == 2),
        is_ordered_(problem.update == Update::kSet),
        words_(pitch * problem.plane_count()),
        count_(rows * words_),
        sums_(sums),
        tops_(is_wide_ ? sums[count_] : sums),
        spare_(spare) {}

  __aicore__ inline void fill(bool with_identity) const {
    AscendC::Duplicate(sums_, with_identity ? combiner_.identity(0) : 0, is_wide_ ? 2 * count_ : count_);
  }

  __aicore__ inline void load(int32_t first, int32_t rows, const Bytes& raw, DType dtype) const {
    const int32_t at = first * words_, count = rows * words_;
    unpack({sums_[at], 0}, raw, is_wide_ ? DType::kInt32 : dtype, count);
    if (is_wide_) math::shift_right(tops_[at], sums_[at], 16, count);
  }

  /// Combines each row of `raw` into the held row that `places` names. It may overwrite `raw`.
  __aicore__ inline void update(const int32_t* places, int32_t rows, const Bytes& raw, DType dtype) {
    if (!is_wide_) return update_plane(sums_, places, rows, unpacked(raw, dtype, {spare_, 0}, rows * words_).words);
    if (terms_ + rows > kMostTerms) {
      for (int32_t at = 0; at < count_; at += words_) add_carries(sums_[at], at, words_);
      math::shift_right(tops_, sums_, 16, count_);
      terms_ = 1;
    }
    terms_ += rows;
    math::shift_right(spare_, as<int32_t>(raw), 16, rows * words_);
    update_plane(sums_, places, rows, as<int32_t>(raw));
    update_plane(tops_, places, rows, spare_);
  }

  /// Only once for each row.
  __aicore__ inline void store(int32_t first, int32_t rows, const Bytes& raw, DType dtype) const {
    const int32_t at = first * words_, count = rows * words_;
    is_wide_ ? add_carries(as<int32_t>(raw), at, count) : repack(raw, dtype, {sums_[at], 0}, spare_, count);
  }

 private:
  static constexpr int32_t kMostTerms = 65535;  ///< So that a sum of 16-bit numbers fits a word.

  __aicore__ inline void update_plane(const Ints& plane, const int32_t* places, int32_t rows,
                                      const Ints& values) const {
    if (count_ == words_ && !is_ordered_) {
      combiner_.fold({values, 0}, {}, rows, words_);
      return combiner_.combine(plane, values, words_);
    }
    for (int32_t row = 0; row < rows; ++row) {
      combiner_.combine(plane[places[row] * words_], values[row * words_], words_);
    }
  }

  /// Gives the true sums, and overwrites their tops.
  __aicore__ inline void add_carries(const Ints& y, int32_t at, int32_t count) const {
    const Ints sums = sums_[at], tops = tops_[at];
    math::shift_left(spare_, tops, 16, count);
    AscendC::Sub(spare_, sums, spare_, count);  // The sum of the bottom 16 bits.
    math::shift_right(spare_, spare_, 16, count);
    AscendC::Add(spare_, spare_, tops, count);
    math::shift_right(spare_, spare_, 16, count);
    math::take_half(tops, as<int64_t>(spare_), math::Half::kLow, count / 2);
    AscendC::Cast(as<float>(tops), tops, AscendC::RoundMode::CAST_RINT, count / 2);
    AscendC::Muls(as<float>(tops), as<float>(tops), 0x1p32F, count / 2);
    AscendC::Cast(as<int64_t>(spare_), as<float>(tops), AscendC::RoundMode::CAST_RINT, count / 2);
    AscendC::Add(y, sums, spare_, count);
  }

  Combiner combiner_;
  bool is_wide_;
  bool is_ordered_;
  int32_t words_;  ///< Of a row.
  int32_t count_;
  Ints sums_;
  Ints tops_;
  Ints spare_;
  int32_t terms_ = 1;
};

}  // namespace cann_bench::scattering
