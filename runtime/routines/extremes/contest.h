// Finds the first largest key in each lane, and then in the lanes of each line.
//
// A *key* is a float32, an int32, or two of those of which the high one counts first. Equal keys have equal bits: there
// is one zero and one NaN, which Max prefers. So a maximum is found again by comparing integers.
#pragma once

#include "routines/extremes/plan.h"

namespace cann_bench::extremes {

using Words = Local<int32_t>;

/// Beyond every place. As a float it is finite, so places compare alike as floats and as integers.
constexpr int32_t kNowhere = 0x7F000000;
constexpr int32_t kLowestFloatBits = static_cast<int32_t>(0xFF800000U);
constexpr Strides kDense = {1, 0, kBlocksPerRepeat};

__aicore__ inline Floats as_floats(const Words& words) { return words.ReinterpretCast<float>(); }

struct Keys {
  Words high, low;

  __aicore__ inline Keys from_block(int32_t block) const {
    return {high[block * kFloatsPerBlock], low[block * kFloatsPerBlock]};
  }
};

/// Each lane's best key so far, and the row that has it.
struct Leaders {
  Keys keys;
  Words places;
};

class Contest {
 public:
  __aicore__ inline Contest(Arena& arena, const SearchPlan& plan)
      : plan_(plan),
        lanes_(plan.lanes()),
        is_wide_(plan.key_words() == 2),
        lowest_(plan.has_integer_keys() ? INT32_MIN : kLowestFloatBits),
        best_{take_keys(arena, 0), arena.take<int32_t>(plan.results())},
        rivals_{take_keys(arena, 0), arena.take<int32_t>(plan.results())},
        next_(take_keys(arena, kLanes)),
        hits_(arena.take(plan.mask_bytes())),
        ties_(arena.take(plan.mask_bytes())),
        row_numbers_(arena.take<int32_t>(round_up(plan.rows, 8) * kFloatsPerBlock)),
        lane_numbers_(arena.take<int32_t>(kLanes)) {}

  /// `scratch` has a word for each row.
  __aicore__ inline void prepare(const Words& scratch) const {
    if (!plan_.goes_by_rows) {
      AscendC::CreateVecIndex(scratch, 0, round_up(plan_.rows, 8));
      AscendC::Brcb(row_numbers_, scratch, divide_up(plan_.rows, 8), {1, kBlocksPerRepeat});
    }
    if (plan_.line_lanes() == 1) return;
    AscendC::CreateVecIndex(lane_numbers_, 0, kLanes);
    if (plan_.layout == Layout::kBlocks) keep_low_bits(lane_numbers_, lane_numbers_, 3, kLanes);
  }

  __aicore__ inline const Leaders& leaders() const { return best_; }
  __aicore__ inline const Words& spare() const { return rivals_.places; }

  /// In that row, gives the lowest key to each line's lanes from `used` on.
  __aicore__ inline void pad(const Keys& keys, int32_t row, int32_t used) const {
    const Strides& strides = plan_.strides;
    uint64_t mask[2] = {plan_.layout == Layout::kBlocks ? (0xFFULL << used & 0xFF) * (~0ULL / 0xFF) : ~0ULL << used, 0};
    const int32_t together = strides.strip <= kMostStride ? plan_.strips : 1, step = together > 1 ? strides.strip : 0;
    for (int32_t strip = 0; strip < plan_.strips; strip += together) {
      const Keys part = keys.from_block(strip * strides.strip + row * strides.row);
      AscendC::Duplicate(part.high, lowest_, mask, together, strides.block, step);
      if (is_wide_) AscendC::Duplicate(part.low, lowest_, mask, together, strides.block, step);
    }
  }

  /// Takes in a tile, which it spoils. Unless it starts the contest, it follows the last one.
  __aicore__ inline void enter(const Keys& keys, int32_t first_row, int32_t rows, bool starts) {
    const Strides& strides = plan_.strides;
    if (plan_.goes_by_rows) {
      if (starts) start_with(keys, first_row);
      for (int32_t row = starts ? 1 : 0; row < rows; ++row) {
        challenge(keys.from_block(row * strides.row), strides);
        keep_or(best_.places, hits_, best_.places, first_row + row, plan_.strips, {});
      }
      return;
    }
    const Leaders& found = starts ? best_ : rivals_;
    search_strips(found, keys, strides, row_numbers_, {0, 1, 0}, rows);
    if (first_row > 0) AscendC::Adds(found.places, found.places, first_row, lanes_);
    if (starts) return;
    challenge(rivals_.keys, kDense);
    AscendC::Select(as_floats(best_.places), hits_, as_floats(best_.places), as_floats(rivals_.places),
                    AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, lanes_);
  }

