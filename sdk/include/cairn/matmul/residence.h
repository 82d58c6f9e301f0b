// How much of A and B a tiling keeps in L1. GetTiling and GetMatmulApiTiling share this.
#pragma once

#include <stdint.h>

namespace cairn::sdk {

/// One operand's base blocks.
struct OperandBlocks {
  int64_t bytes;  ///< Of one in L1; 0 for an operand that is there already.
  int64_t count;  ///< Along M for A, and along N for B.
};

/// In base blocks: `step` by `step_k` are loaded at once, and L1 holds `depth`.
struct Residence {
  int32_t step = 1;
  int32_t step_k = 1;
  int32_t depth = 1;
};

struct Residences {
  Residence moving;  ///< Of the operand whose blocks change from one Iterate to the next.
  Residence fixed;
};

/// The fixed operand's step is always 1, so Iterate goes in plain M or N order. The result overflows `l1_bytes` only
/// if one block of each does.
constexpr Residences plan_residence(OperandBlocks moving, OperandBlocks fixed, int64_t k_blocks, int64_t l1_bytes) {
  const auto fits = [&](Residence of_moving, Residence of_fixed) {
    return of_moving.depth * moving.bytes + of_fixed.depth * fixed.bytes <= l1_bytes;
  };
  const auto streamed = [](int64_t step_k) {
    return Residence{1, static_cast<int32_t>(step_k), static_cast<int32_t>(2 * step_k)};
  };
  constexpr int64_t kLongestLoad = 4;  // Longer loads gain little bandwidth, and delay the first Mmad.
  constexpr int64_t kMostBlocks = 1024;
  int64_t step_k = k_blocks < kLongestLoad ? k_blocks : kLongestLoad;
  while (step_k > 1 && !fits(streamed(step_k), streamed(step_k))) step_k /= 2;
  const Residence stream = streamed(step_k);
  if (!fits(stream, stream)) return fits(stream, {}) ? Residences{stream, {}} : Residences{};
  if (k_blocks > kMostBlocks) return {stream, stream};

  const auto whole_k = static_cast<int32_t>(k_blocks);
  Residences plan{stream, stream};
  if (fixed.count > 1 && moving.count * k_blocks <= kMostBlocks) {
    const auto rows = static_cast<int32_t>(moving.count);
    if (const Residence all{rows, whole_k, rows * whole_k}; fits(all, stream)) plan.moving = all;
  }
  if (moving.count > 1) {
    if (const Residence strip{1, whole_k, whole_k}; fits(plan.moving, strip)) plan.fixed = strip;
    if (fixed.count > 1 && fits(plan.moving, streamed(k_blocks))) plan.fixed = streamed(k_blocks);
  }
  return plan;
}

}  // namespace cairn::sdk
