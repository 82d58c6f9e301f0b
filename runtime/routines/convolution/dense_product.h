// A cube core's part of a convolution. Outputs are the product's rows and pixels its columns, so Fixpipe writes the
// result as it is.
#pragma once

#include "routines/convolution/cube_pipes.h"
#include "routines/convolution/packing.h"

namespace cann_bench::conv {

constexpr int32_t kMostTaps = 121;

/// A *unit* is what one plane and one tap across add to a tile: a block of depth for each tap down. A tile's units go
/// through L1 in panels, and through L0 in steps.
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
  int64_t tile_pixels;
  int64_t halo;         ///< The further pixels of a phase that the later taps down meet.
  int64_t shares_rows;  ///< Whether L1 gets each phase once, with its halo. Otherwise it gets each tap's pixels.
  int64_t panel_units;
  int64_t step_blocks;
  int64_t stages;
  int64_t stage_bytes;
  int64_t sum_buffers;
};

template <class T>
class DenseProduct {
 public:
  __aicore__ inline explicit DenseProduct(const DensePlan& plan)
      : plan_(plan),
        filters_(plan.filters),
        pipes_(plan.stages, plan.sum_buffers),
        arrivals_(plan.images.rounds),
        taps_down_(plan.down.taps),
        taps_across_(plan.across.taps),
        copies_(plan.images.input.across.taps),
        copy_shift_(copies_ * plan.across.dilation / plan.across.stride),
        phases_(plan.images.input.down.taps),
        segments_(plan.shares_rows != 0 ? phases_ : taps_down_),
        segment_bytes_((plan.tile_pixels + plan.halo) * kBlockBytes),
        filters_at_(plan.filters.tile_outputs * kBlockBytes),
        pixels_at_(filters_at_ * (1 + plan.panel_units * taps_down_)) {
    const int64_t row_bytes = plan.images.input.across.places * kBlockBytes;
    const int64_t phase_bytes = plan.images.input.down.places * row_bytes;
    copy_bytes_ = phases_ * phase_bytes;
    TapWalk tap(plan.down);
    for (int32_t i = 0; i < larger(taps_down_, segments_); ++i, tap.advance()) {
      const bool shares = plan.shares_rows != 0;
      segment_source_[i] = shares ? i * phase_bytes : tap.phase * phase_bytes + tap.shift * row_bytes;
      tap_place_[i] =
          shares ? tap.phase * segment_bytes_ + tap.shift * plan.across.places * kBlockBytes : i * segment_bytes_;
    }
  }

  __aicore__ inline void run() {
    const int64_t pixels = plan_.down.places * plan_.across.places;
    const int64_t pixel_tiles = divide_up(pixels, plan_.tile_pixels);
    const int64_t tiles = plan_.batch * filters_.groups * pixel_tiles * filters_.tiles;
    for (int64_t index = AscendC::GetBlockIdx(); index < tiles; index += plan_.cores) {
      const int64_t column = index / filters_.tiles, slice = column / pixel_tiles, image = slice / filters_.groups;
      const int64_t tile = index - column * filters_.tiles, group = slice - image * filters_.groups;
      const int64_t output = tile * filters_.tile_outputs, pixel = (column - slice * pixel_tiles) * plan_.tile_pixels;
      outputs_ = smaller(filters_.tile_outputs, filters_.outputs - output);
      pixels_ = smaller(plan_.tile_pixels, pixels - pixel);
      bias_offset_ = group * filters_.outputs + output;
      filter_address_ =
          filters_.packed_address + (group * filters_.tiles + tile) * filters_.planes * filters_.taps * filters_at_;
      locate_pixels(slice, pixel);
      if (!arrivals_.has_all()) last_item_ = last_item_of(image, pixel + pixels_ - 1);
      multiply_tile();
      write_tile((slice * filters_.outputs + output) * pixels + pixel, pixels);
    }
    arrivals_.drain();
    pipes_.drain();
  }

 private:
  static constexpr int32_t kLanes = kBlockBytes / sizeof(T);

  /// Packed rows that are longer than the result's are loaded as a part of one, whole ones, and a part of one.
  __aicore__ inline void locate_pixels(int64_t slice, int64_t pixel) {
    const int64_t width = plan_.across.places, pitch = plan_.images.input.across.places;
    const int32_t count = pixels_ + plan_.halo;
    head_ = count;
    whole_rows_ = tail_ = 0;
    if (pitch > width) {
      const int64_t row = pixel / width, column = pixel - row * width;
      head_ = smaller<int64_t>(count, column > 0 ? width - column : 0);
      whole_rows_ = (count - head_) / width;
      tail_ = count - head_ - whole_rows_ * width;
      pixel = row * pitch + column;
    }
    pixel_address_ =
        plan_.images.packed_address + slice * filters_.planes * copies_ * copy_bytes_ + pixel * kBlockBytes;
  }