  /// Starts anew with the leaders of all parts, as [parts, lanes]. It spoils them.
  __aicore__ inline void enter_parts(const Leaders& parts) const {
    const Strides strides = {1, plan_.strips * kBlocksPerRepeat, kBlocksPerRepeat};
    search_strips(best_, parts.keys, strides, parts.places, strides, plan_.parts);
  }

  /// The place of the winner in each line that has several lanes. It ends the contest.
  __aicore__ inline Words merge_lanes() const {
    using namespace AscendC;
    const Words &places = best_.places, &digits = rivals_.keys.high;
    Muls(places, places, plan_.line_lanes(), lanes_);
    Add(places, places, lane_numbers_, kLanes, plan_.strips, {1, 1, 1, kBlocksPerRepeat, kBlocksPerRepeat, 0});
    if (!plan_.has_integer_keys()) keep_largest(best_.keys.high, true);
    // Only floats are reduced across lanes. Integers that round down to the same one differ in their last byte.
    for (int32_t word = 0; plan_.has_integer_keys() && word < plan_.key_words(); ++word) {
      const Words& values = word == 0 ? best_.keys.high : best_.keys.low;
      Cast(as_floats(digits), values, RoundMode::CAST_FLOOR, lanes_);
      keep_largest(digits, word == 0);
      keep_low_bits(digits, values, 8, lanes_);
      keep_largest(digits, false);
    }
    keep_or(places, hits_, places, kNowhere, plan_.strips, {});
    if (plan_.layout == Layout::kBlocks) {
      BlockReduceMin(as_floats(spare()), as_floats(places), plan_.strips, kLanes, 1, 1, kBlocksPerRepeat);
    } else {
      WholeReduceMin(as_floats(spare()), as_floats(places), kLanes, plan_.strips, 1, 1, kBlocksPerRepeat,
                     ReduceOrder::ORDER_ONLY_VALUE);
    }
    return spare();
  }

 private:
  using Steps = AscendC::BinaryRepeatParams;

  /// Those that are `skipped` a repeat can be read beside the others.
  __aicore__ inline Keys take_keys(Arena& arena, int32_t skipped) const {
    const Words high = arena.take<int32_t>(lanes_ + skipped)[skipped];
    return {high, is_wide_ ? arena.take<int32_t>(lanes_ + skipped)[skipped] : high};
  }

  __aicore__ inline void take_larger(const Words& to, const Words& a, const Words& b, int32_t repeats,
                                     const Steps& steps) const {
    if (plan_.has_integer_keys()) {
      AscendC::Max(to, a, b, kLanes, repeats, steps);
    } else {
      AscendC::Max(as_floats(to), as_floats(a), as_floats(b), kLanes, repeats, steps);
    }
  }

  __aicore__ inline static void match(const Bytes& mask, const Words& a, const Words& b, int32_t repeats,
                                      const Steps& steps) {
    AscendC::Compare(mask, a, b, AscendC::CMPMODE::EQ, kLanes, repeats, steps);
  }

  __aicore__ inline static void keep_or(const Words& to, const Bytes& mask, const Words& from, int32_t otherwise,
                                        int32_t repeats, const Steps& steps) {
    AscendC::Select(as_floats(to), mask, as_floats(from), __builtin_bit_cast(float, otherwise),
                    AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, kLanes, repeats, steps);
  }

  __aicore__ inline void keep_hits_that_tie(int32_t repeats) const {
    const Local<uint16_t> hits = hits_.ReinterpretCast<uint16_t>();
    AscendC::And(hits, hits, ties_.ReinterpretCast<uint16_t>(), repeats * kLanes / 16);
  }

  __aicore__ inline static void keep_low_bits(const Words& to, const Words& from, uint32_t bits, int32_t count) {
    const Local<uint32_t> result = to.ReinterpretCast<uint32_t>();
    AscendC::ShiftLeft(result, from.ReinterpretCast<uint32_t>(), 32 - bits, count);
    AscendC::ShiftRight(result, result, 32 - bits, count);
  }

