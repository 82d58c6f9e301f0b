// What the host tells the cores about a filter's gradient. gradient.py packs it.
#pragma once

#include "routines/convolution/packing.h"

namespace cann_bench::conv {

/// Narrow groups are *bundled*, so that they fill the lanes. A bundle is multiplied as if it were one group, and only
/// the sums within each group are kept. The packed images have a group for each bundle.
///
/// A bundle's product has a *block* of rows for each [plane, tap], a column for each output, and is summed over the
/// places of the filter. The sums are floats of [bundle, 16 outputs, block, lane, output].
struct GradientPlan {
  ImagePackingPlan images;
  Axis deep;
  Axis down;
  Axis across;
  int64_t slice_rows;  ///< Of these, `down` has only every `row_step`th from `first_row` on: no window meets the rest.
  int64_t first_row;
  int64_t row_step;
  uint64_t grad_address;
  uint64_t sums_address;
  uint64_t result_address;
  DType result_dtype;
  int64_t batch;
  int64_t groups;
  int64_t bundle_groups;
  int64_t group_inputs;
  int64_t group_outputs;
  int64_t cores;
  int64_t tile_blocks;
  int64_t tile_outputs;
  int64_t shares;      ///< Of a tile's patches, each for one core.
  int64_t patch_rows;  ///< A patch is what goes through L1 at once. It has whole rows, or a part of one.
  int64_t patch_columns;
  int64_t step_places;
  int64_t stages;
  int64_t stage_bytes;
  int64_t grad_at;        ///< In a stage.
  int64_t task_channels;  ///< How many a vector core finishes at once.

  __aicore__ inline int64_t taps() const { return deep.taps * down.taps * across.taps; }
  __aicore__ inline int64_t bundle_outputs() const { return bundle_groups * group_outputs; }
  __aicore__ inline int64_t output_sides() const { return divide_up(bundle_outputs(), kSide); }
  /// Those of a block of rows and 16 outputs.
  __aicore__ inline int64_t block_sum_bytes() const {
    return images.input.dtype == DType::kFloat32 ? 8 * kSide * sizeof(float) : kSide * kSide * sizeof(float);
  }
  __aicore__ inline int64_t side_sum_bytes() const { return images.planes * taps() * block_sum_bytes(); }
};

}  // namespace cann_bench::conv