  __aicore__ inline int64_t last_item_of(int64_t image, int64_t last_pixel) const {
    const StagingPlan& input = plan_.images.input;
    const int64_t row = last_pixel / plan_.across.places + input.down.places - plan_.down.places;
    return (image * input.bands + row / input.patch_rows + 1) * input.strips - 1;
  }

  __aicore__ inline void await_units(int64_t count) {
    if (arrivals_.has_all()) return;
    const int64_t planes = divide_up(count, taps_across_);
    arrivals_.await(filters_.team, filters_.tasks_until(planes));
    arrivals_.await(plan_.images.team, plan_.images.tasks_until(last_item_, planes));
  }

  __aicore__ inline void multiply_tile() {
    pipes_.begin_sums(whole_sides(outputs_), whole_sides(pixels_));
    const int64_t units = filters_.planes * taps_across_;
    for (int64_t unit = 0; unit < units; unit += plan_.panel_units) {
      const int32_t count = smaller(plan_.panel_units, units - unit);
      const uint32_t stage = slot_ * plan_.stage_bytes;
      const bool adds_bias = unit == 0 && plan_.bias_address != 0;
      const bool has_filters = held_[slot_] == filter_address_ + unit;
      held_[slot_] = filter_address_ + unit;
      Stages::begin_fill(slot_);
      if (adds_bias && !has_filters) load_bias(stage);
      await_units(unit + count);
      if (!has_filters) load_filters(stage + filters_at_, unit, count);
      load_pixels(stage + pixels_at_, unit, count);
      Stages::end_fill(slot_);
      Stages::begin_use(slot_);
      if (adds_bias) add_bias(stage);
      multiply_panel(stage, count * taps_down_);
      Stages::end_use(slot_);
      slot_ = pipes_.stages.after(slot_);
    }
  }

  __aicore__ inline void load_bias(uint32_t to) const {
    const AscendC::Nd2NzParams column(1, outputs_, 1, 0, 1, whole_sides(outputs_), 1, 0);
    AscendC::DataCopy(l1<T>(to, filters_at_), global_tensor<T>(plan_.bias_address, bias_offset_), column);
  }

  __aicore__ inline void load_filters(uint32_t to, int64_t unit, int32_t count) const {
    const int32_t height = whole_sides(outputs_);
    if (taps_across_ == 1 || taps_down_ == 1) {  // Then the units' blocks are in order.
      return load_blocks(to, filter_address_ + unit * taps_down_ * filters_at_, count * taps_down_, height,
                         filters_.tile_outputs);
    }
    int64_t plane = unit / taps_across_;
    int32_t tap = unit - plane * taps_across_;
    for (int32_t i = 0; i < count; ++i, to += taps_down_ * height * kBlockBytes) {
      load_blocks(to, filter_address_ + (plane * filters_.taps + tap) * filters_at_, taps_down_, height,
                  taps_across_ * filters_.tile_outputs);
      if (++tap < taps_across_) continue;
      tap = 0;
      ++plane;
    }
  }

  __aicore__ inline void load_pixels(uint32_t to, int64_t unit, int32_t count) const {
    const int64_t plane = unit / taps_across_;
    int32_t tap = unit - plane * taps_across_, copy = tap, shift = 0;
    for (; copy >= copies_; copy -= copies_) shift += copy_shift_;
    uint64_t plane_at = pixel_address_ + plane * copies_ * copy_bytes_;
    for (int32_t i = 0; i < count; ++i) {
      const uint64_t from = plane_at + copy * copy_bytes_ + shift * kBlockBytes;
      for (int32_t segment = 0; segment < segments_; ++segment, to += segment_bytes_) {
        load_segment(to, from + segment_source_[segment]);
      }
      if (++tap == taps_across_) {
        tap = copy = shift = 0;
        plane_at += copies_ * copy_bytes_;
      } else if (++copy == copies_) {
        copy = 0;
        shift += copy_shift_;
      }
    }
  }

  __aicore__ inline void load_segment(uint32_t to, uint64_t from) const {
    const int64_t width = plan_.across.places, pitch = plan_.images.input.across.places;
    if (head_ > 0) {
      load_blocks(to, from, 1, head_, 0);
      to += head_ * kBlockBytes;
      from += (head_ + pitch - width) * kBlockBytes;
    }
    if (whole_rows_ > 0) load_blocks(to, from, whole_rows_, width, pitch);
    if (tail_ > 0)
      load_blocks(to + whole_rows_ * width * kBlockBytes, from + whole_rows_ * pitch * kBlockBytes, 1, tail_, 0);
  }

