// A cube core's part of a convolution. Outputs are the product's rows and pixels its columns, so Fixpipe writes the
// result as it is.
#pragma once

#include "routines/convolution/pixel_loader.h"

namespace cann_bench::conv {

template <class T>
class DenseProduct {
 public:
  __aicore__ inline explicit DenseProduct(const DensePlan& plan)
      : plan_(plan),
        filters_(plan.filters),
        pipes_(plan.stages, plan.sum_buffers),
        arrivals_(plan.images.rounds),
        loader_(plan),
        unit_taps_(plan.unit_taps()),
        plane_units_(plan.plane_units()),
        filters_at_(plan.filters.tile_outputs * kBlockBytes),
        pixels_at_(filters_at_ * (1 + plan.panel_units * unit_taps_)) {}

  __aicore__ inline void run() {
    const int64_t pixels = (plan_.down.places - 1) * plan_.width() + plan_.across.places;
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
      loader_.select_tile(slice, pixel, pixels_);
      if (!arrivals_.has_all()) last_item_ = loader_.last_item(image, pixel + pixels_ - 1);
      multiply_tile();
      pipes_.end_sums([&](const Local<float>& sums) { write_tile(sums, slice * filters_.outputs + output, pixel); });
    }
    arrivals_.drain();
    pipes_.drain();
  }

 private:
  static constexpr int32_t kLanes = kBlockBytes / sizeof(T);

  __aicore__ inline void await_units(int64_t count) {
    if (arrivals_.has_all()) return;
    const int64_t planes = divide_up(count, plane_units_);
    arrivals_.await(filters_.team, filters_.tasks_until(planes));
    arrivals_.await(plan_.images.team, plan_.images.tasks_until(last_item_, planes));
  }

  __aicore__ inline void multiply_tile() {
    pipes_.begin_sums(whole_sides(outputs_), whole_sides(pixels_));
    const int64_t units = filters_.planes * plane_units_;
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
      loader_.load(stage + pixels_at_, count);
      Stages::end_fill(slot_);
      Stages::begin_use(slot_);
      if (adds_bias) add_bias(stage);
      multiply_panel(stage, count * unit_taps_);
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
    if (plane_units_ == 1 || unit_taps_ == 1) {  // Then the units' blocks are in order.
      return load_blocks(to, filter_address_ + unit * unit_taps_ * filters_at_, count * unit_taps_, height,
                         filters_.tile_outputs);
    }
    int64_t plane = unit / plane_units_;
    int32_t tap = unit - plane * plane_units_;
    for (int32_t i = 0; i < count; ++i, to += unit_taps_ * height * kBlockBytes) {
      load_blocks(to, filter_address_ + (plane * filters_.taps + tap) * filters_at_, unit_taps_, height,
                  plane_units_ * filters_.tile_outputs);
      if (++tap < plane_units_) continue;
      tap = 0;
      ++plane;
    }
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
        if (is_dense) return load_fractals(right, unit_at + first * width * kBlockBytes, count * fractals);
        for (int32_t i = 0; i < count; ++i) {
          load_fractals(right[i * width * kLanes], unit_at + loader_.place_of(tap), fractals);
          if (++tap < unit_taps_) continue;
          tap = 0;
          unit_at += loader_.unit_bytes();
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

  /// `plane` is the result's, for the first output.
  __aicore__ inline void write_tile(const Local<float>& sums, int64_t plane, int64_t pixel) const {
    const int64_t width = plan_.width(), kept = plan_.across.places, start = plane * plan_.down.places * kept;
    if (width == kept) return write_run(sums, start + pixel, pixels_);
    int64_t row = pixel / width, column = pixel - row * width;
    for (int64_t done = 0; done < pixels_; done += width - column, column = 0, ++row) {
      const int64_t count = smaller(kept - column, pixels_ - done);
      if (count > 0) write_run(sums[done * whole_sides(outputs_)], start + row * kept + column, count);
    }
  }

  __aicore__ inline void write_run(const Local<float>& sums, int64_t offset, int32_t pixels) const {
    const int64_t stride = plan_.down.places * plan_.across.places;
    AscendC::FixpipeParamsV220 layout(pixels, outputs_, whole_sides(outputs_), stride, false);
    if (plan_.result_dtype == DType::kFloat16) {
      layout.quantPre = QuantMode_t::F322F16;
      AscendC::Fixpipe(global_tensor<half>(plan_.result_address, offset), sums, layout);
    } else if (plan_.result_dtype == DType::kBFloat16) {
      layout.quantPre = QuantMode_t::F322BF16;
      AscendC::Fixpipe(global_tensor<bfloat16_t>(plan_.result_address, offset), sums, layout);
    } else {
      AscendC::Fixpipe(global_tensor<float>(plan_.result_address, offset), sums, layout);
    }
  }

  const DensePlan& plan_;
  const FilterPackingPlan& filters_;
  CubePipes<T> pipes_;
  Arrivals arrivals_;
  PixelLoader loader_;
  int32_t unit_taps_;
  int32_t plane_units_;
  uint32_t filters_at_;  ///< In a stage, after the bias. It is also the size of a tile's block of depth.
  uint32_t pixels_at_;
  uint32_t slot_ = 0;                      ///< The next stage.
  uint64_t held_[cube::kMostStages] = {};  ///< Names the filters that each stage has.

  // The current tile.
  int32_t outputs_ = 0;
  int32_t pixels_ = 0;
  int64_t bias_offset_ = 0;
  int64_t last_item_ = 0;  ///< Of those that it reads.
  uint64_t filter_address_ = 0;
};

}  // namespace cann_bench::conv
