// The second stage: the causal convolution of strips of 64 channels, with a token in each repeat.
#pragma once

#include "routines/engram/problem.h"

namespace cann_bench::engram {

/// Row t * sequences + b of a tile is token t of sequence b, and the history comes first.
class Convolution {
 public:
  static constexpr int32_t kMostSequences = 32;

  /// With the history.
  static int32_t most_rows(const Problem& p) {
    constexpr int32_t kRowBytes = 4 * kRepeatBytes + 2 * kLanes * sizeof(Narrow) + kFactorFloats * sizeof(float);
    return (kUsableUbBytes - (kMostSequences + p.history() + 2 * p.taps + 4) * kRepeatBytes) / kRowBytes;
  }

  __aicore__ inline Convolution(TPipe& pipe, const Problem& problem)
      : p_(problem), history_(p_.history()), step_(p_.sequences * kLanes), room_((history_ + p_.span) * step_) {
    values_ = allocate<float>(pipe, room_);
    normed_ = allocate<float>(pipe, room_);
    sums_ = allocate<float>(pipe, room_ + kLanes);
    terms_ = allocate<float>(pipe, room_);
    weights_ = allocate<float>(pipe, (p_.taps + 1) * kLanes);
    filters_ = allocate<float>(pipe, p_.taps * kLanes);
    tap_offsets_ = multiples(pipe, p_.taps * sizeof(float), kLanes);
    entry_offsets_ = multiples(pipe, history_ * sizeof(float), step_);
    if (history_ > 0) state_offsets_ = state_offsets(pipe);
    pipe.InitBuffer(outputs_, 1, room_ * sizeof(Narrow));
    pipe.InitBuffer(inputs_, 1, room_ * sizeof(Narrow) + room_ / kLanes * kFactorFloats * sizeof(float));
  }

  __aicore__ inline void run() {
    const int64_t strip_tiles = p_.strip_tiles(), strips = p_.pitch() / kLanes;
    const Portion tiles(p_.tiles());
    const int64_t spans = divide_up(p_.length, p_.span);
    for (int64_t tile = tiles.first; tile < tiles.end; ++tile) {
      const int64_t strip = tile / strip_tiles, in_strip = tile - strip * strip_tiles, group = in_strip / spans;
      if (tile == tiles.first || in_strip == 0) select_strip(strip / strips, strip % strips * kLanes);
      first_sequence_ = group * p_.sequences;
      sequences_ = smaller<int64_t>(p_.sequences, p_.batch - first_sequence_);
      first_token_ = (in_strip - group * spans) * p_.span;
      tokens_ = smaller<int64_t>(p_.span, p_.length - first_token_);
      normalize();
      convolve();
      store_results();
    }
  }

 private:
  __aicore__ inline static Local<uint32_t> multiples(TPipe& pipe, int32_t factor, int32_t count) {
    const Local<int32_t> table = allocate<int32_t>(pipe, count);
    CreateVecIndex(table, 0, count);
    Muls(table, table, factor, count);
    return table.ReinterpretCast<uint32_t>();
  }

  /// Where a tile has place k of a state: in lane k / history of the row for token k % history.
  __aicore__ inline Local<uint32_t> state_offsets(TPipe& pipe) const {
    const int32_t count = history_ * kLanes;
    const Ints table = allocate<int32_t>(pipe, count);
    fill_offsets(table, {history_, 4 * step_, kLanes, 4, 4 * kLanes}, count, terms_);
    return table.ReinterpretCast<uint32_t>();
  }

  /// Leaves a row of `weights_` for each tap, and then one for the norm.
  __aicore__ inline void select_strip(int64_t branch, int32_t column) {
    branch_ = branch;
    column_ = column;
    lanes_ = smaller(kLanes, p_.width - column);
    const int32_t count = lanes_ * p_.taps;
    order<HardEvent::V_MTE2>();
    load(filters_, p_.filters, channel() * p_.taps, {1, count, count, count});
    load(weights_[p_.taps * kLanes], p_.norm_weight, channel(), {1, lanes_, lanes_, lanes_});
    order<HardEvent::MTE2_V>();
    for (int32_t tap = 0; tap < p_.taps; ++tap) {
      Gather(weights_[tap * kLanes], filters_, tap_offsets_, tap * sizeof(float), kLanes);
    }
  }

  __aicore__ inline int64_t channel() const { return branch_ * p_.width + column_; }
  __aicore__ inline int64_t channels() const { return p_.branches * p_.width; }
  __aicore__ inline int64_t state_offset() const { return (first_sequence_ * channels() + channel()) * history_; }
  __aicore__ inline ElementRows state_rows() const {
    return {sequences_, lanes_ * history_, channels() * history_, kLanes * history_};
  }