  /// The bias table serves columns only. So the bias is one more product, with a row of ones.
  __aicore__ inline void add_bias(uint32_t from) {
    using Word = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    constexpr Word kOne = std::is_same_v<T, float> ? 0x3F800000 : std::is_same_v<T, half> ? 0x3C00 : 0x3F80;
    pipes_.multiply(1, false, [&](const Local<T>& left, const Local<T>& right) {
      load_fractals(left, from, divide_up(outputs_, kSide));
      AscendC::InitConstValue(right.template ReinterpretCast<Word>(),
                              AscendC::InitConstValueParams<Word>(1, divide_up(pixels_, kSide), 0, kOne));
    });
  }

  __aicore__ inline void multiply_panel(uint32_t stage, int32_t blocks) {
    const int32_t height = whole_sides(outputs_), width = whole_sides(pixels_), fractals = width / kSide;
    const bool is_dense = plan_.shares_rows == 0 && width == plan_.tile_pixels;
    uint32_t unit_at = stage + pixels_at_;
    int32_t tap = 0;
    for (int32_t first = 0; first < blocks; first += plan_.step_blocks) {
      const int32_t count = smaller<int32_t>(plan_.step_blocks, blocks - first);
      pipes_.multiply(count * kLanes, false, [&](const Local<T>& left, const Local<T>& right) {
        load_left(left, stage + filters_at_ + first * height * kBlockBytes, height, count);
        if (is_dense) return load_fractals(right, unit_at + first * segment_bytes_, count * fractals);
        for (int32_t i = 0; i < count; ++i) {
          load_fractals(right[i * width * kLanes], unit_at + tap_place_[tap], fractals);
          if (++tap < taps_down_) continue;
          tap = 0;
          unit_at += segments_ * segment_bytes_;
        }
      });
    }
  }

  /// The blocks are the planes of an image that is one pixel high, so a 1 x 1 filter takes them in one instruction.
  __aicore__ inline static void load_left(const Local<T>& left, uint32_t from, int32_t height, int32_t blocks) {
    AscendC::LoadData3DParamsV2<half> window;
    window.l1H = 1;
    window.l1W = height;
    window.channelSize = blocks * kSide;
    window.kExtension = blocks * kSide;
    window.mExtension = height;
    AscendC::LoadData(left.template ReinterpretCast<half>(), l1<half>(from, blocks * height * kBlockBytes), window);
  }

  __aicore__ inline void write_tile(int64_t offset, int64_t stride) {
    pipes_.end_sums([&](const Local<float>& sums) {
      AscendC::FixpipeParamsV220 layout(pixels_, outputs_, whole_sides(outputs_), stride, false);
      if (plan_.result_dtype == DType::kFloat16) {
        layout.quantPre = QuantMode_t::F322F16;
        AscendC::Fixpipe(global_tensor<half>(plan_.result_address, offset), sums, layout);
      } else if (plan_.result_dtype == DType::kBFloat16) {
        layout.quantPre = QuantMode_t::F322BF16;
        AscendC::Fixpipe(global_tensor<bfloat16_t>(plan_.result_address, offset), sums, layout);
      } else {
        AscendC::Fixpipe(global_tensor<float>(plan_.result_address, offset), sums, layout);
      }
    });
  }

  const DensePlan& plan_;
  const FilterPackingPlan& filters_;
  CubePipes<T> pipes_;
  Arrivals arrivals_;
  uint32_t slot_ = 0;  ///< The next stage.
  int32_t taps_down_;
  int32_t taps_across_;
  int32_t copies_;      ///< With fewer than taps across, the later taps read them again,
  int32_t copy_shift_;  ///< each time so many columns further on.
  int32_t phases_;
  int32_t segments_;  ///< The runs of pixels that a unit has in L1.
  uint32_t segment_bytes_;
  uint32_t filters_at_;  ///< In a stage, after the bias. It is also the size of a tile's block of depth.
  uint32_t pixels_at_;
  int64_t copy_bytes_;                     ///< In the packed images.
  int64_t segment_source_[kMostTaps];      ///< From the start of a unit in GM.
  uint32_t tap_place_[kMostTaps];          ///< From its start in L1.
  uint64_t held_[cube::kMostStages] = {};  ///< Names the filters that each stage has.

  // The current tile.
  int32_t outputs_ = 0;
  int32_t pixels_ = 0;
  int32_t head_ = 0;
  int32_t whole_rows_ = 0;
  int32_t tail_ = 0;
  int64_t bias_offset_ = 0;
  int64_t last_item_ = 0;  ///< Of those that it reads.
  uint64_t filter_address_ = 0;
  uint64_t pixel_address_ = 0;
};

}  // namespace cann_bench::conv
