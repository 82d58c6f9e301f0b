// Brings a patch of some channels of an image into UB, with a block for each pixel and a lane for each channel. Then
// any shift or stride of a window is a whole number of blocks.
//
//   GM --fetch--> raw --(widen)--> wide --turn--> turned --pad--> image
//
// The image has its zeros around it. Its rows are sorted by their *phase*, the remainder by the stride. So the pixels
// that one tap meets are evenly spaced, if each row of results is taken to have `pitch` places.
#pragma once

#include "routines/convolution/lanes.h"

namespace cann_bench::conv {

struct StagingPlan {
  uint64_t address;
  DType dtype;
  Axis down;
  Axis across;
  int64_t row_stride;  ///< In elements, as the next.
  int64_t plane_stride;
  int64_t patch_rows;  ///< In places of the filter, as the next.
  int64_t patch_columns;
  int64_t bands;   ///< Patches down a plane.
  int64_t strips;  ///< Patches across it.
  int64_t pitch;   ///< A row of the image has this many blocks, times the stride.
  int64_t phase_rows;
  int64_t image_bytes;
  int64_t raw_at;
  int64_t wide_at;
  int64_t turned_at;
  int64_t image_at;
};

struct Patch {
  int64_t set;    ///< Counts the sets of channels. The caller finds the next two from it.
  int64_t plane;  ///< That of the first lane.
  int32_t lanes;
  int64_t row;  ///< The first place of the filter.
  int64_t column;
  int32_t rows;
  int32_t columns;
  Span down;
  Span across;
  uint32_t raw_at;
  int32_t raw_pitch;   ///< Elements from row to row.
  int32_t raw_length;  ///< And from lane to lane.
};

/// `Word` has the size of a lane. If that is more than the dtype's, the elements become floats.
template <class Word>
class Stager {
 public:
  static constexpr int32_t kLanes = kBlockBytes / sizeof(Word);

  __aicore__ inline explicit Stager(const StagingPlan& plan)
      : plan_(plan),
        bytes_(bytes_of(plan.dtype)),
        takes_whole_rows_(plan.strips == 1 && plan.row_stride == plan.across.size) {}

  __aicore__ inline Patch patch(int64_t index) const {
    Patch patch;
    const int64_t band = plan_.strips == 1 ? index : index / plan_.strips;
    patch.set = band / plan_.bands;
    patch.row = (band - patch.set * plan_.bands) * plan_.patch_rows;
    patch.column = (index - band * plan_.strips) * plan_.patch_columns;
    patch.rows = smaller(plan_.patch_rows, plan_.down.places - patch.row);
    patch.columns = smaller(plan_.patch_columns, plan_.across.places - patch.column);
    patch.down = Span(plan_.down, patch.row, patch.rows);
    patch.across = Span(plan_.across, patch.column, patch.columns);
    patch.raw_at = plan_.raw_at;
    patch.raw_pitch = takes_whole_rows_ ? plan_.across.size : whole_sides(patch.across.count);
    patch.raw_length = patch.across.count > 0 ? whole_sides(patch.down.count * patch.raw_pitch) : 0;
    return patch;
  }

  __aicore__ inline void fetch(const Patch& patch) const {
    if (patch.raw_length == 0) return;
    const int64_t first = patch.plane * plan_.plane_stride + patch.down.first * plan_.row_stride + patch.across.first;
    const uint64_t from = plan_.address + first * bytes_;
    const int32_t lane_bytes = patch.raw_length * bytes_;
    const int64_t plane_bytes = plan_.plane_stride * bytes_;
    if (takes_whole_rows_ || patch.down.count == 1) {
      const int32_t length = (patch.down.count - 1) * patch.raw_pitch + patch.across.count;
      return copy_in(ub<uint8_t>(patch.raw_at), from, {patch.lanes, length * bytes_, plane_bytes, lane_bytes});
    }
    const Rows rows{patch.down.count, patch.across.count * bytes_, plan_.row_stride * bytes_, patch.raw_pitch * bytes_};
    for (int32_t lane = 0; lane < patch.lanes; ++lane) {
      copy_in(ub<uint8_t>(patch.raw_at + lane * lane_bytes), from + lane * plane_bytes, rows);
    }
  }

  /// Makes the image, with zeros in the lanes that have no channel. It calls `on_taken` once `raw` is free again.
  template <class Callback>
  __aicore__ inline void arrange(const Patch& patch, const Callback& on_taken) {
    const int32_t lane_bytes = patch.raw_length * bytes_;
    const bool is_empty = patch.raw_length == 0;
    const bool widens = bytes_ < sizeof(Word) && !is_empty;
    const bool has_zeros = patch.down.has_zeros() || patch.across.has_zeros();
    const bool is_direct = !has_zeros && plan_.down.stride == 1 && patch.raw_pitch == plan_.pitch * plan_.across.stride;
    if (patch.lanes < kLanes && !is_empty) {
      clear(patch.raw_at + patch.lanes * lane_bytes, (kLanes - patch.lanes) * lane_bytes);
    }
    if (widens) {
      widen_at(plan_.wide_at, patch.raw_at, plan_.dtype, kLanes * patch.raw_length);
      on_taken();
    }
    if (!is_empty) {
      interleave_rows<Word>(is_direct ? plan_.image_at : plan_.turned_at, widens ? plan_.wide_at : patch.raw_at,
                            patch.raw_length);
    }
    if (!widens) on_taken();

    const bool keeps_zeros = has_zeros_ && patch.down.lies_like(down_) && patch.across.lies_like(across_);
    if (has_zeros && !keeps_zeros) clear(plan_.image_at, plan_.image_bytes);
    has_zeros_ = has_zeros;
    down_ = patch.down;
    across_ = patch.across;
    if (!is_direct && !is_empty) pad(patch);
  }

 private:
  __aicore__ inline void pad(const Patch& patch) const {
    const int32_t stride = plan_.down.stride, width = plan_.pitch * plan_.across.stride;
    for (int32_t row = 0; row < smaller(stride, patch.down.count); ++row) {
      const int32_t padded_row = patch.down.lead + row;
      const int32_t image_row = padded_row % stride * plan_.phase_rows + padded_row / stride;
      move_rows(plan_.image_at + (image_row * width + patch.across.lead) * kBlockBytes, width,
                plan_.turned_at + row * patch.raw_pitch * kBlockBytes, stride * patch.raw_pitch,
                divide_up(patch.down.count - row, stride), patch.across.count);
    }
  }

  const StagingPlan& plan_;
  int32_t bytes_;
  bool takes_whole_rows_;
  bool has_zeros_ = false;  ///< Whether the image is zero outside the two spans below.
  Span down_;
  Span across_;
};

/// Follows the taps of an axis: tap * dilation = shift * stride + phase.
class TapWalk {
 public:
  __aicore__ inline explicit TapWalk(const Axis& axis)
      : stride_(axis.stride), shift_step_(axis.dilation / axis.stride), phase_step_(axis.dilation % axis.stride) {}

  __aicore__ inline void advance() {
    shift += shift_step_;
    phase += phase_step_;
    if (phase < stride_) return;
    phase -= stride_;
    ++shift;
  }

  int32_t shift = 0;
  int32_t phase = 0;

 private:
  int32_t stride_;
  int32_t shift_step_;
  int32_t phase_step_;
};

}  // namespace cann_bench::conv
