// The way of a tile's pixels from the packed images into L1, and where each tap finds them there.
#pragma once

#include "routines/convolution/cube_pipes.h"
#include "routines/convolution/dense_plan.h"

namespace cann_bench::conv {

class PixelLoader {
 public:
  __aicore__ inline explicit PixelLoader(const DensePlan& plan)
      : plan_(plan),
        width_(plan.width()),
        pitch_(plan.images.input.across.places),
        copies_(plan.images.input.across.taps),
        copy_shift_(copies_ * plan.across.dilation / plan.across.stride),
        segment_bytes_((plan.tile_pixels + plan.halo) * kBlockBytes) {
    const int32_t phases = plan.images.input.down.taps;
    const int32_t taps_across = plan.is_padded != 0 ? plan.across.taps : 1;
    const int64_t phase_bytes = plan.images.input.down.places * pitch_ * kBlockBytes;
    copy_bytes_ = phases * phase_bytes;
    TapWalk down(plan.down);
    for (int32_t tap = 0; tap < plan.unit_taps(); down.advance()) {
      for (Column across; across.tap < taps_across; advance(across), ++tap) {
        const int32_t phase = across.copy * phases + down.phase;
        segment_source_[tap] = phase * phase_bytes + (down.shift * pitch_ + across.shift) * kBlockBytes;
        tap_place_[tap] = plan.shares_rows == 0
                              ? tap * segment_bytes_
                              : phase * segment_bytes_ + (down.shift * width_ + across.shift) * kBlockBytes;
      }
    }
    for (int32_t i = 0; plan.shares_rows != 0 && i < plan.segments; ++i) segment_source_[i] = i * phase_bytes;
  }

  __aicore__ inline uint32_t unit_bytes() const { return plan_.segments * segment_bytes_; }
  /// From the start of its unit.
  __aicore__ inline uint32_t place_of(int32_t tap) const { return tap_place_[tap]; }

  /// Starts a tile at its first unit. `slice` counts the groups of all images.
  __aicore__ inline void select_tile(int64_t slice, int64_t pixel, int32_t pixels) {
    const int32_t count = pixels + plan_.halo;
    head_ = count;
    whole_rows_ = tail_ = 0;
    if (pitch_ > width_) {
      const int64_t row = pixel / width_, column = pixel - row * width_;
      head_ = smaller<int64_t>(count, column > 0 ? width_ - column : 0);
      whole_rows_ = (count - head_) / width_;
      tail_ = count - head_ - whole_rows_ * width_;
      pixel = row * pitch_ + column;
    }
    plane_at_ = plan_.images.packed_address + slice * plan_.images.planes * copies_ * copy_bytes_ + pixel * kBlockBytes;
    column_ = Column();
  }

  /// The last item of the packing that a tile with this last pixel reads.
  __aicore__ inline int64_t last_item(int64_t image, int64_t last_pixel) const {
    const StagingPlan& input = plan_.images.input;
    const int64_t overhang = plan_.is_padded != 0 ? pitch_ - plan_.across.places : 0;
    const int64_t row = (last_pixel + overhang) / width_ + input.down.places - plan_.down.places;
    return (image * input.bands + row / input.patch_rows + 1) * input.strips - 1;
  }

  /// Loads the tile's next units.
  __aicore__ inline void load(uint32_t to, int32_t units) {
    for (int32_t unit = 0; unit < units; ++unit) {
      const uint64_t from = plane_at_ + column_.copy * copy_bytes_ + column_.shift * kBlockBytes;
      for (int32_t segment = 0; segment < plan_.segments; ++segment, to += segment_bytes_) {
        load_segment(to, from + segment_source_[segment]);
      }
      advance(column_);
      if (column_.tap < plan_.plane_units()) continue;
      column_ = Column();
      plane_at_ += copies_ * copy_bytes_;
    }
  }

 private:
  /// Where a tap across reads. With fewer copies than taps, the later taps read them again further on.
  struct Column {
    int32_t tap = 0;
    int32_t copy = 0;
    int32_t shift = 0;
  };

  __aicore__ inline void advance(Column& column) const {
    ++column.tap;
    if (++column.copy < copies_) return;
    column.copy = 0;
    column.shift += copy_shift_;
  }

  /// Where packed rows are longer than the product's, a segment is a part of one, whole ones, and a part of one.
  __aicore__ inline void load_segment(uint32_t to, uint64_t from) const {
    if (head_ > 0) {
      load_blocks(to, from, 1, head_, 0);
      to += head_ * kBlockBytes;
      from += (head_ + pitch_ - width_) * kBlockBytes;
    }
    if (whole_rows_ > 0) load_blocks(to, from, whole_rows_, width_, pitch_);
    if (tail_ > 0) {
      load_blocks(to + whole_rows_ * width_ * kBlockBytes, from + whole_rows_ * pitch_ * kBlockBytes, 1, tail_, 0);
    }
  }

  const DensePlan& plan_;
  int64_t width_;
  int64_t pitch_;
  int32_t copies_;
  int32_t copy_shift_;
  uint32_t segment_bytes_;
  int64_t copy_bytes_;
  int64_t segment_source_[kMostTaps];  ///< From the start of a unit in GM.
  uint32_t tap_place_[kMostTaps];

  // The current tile.
  uint64_t plane_at_ = 0;
  Column column_;
  int32_t head_ = 0;
  int32_t whole_rows_ = 0;
  int32_t tail_ = 0;
};

}  // namespace cann_bench::conv
