// A product's base blocks, and the order in which Iterate goes through them.
#pragma once

#include <cstdint>

#include "cairn/matmul/calls.h"

namespace cairn::emu::matmul {

using Problem = sdk::MatmulProblem;
using Tensor = sdk::MatmulTensor;

/// M, N or K of one core's product.
struct Axis {
  std::int64_t size = 0;
  std::int64_t base = 1;

  [[nodiscard]] std::int64_t blocks() const { return (size + base - 1) / base; }
  /// The elements in `count` blocks from block `first` on.
  [[nodiscard]] std::int64_t length(std::int64_t first, std::int64_t count = 1) const {
    const std::int64_t rest = size - first * base;
    return rest < count * base ? rest : count * base;
  }
};

/// What one Iterate computes, in blocks.
struct Step {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t first_k = 0;
  std::int64_t end_k = 0;
};

/// With iterateOrder 0, Iterate takes stepN columns of blocks at a time, and goes down them row by row. Order 1 is the
/// mirror image.
struct Blocks {
  explicit Blocks(const Problem& problem);

  /// The place after `place` whose block is computed, or -1. The first follows -1.
  [[nodiscard]] std::int64_t after(std::int64_t place) const;
  [[nodiscard]] Step at(std::int64_t place) const;
  [[nodiscard]] std::int64_t count() const;

  Axis m;
  Axis n;
  Axis k;
  bool is_n_first;
  std::int64_t band;  ///< stepN, or stepM with order 1.

 private:
  [[nodiscard]] std::int64_t steps_per_block() const { return is_partial_ ? k.blocks() : 1; }

  bool is_partial_;
  sdk::MatmulPart part_;
};

}  // namespace cairn::emu::matmul
