// The first stage: reduces each token and branch to its gate, and to the scale that normalises its gated value.
#pragma once

#include "routines/engram/problem.h"

namespace cann_bench::engram {

/// Rows are padded with zeros to whole repeats.
class Gates {
 public:
  static int32_t most_rows(int32_t pitch) {
    constexpr int32_t kElementBytes = 2 * 3 * sizeof(Narrow) + kSumCount * sizeof(float) + kSumCount / 2;
    const int32_t fixed_bytes = (pitch + kRunTokens * (kSumCount + kFactorFloats)) * sizeof(float);
    return smaller((kUsableUbBytes - fixed_bytes) / (kElementBytes * pitch), kMostRepeats / kSumCount);
  }

  __aicore__ inline Gates(TPipe& pipe, const Problem& problem) : p_(problem), pitch_(problem.pitch()) {
    const int32_t tile = p_.gate_rows * pitch_;
    pipe.InitBuffer(inputs_, 2, 3 * tile * sizeof(Narrow));
    terms_ = allocate<float>(pipe, kSumCount * tile);
    weights_ = allocate<float>(pipe, pitch_);
    sums_ = allocate<float>(pipe, kSumCount * kRunTokens);
    factors_ = allocate<float>(pipe, kFactorFloats * kRunTokens);
    block_sums_ = allocate<float>(pipe, kSumCount * tile / 8);
    if (pitch_ == p_.width) return;
    Local<int16_t> buffers[] = {inputs_.AllocTensor<int16_t>(), inputs_.AllocTensor<int16_t>()};
    for (Local<int16_t>& buffer : buffers) {
      Duplicate<int16_t>(buffer, 0, 3 * tile);
      inputs_.FreeTensor(buffer);
    }
  }

  __aicore__ inline void run() {
    const int64_t tokens = p_.batch * p_.length, shares = larger<int64_t>(GetBlockNum() / p_.branches, 1);
    const int64_t share = divide_up(tokens, shares);
    for (int64_t task = GetBlockIdx(); task < p_.branches * divide_up(tokens, share); task += GetBlockNum()) {
      const int64_t branch = task % p_.branches, begin = task / p_.branches * share;
      const int64_t end = smaller(begin + share, tokens);
      load_weights(branch);
      for (int64_t first = begin; first < end; first += kRunTokens) {
        const int32_t count = smaller<int64_t>(kRunTokens, end - first);
        for (int32_t at = 0; at < count; at += p_.gate_rows) {
          sum_rows(branch, first + at, smaller(p_.gate_rows, count - at), sums_[at]);
        }
        store_factors(branch * tokens + first, count);
      }
    }
  }

 private:
  __aicore__ inline void load_weights(int64_t branch) {
    Duplicate(weights_, 0.0f, pitch_);
    order<HardEvent::V_MTE2>();
    load(terms_, p_.key_weight, branch * p_.width, {1, p_.width, p_.width, pitch_});
    load(terms_[pitch_], p_.hidden_weight, branch * p_.width, {1, p_.width, p_.width, pitch_});
    order<HardEvent::MTE2_V>();
    Mul(weights_, terms_, terms_[pitch_], p_.width);
  }

  __aicore__ inline void sum_rows(int64_t branch, int64_t token, int32_t rows, const Local<float>& sums) {
    const int32_t tile = rows * pitch_;
    const int64_t stride = p_.branches * p_.width, offset = token * stride + branch * p_.width;
    Local<Narrow> input = inputs_.AllocTensor<Narrow>();
    load(input, p_.keys, offset, {rows, p_.width, stride, pitch_});
    load(input[tile], p_.hidden, offset, {rows, p_.width, stride, pitch_});
    load(input[2 * tile], p_.value, token * p_.width, {rows, p_.width, p_.width, pitch_});
    input = hand_over(inputs_, input);
    Cast(terms_, input, RoundMode::CAST_NONE, 3 * tile);
    inputs_.FreeTensor(input);

    const Local<float> products = terms_[3 * tile];
    Mul(products, terms_, terms_[tile], tile);
    if (rows * kLanes <= pitch_ || pitch_ / 8 > kMostRepeats) {
      for (int32_t at = 0; at < tile; at += pitch_) Mul(products[at], products[at], weights_, pitch_);
    } else {
      const uint8_t step = pitch_ / 8;
      for (int32_t at = 0; at < pitch_; at += kLanes) {
        Mul(products[at], products[at], weights_[at], kLanes, rows, {1, 1, 1, step, step, 0});
      }
    }
    Mul(terms_, terms_, terms_, 3 * tile);

    const int32_t repeats = kSumCount * tile / kLanes, blocks = pitch_ / 8;
    for (int32_t at = 0; at < repeats; at += kMostRepeats) {
      BlockReduceSum(block_sums_[at * 8], terms_[at * kLanes], smaller(kMostRepeats, repeats - at), kLanes, 1, 1, 8);
    }
    const uint8_t step = blocks / 8;
    for (int32_t at = kLanes; at < blocks; at += kLanes) {
      Add(block_sums_, block_sums_[at], block_sums_, smaller(kLanes, blocks - at), kSumCount * rows,
          {1, 1, 1, step, step, step});
    }
    for (int32_t sum = 0; sum < kSumCount; ++sum) {
      WholeReduceSum(sums[sum * kRunTokens], block_sums_[sum * rows * blocks], smaller(kLanes, blocks), rows, 1, 1,
                     step);
    }
  }

  __aicore__ inline void store_factors(int64_t place, int32_t n) {
    constexpr float kHuge = 1e30f, kLeastSimilarity = 1e-6f;
    const Local<float> gate = sums_, spare = sums_[kRunTokens];
    const Local<float> scale = sums_[2 * kRunTokens], similarity = sums_[3 * kRunTokens];
    const auto width = static_cast<float>(p_.width);
    Muls(sums_, sums_, 1 / width, 3 * kRunTokens);
    Adds(sums_, sums_, p_.eps, 2 * kRunTokens);
    Muls(gate, gate, width, n);
    Sqrt(sums_, sums_, 2 * kRunTokens);
    Mul(gate, gate, spare, n);
    Div(similarity, similarity, gate, n);

    Abs(gate, similarity, n);
    Maxs(gate, gate, kLeastSimilarity, n);
    Sqrt(gate, gate, n);
    Muls(similarity, similarity, -kHuge, n);  // These four leave minus its sign.
    Muls(similarity, similarity, kHuge, n);
    Mins(similarity, similarity, 1.0f, n);
    Maxs(similarity, similarity, -1.0f, n);
    Mul(gate, gate, similarity, n);
    Exp(gate, gate, n);
    Adds(gate, gate, 1.0f, n);
    Duplicate(spare, 1.0f, n);
    Div(gate, spare, gate, n);

    Mul(scale, scale, gate, n);
    Mul(scale, scale, gate, n);
    Adds(scale, scale, p_.eps, n);
    Sqrt(scale, scale, n);
    Div(scale, gate, scale, n);

    order<HardEvent::MTE3_V>();
    Brcb(factors_, gate, divide_up(n, 8), {2, 16});
    Brcb(factors_[8], scale, divide_up(n, 8), {2, 16});
    order<HardEvent::V_MTE3>();
    DataCopy(global_tensor<float>(p_.factors, place * kFactorFloats), factors_, n * kFactorFloats);
  }

  const Problem& p_;
  int32_t pitch_;
  InputQueue inputs_;
  Local<float> terms_, block_sums_, weights_, sums_, factors_;
};

}  // namespace cann_bench::engram
