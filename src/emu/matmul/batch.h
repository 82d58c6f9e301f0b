// IterateBatch: where each matrix of a batch lies.
#pragma once

#include <cstdint>

#include "emu/matmul/engine.h"

namespace cairn::emu::matmul {

/// The matrices of one operand, by their number along the layout's B, N and G axes.
struct Stack {
  std::int64_t pitch = 0;      ///< As in Destination.
  std::int64_t stride = 0;     ///< In elements, as is the next.
  std::int64_t per_group = 0;  ///< In BSNGD, the matrices that are interleaved; else 0.
  std::int64_t group_stride = 0;

  [[nodiscard]] std::int64_t offset(std::int64_t matrix) const {
    return per_group == 0 ? matrix * stride : matrix / per_group * group_stride + matrix % per_group * stride;
  }
};

class Batch {
 public:
  /// Counts of 0 stand for the tiling's. Faults, at the core's current instruction, if the batch is not valid.
  Batch(Core& core, const Problem& problem, const sdk::MatmulBatch& counts);

  /// From C's start to the first result of a loop, and from there to the end of its last.
  [[nodiscard]] std::int64_t offset_bytes(std::int64_t loop) const;
  [[nodiscard]] std::int64_t extent_bytes() const;

  /// Computes one loop. Each matrix is a run of its own, whose ID `next_id` gives.
  void compute(Engine& engine, Problem problem, Run run, std::int64_t loop, const sdk::MatmulOutput& output,
               std::uint64_t (*next_id)(), Site site) const;

 private:
  sdk::MatmulBatch counts_;
  std::int64_t products_;
  std::int64_t per_result_ = 1;  ///< Products that add up to one matrix of C, where C has no G axis.
  Stack a_;
  Stack b_;
  Stack c_;
  std::int64_t c_element_bytes_;
  std::int64_t c_extent_bytes_;  ///< Of one matrix.
};

}  // namespace cairn::emu::matmul
