// What the host tells the cores about a convolution that is a product. dense.py packs it.
#pragma once

#include "routines/convolution/packing.h"

namespace cann_bench::conv {

constexpr int32_t kMostTaps = 121;

/// A tile's depth has a block for each plane and tap. It goes through L1 in panels of some *units*, and through L0 in
/// steps. A unit is one plane with the taps of one column of the filter, and its pixels are some *segments*.
///
/// If the product is *padded*, a unit has all taps instead, so that fewer pixels are loaded. Its rows of pixels are
/// then as long as the packed ones, which are whole fractals, and what lies beyond the result's width is dropped.
struct DensePlan {
  ImagePackingPlan images;
  FilterPackingPlan filters;
  Axis down;
  Axis across;
  uint64_t bias_address;  ///< 0 without one.
  uint64_t result_address;
  DType result_dtype;
  int64_t batch;
  int64_t cores;
  int64_t is_padded;
  int64_t tile_pixels;
  int64_t halo;  ///< The further pixels of a segment, which the later taps meet.
  int64_t
      shares_rows;  ///< Whether there is a segment for each phase. Otherwise there is one for each tap, and no halo.
  int64_t segments;
  int64_t panel_units;
  int64_t step_blocks;
  int64_t stages;
  int64_t stage_bytes;
  int64_t sum_buffers;

  __aicore__ inline int32_t unit_taps() const { return is_padded != 0 ? filters.taps : down.taps; }
  __aicore__ inline int32_t plane_units() const { return is_padded != 0 ? 1 : across.taps; }
  /// Of a row of the product's pixels.
  __aicore__ inline int64_t width() const { return is_padded != 0 ? images.input.across.places : across.places; }
};

}  // namespace cann_bench::conv
