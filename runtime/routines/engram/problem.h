// What the two stages of the worked example engram_gate_fusion share: its arguments and tiles, and copies of rows.
#pragma once

#include "common/launch.h"
#include "routines/basics/cores.h"
#include "routines/basics/offsets.h"

namespace cann_bench::engram {

using namespace AscendC;
using namespace basics;
using Narrow = bfloat16_t;

constexpr int32_t kLanes = 64;
constexpr int32_t kFactorFloats = 16;  ///< Each factor fills a block, so that a repeat can broadcast it.
constexpr int32_t kRunTokens = 128;    ///< How many tokens' sums become factors at once.
constexpr int32_t kSumCount = 4;       ///< The squares of key, hidden state and value, and the weighted product.

struct Problem {
  uint64_t keys, hidden, value, key_weight, hidden_weight, norm_weight, filters, state, factors, output, new_state;
  int64_t batch, length, branches;
  int32_t width, taps, dilation;
  float eps;
  int32_t gate_rows;  ///< The tokens of a tile of the first stage.
  int32_t sequences;  ///< A tile of the second has so many sequences,
  int32_t span;       ///< and so many tokens of each: all, or at least as many as the state has.

  HOST_AND_DEVICE int32_t history() const { return (taps - 1) * dilation; }
  HOST_AND_DEVICE int32_t pitch() const { return round_up(width, kLanes); }
  HOST_AND_DEVICE int64_t strip_tiles() const { return divide_up(batch, sequences) * divide_up(length, span); }
  HOST_AND_DEVICE int64_t tiles() const { return branches * (pitch() / kLanes) * strip_tiles(); }
};

/// Rows of `count` elements. The strides are from the start of one to that of the next, in elements.
struct ElementRows {
  int32_t rows, count;
  int64_t gm_stride;
  int32_t ub_stride;
};

/// Fills each row's last block with zeros.
template <class T>
__aicore__ inline void load(const Local<T>& to, uint64_t address, int64_t offset, const ElementRows& r) {
  const DataCopyExtParams extent(r.rows, r.count * sizeof(T), (r.gm_stride - r.count) * sizeof(T),
                                 (r.ub_stride - r.count) * sizeof(T) / kBlockBytes, 0);
  const auto padding = static_cast<uint8_t>(-r.count & (kBlockBytes / sizeof(T) - 1));
  DataCopyPad(to, global_tensor<T>(address, offset), extent, DataCopyPadExtParams<T>(true, 0, padding, T()));
}

template <class T>
__aicore__ inline void store(uint64_t address, int64_t offset, const Local<T>& from, const ElementRows& r) {
  const DataCopyExtParams extent(r.rows, r.count * sizeof(T), (r.ub_stride - r.count) * sizeof(T) / kBlockBytes,
                                 (r.gm_stride - r.count) * sizeof(T), 0);
  DataCopyPad(global_tensor<T>(address, offset), from, extent);
}

}  // namespace cann_bench::engram