  /// Calls copy(place in UB, place in GM, rows) as seldom as covers these tokens of the tile's sequences.
  template <class Copy>
  __aicore__ inline void for_rows(int64_t first, int32_t tokens, int32_t count, int64_t gm_pitch, int32_t ub_pitch,
                                  const Copy& copy) const {
    const int64_t offset = (first_sequence_ * p_.length + first) * gm_pitch, gm_sequence = p_.length * gm_pitch;
    const int32_t ub_token = p_.sequences * ub_pitch;
    if (tokens >= sequences_) {
      for (int32_t at = 0; at < sequences_; ++at) {
        copy(at * ub_pitch, offset + at * gm_sequence, ElementRows{tokens, count, gm_pitch, ub_token});
      }
    } else {
      for (int32_t at = 0; at < tokens; ++at) {
        copy(at * ub_token, offset + at * gm_pitch, ElementRows{sequences_, count, gm_sequence, ub_pitch});
      }
    }
  }

  /// Leaves the gated values in `values_`, and what the filters read in `normed_`.
  __aicore__ inline void normalize() {
    const bool is_start = first_token_ == 0, has_state = is_start && p_.state != 0 && history_ > 0;
    const int32_t earlier = is_start ? 0 : history_, tokens = earlier + tokens_, rows = tokens * p_.sequences;
    const int32_t first = (history_ - earlier) * step_, end = (history_ + tokens_) * step_;
    Local<Narrow> input = inputs_.AllocTensor<Narrow>();
    const Local<float> factors = input[room_].ReinterpretCast<float>();
    const int64_t factor_offset = branch_ * p_.batch * p_.length * kFactorFloats;
    if (has_state) load(input, p_.state, state_offset(), state_rows());
    for_rows(first_token_ - earlier, tokens, lanes_, p_.width, kLanes,
             [&](int32_t ub, int64_t gm, const ElementRows& r) { load(input[first + ub], p_.value, gm + column_, r); });
    for_rows(
        first_token_ - earlier, tokens, kFactorFloats, kFactorFloats, kFactorFloats,
        [&](int32_t ub, int64_t gm, const ElementRows& r) { load(factors[ub], p_.factors, gm + factor_offset, r); });
    input = hand_over(inputs_, input);

    const int32_t loaded = has_state ? 0 : first;
    Cast(values_[loaded], input[loaded], RoundMode::CAST_NONE, end - loaded);
    Mul(normed_[first], values_[first], factors[8], kLanes, rows, {1, 1, 0, 8, 8, 2});
    Mul(values_[first], values_[first], factors, kLanes, rows, {1, 1, 0, 8, 8, 2});
    inputs_.FreeTensor(input);
    Mul(normed_[first], normed_[first], weights_[p_.taps * kLanes], kLanes, rows, {1, 1, 1, 8, 8, 0});
    if (has_state) {
      for (int32_t at = 0; at < history_; ++at) {
        Gather(normed_[at * step_], values_, entry_offsets_, at * sizeof(float), sequences_ * kLanes);
      }
    } else if (is_start && history_ > 0) {
      Duplicate(normed_, 0.0f, first);
    }
  }

  __aicore__ inline void convolve() {
    const int32_t rows = tokens_ * p_.sequences, n = rows * kLanes;
    for (int32_t tap = 0; tap < p_.taps; ++tap) {
      Mul(tap == 0 ? sums_ : terms_, normed_[tap * p_.dilation * step_], weights_[tap * kLanes], kLanes, rows,
          {1, 1, 1, 8, 8, 0});
      if (tap > 0) Add(sums_, sums_, terms_, n);
    }
    Muls(terms_, sums_, -1.0f, n);
    Exp(terms_, terms_, n);
    Adds(terms_, terms_, 1.0f, n);
    Div(sums_, sums_, terms_, n);
    Add(sums_, sums_, values_[history_ * step_], n);
  }

  __aicore__ inline void store_results() {
    const int32_t n = tokens_ * step_, state_length = history_ * kLanes;
    const int32_t states = first_token_ + tokens_ == p_.length && history_ > 0 ? sequences_ : 0;
    for (int32_t at = 0; at < states; ++at) {
      Gather(sums_[n + at * state_length], normed_, state_offsets_, (n + at * kLanes) * sizeof(float), state_length);
    }
    Local<Narrow> output = outputs_.AllocTensor<Narrow>();
    Cast(output, sums_, RoundMode::CAST_RINT, n + states * state_length);
    output = hand_over(outputs_, output);
    for_rows(first_token_, tokens_, lanes_, channels(), kLanes,
             [&](int32_t ub, int64_t gm, const ElementRows& r) { store(p_.output, gm + channel(), output[ub], r); });
    if (states > 0) store(p_.new_state, state_offset(), output[n], state_rows());
    outputs_.FreeTensor(output);
  }

  const Problem& p_;
  int32_t history_;
  int32_t step_;  ///< From one token to the next, in a tile.
  int32_t room_;
  InputQueue inputs_;
  OutputQueue outputs_;
  Local<float> values_, normed_, sums_, terms_, weights_, filters_;
  Local<uint32_t> tap_offsets_, entry_offsets_, state_offsets_;
  int64_t branch_ = 0, first_sequence_ = 0, first_token_ = 0;  ///< These two lines are the current tile.
  int32_t column_ = 0, lanes_ = 0, sequences_ = 0, tokens_ = 0;
};

}  // namespace cann_bench::engram