  __aicore__ inline void start_with(const Keys& row, int32_t place) const {
    const AscendC::UnaryRepeatParams steps(1, plan_.strides.block, kBlocksPerRepeat, plan_.strides.strip);
    AscendC::Adds(best_.keys.high, row.high, 0, kLanes, plan_.strips, steps);
    if (is_wide_) AscendC::Adds(best_.keys.low, row.low, 0, kLanes, plan_.strips, steps);
    AscendC::Duplicate(best_.places, place, lanes_);
  }

  /// Updates the best keys with a later row. The hits are the lanes whose leader stays.
  __aicore__ inline void challenge(const Keys& row, const Strides& strides) {
    const int32_t strips = plan_.strips;
    const Steps across(1, strides.block, 1, kBlocksPerRepeat, strides.strip, kBlocksPerRepeat);
    const Keys old = best_.keys;
    take_larger(next_.high, row.high, old.high, strips, across);
    match(hits_, next_.high, old.high, strips, {});
    if (is_wide_) {
      match(ties_, row.high, next_.high, strips, across);
      keep_or(next_.low, ties_, row.low, INT32_MIN, strips, across);
      keep_or(old.low, hits_, old.low, INT32_MIN, strips, {});
      take_larger(next_.low, next_.low, old.low, strips, {});
      match(ties_, next_.low, old.low, strips, {});
      keep_hits_that_tie(strips);
    }
    best_.keys = next_;
    next_ = old;
  }

  /// Folds each strip to its maxima, and then the places of the keys that equal them.
  __aicore__ inline void search_strips(const Leaders& found, const Keys& keys, const Strides& strides,
                                       const Words& places, const Strides& place_strides, int32_t rows) const {
    const Steps folding(1, strides.block, 1, 0, strides.row, 0);
    const Steps matching(1, strides.block, 1, kBlocksPerRepeat, strides.row, 0);
    const Steps in_place(strides.block, strides.block, 1, strides.row, strides.row, 0);
    const Steps placing(strides.block, place_strides.block, 1, strides.row, place_strides.row, 0);
    AscendC::Duplicate(found.keys.high, lowest_, lanes_);
    if (is_wide_) AscendC::Duplicate(found.keys.low, lowest_, lanes_);
    AscendC::Duplicate(found.places, kNowhere, lanes_);
    for (int32_t strip = 0; strip < plan_.strips; ++strip) {
      const Keys part = keys.from_block(strip * strides.strip), top = found.keys.from_block(strip * kBlocksPerRepeat);
      take_larger(top.high, part.high, top.high, rows, folding);
      match(hits_, part.high, top.high, rows, matching);
      if (is_wide_) {
        keep_or(part.low, hits_, part.low, INT32_MIN, rows, in_place);
        take_larger(top.low, part.low, top.low, rows, folding);
        match(ties_, part.low, top.low, rows, matching);
        keep_hits_that_tie(rows);
      }
      const Words first = found.places[strip * kLanes];
      keep_or(part.high, hits_, places[strip * place_strides.strip * kFloatsPerBlock], kNowhere, rows, placing);
      AscendC::Min(first, part.high, first, kLanes, rows, folding);
    }
  }

  /// Leaves as hits the lanes that have their line's largest float: of all lanes, or of the hits. Those are finite.
  __aicore__ inline void keep_largest(const Words& floats, bool of_all) const {
    using namespace AscendC;
    const int32_t strips = plan_.strips;
    const bool has_blocks = plan_.layout == Layout::kBlocks;
    if (!of_all) keep_or(floats, hits_, floats, kLowestFloatBits, strips, {});
    if (has_blocks) {
      BlockReduceMax(as_floats(spare()), as_floats(floats), strips, kLanes, 1, 1, kBlocksPerRepeat);
    } else {
      WholeReduceMax(as_floats(spare()), as_floats(floats), kLanes, strips, 1, 1, kBlocksPerRepeat,
                     ReduceOrder::ORDER_ONLY_VALUE);
    }
    Brcb(next_.high, spare(), divide_up(plan_.slabs, kBlocksPerRepeat), {1, kBlocksPerRepeat});
    match(hits_, floats, next_.high, strips,
          has_blocks ? Steps() : Steps(1, 1, 0, kBlocksPerRepeat, kBlocksPerRepeat, 1));
  }

  const SearchPlan& plan_;
  int32_t lanes_;
  bool is_wide_;
  int32_t lowest_;
  Leaders best_, rivals_;
  Keys next_;
  Bytes hits_, ties_;
  Words row_numbers_;   ///< A block for each row.
  Words lane_numbers_;  ///< Of each lane in its line.
};

}  // namespace cann_bench::extremes
