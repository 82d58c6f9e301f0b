// The two stages of resizing a tile, each with its tables. Between them a tile is *turned*: [bands, columns, 16 rows].
#pragma once

#include "common/transposition.h"
#include "routines/resize/plan.h"

namespace cann_bench::resize {

/// The taps of `count` places, and their weights. Those of the second tap are `pitch` further on. It spoils `places`.
__aicore__ inline void locate(const ResizedAxis& axis, const Floats& places, const Floats& taps, const Floats& weights,
                              int32_t pitch, int32_t count) {
  using namespace AscendC;
  const float last = static_cast<float>(axis.size - 1);
  Adds(places, places, axis.offset, count);
  Muls(places, places, axis.step, count);
  Adds(places, places, -axis.shift, count);
  Relu(places, places, count);
  Cast(taps, places, RoundMode::CAST_FLOOR, count);
  Mins(taps, taps, last, count);
  if (axis.taps == 1) return;
  Adds(taps[pitch], taps, static_cast<float>(axis.reach()), count);
  Mins(taps[pitch], taps[pitch], last, count);
  Sub(weights[pitch], places, taps, count);
  Muls(weights, weights[pitch], -1.0F, count);
  Adds(weights, weights, 1.0F, count);
}

/// For a TransDataTo5HD of so many patches. With just one, the chip would add the strides to the addresses.
__aicore__ inline AscendC::TransDataTo5HDParams patches_of(int32_t count, int32_t to_blocks, int32_t from_blocks) {
  return {false, false, static_cast<uint8_t>(count), static_cast<uint16_t>(count > 1 ? to_blocks : 0),
          static_cast<uint16_t>(count > 1 ? from_blocks : 0)};
}

/// TransDataTo5HD takes its 16 rows from any addresses, so one call both picks a band's taps and turns them.
class RowBlend {
 public:
  /// The result is at the start of `blended`.
  __aicore__ inline RowBlend(Arena& arena, const ResizePlan& plan, const Floats& blended, const Floats& spare)
      : plan_(plan),
        blended_(blended),
        turned_(bytes_of(plan.x_dtype) == 2 ? spare : blended),
        offsets_(arena.take<int32_t>(2 * kBatchRows)),
        sources_(arena.take<int64_t>(2 * kBatchRows)),
        targets_(arena.take<int64_t>(2 * kBatchRows)),
        weights_(arena.take<float>(2 * kBatchBands * kRepeatFloats)) {}

  __aicore__ inline void prepare_targets() const {
    using namespace AscendC;
    const int32_t bytes = bytes_of(plan_.x_dtype), count = plan_.bands * kBandRows;
    const Local<int32_t> address = blended_.ReinterpretCast<int32_t>(), band = address[kBatchRows];
    CreateVecIndex(address, 0, count);
    ShiftRight(band, address, 4, count);
    Muls(band, band, kBandRows * (plan_.source_columns * bytes - kBlockBytes), count);
    Muls(address, address, kBlockBytes, count);
    Add(address, address, band, count);
    for (int32_t tap = 0; tap < plan_.height.taps; ++tap) {
      Adds(band, address, address_of(turned_) + tap * plan_.row_tap_floats() * bytes, count);
      Cast(targets_[tap * kBatchRows], band, RoundMode::CAST_NONE, count);
    }
  }

  /// For the batch that starts with that row of a plane.
  __aicore__ inline void prepare_batch(int32_t first_row) {
    using namespace AscendC;
    const ResizedAxis& height = plan_.height;
    const Floats place = blended_, plane = place[kBatchRows], taps = plane[kBatchRows], weights = taps[2 * kBatchRows];
    CreateVecIndex(place, static_cast<float>(first_row) + 0.5F, kBatchRows);
    divide_down(plane, place, height.resized, kBatchRows);
    Axpy(place, plane, static_cast<float>(-height.resized), kBatchRows);
    Adds(place, place, -0.5F, kBatchRows);
    locate(height, place, taps, weights, kBatchRows, kBatchRows);
    if (plan_.skips_rows) {
      CreateVecIndex(plane, 0.0F, kBatchRows);
      Muls(plane, plane, static_cast<float>(height.taps), kBatchRows);
      Sub(plane, plane, taps, kBatchRows);
    } else {
      Muls(plane, plane, static_cast<float>(height.size), kBatchRows);
      Adds(plane, plane, static_cast<float>(-height.first_tap(first_row)), kBatchRows);
    }
    for (int32_t tap = 0; tap < height.taps; ++tap)
      Add(taps[tap * kBatchRows], taps[tap * kBatchRows], plane, kBatchRows);
    Cast(offsets_, taps, RoundMode::CAST_RINT, height.taps * kBatchRows);
    Muls(offsets_, offsets_, plan_.input_pitch(), height.taps * kBatchRows);
    origin_ = 0;
    if (height.taps == 1) return;
    // A repeat of the turned tile has four columns, so it needs a band's two blocks of weights four times.
    for (int32_t at = 0; at < kBandRows; at += kFloatsPerBlock) {
      Copy(weights_[at], weights[at], kRepeatFloats / 2, 2 * kBatchBands, {2, 0, kBlocksPerRepeat, 2});
    }
  }

  /// `input` starts with that row, counted among those that are loaded for the batch.
  __aicore__ inline void turn(const Bytes& input, int32_t source_row, int32_t first_band, int32_t bands) {
    using namespace AscendC;
    const int32_t origin = address_of(input) - source_row * plan_.input_pitch(), taps = plan_.height.taps;
    Adds(offsets_, offsets_, origin - origin_, taps * kBatchRows);
    origin_ = origin;
    Cast(sources_, offsets_, RoundMode::CAST_NONE, taps * kBatchRows);
    const int32_t bytes = bytes_of(plan_.x_dtype);
    const TransDataTo5HDParams patches = patches_of(plan_.source_columns * bytes / kBlockBytes, kBandRows, 1);
    const Local<uint64_t> targets = targets_.ReinterpretCast<uint64_t>();
    const Local<uint64_t> sources = sources_[first_band * kBandRows].ReinterpretCast<uint64_t>();
    PipeBarrier<PIPE_V>();  // The compiler's own sync may not see through a list of addresses.
    for (int32_t tap = 0; tap < taps; ++tap) {
      for (int32_t at = tap * kBatchRows, end = at + bands * kBandRows; at < end; at += kBandRows) {
        if (bytes == 2) {
          TransDataTo5HD<uint16_t>(targets[at], sources[at], patches);
        } else {
          TransDataTo5HD<uint32_t>(targets[at], sources[at], patches);
        }
      }
    }
    PipeBarrier<PIPE_V>();
  }

  __aicore__ inline void blend(int32_t first_band, int32_t bands) const {
    const int32_t band_floats = kBandRows * plan_.source_columns, tap_floats = plan_.row_tap_floats();
    for (int32_t tap = 0; tap < plan_.height.taps; ++tap) {
      const Bytes raw = turned_.ReinterpretCast<uint8_t>()[tap * tap_floats * bytes_of(plan_.x_dtype)];
      const Floats values = widened(raw, plan_.x_dtype, blended_[tap * tap_floats], bands * band_floats);
      if (plan_.height.taps == 1) return;
      for (int32_t band = 0; band < bands; ++band) {
        const Floats part = values[band * band_floats];
        AscendC::Mul(part, part, weights_[(tap * kBatchBands + first_band + band) * kRepeatFloats], kRepeatFloats,
                     band_floats / kRepeatFloats, {1, 1, 1, kBlocksPerRepeat, kBlocksPerRepeat, 0});
      }
    }
    AscendC::Add(blended_, blended_, blended_[tap_floats], bands * band_floats);
  }

 private:
  template <class T>
  __aicore__ inline static int32_t address_of(const Local<T>& tensor) {
    return static_cast<int32_t>(copies::address_of(tensor.template ReinterpretCast<uint8_t>()));
  }

  const ResizePlan& plan_;
  Floats blended_, turned_;
  Local<int32_t> offsets_;  ///< Of each tap's row, plus `origin_`.
  int32_t origin_ = 0;
  Local<int64_t> sources_, targets_;
  Floats weights_;
};

/// A column of a turned band is two blocks, which Gatherb fetches.
class ColumnBlend {
 public:
  __aicore__ inline ColumnBlend(Arena& arena, const ResizePlan& plan)
      : plan_(plan),
        blocks_(plan.result_blocks()),
        offsets_(arena.take<uint32_t>(2 * blocks_)),
        weights_(arena.take<float>(2 * blocks_)) {}

  /// For tiles with those columns of the result, and a source that starts at `source_column`.
  __aicore__ inline void prepare(int32_t column, int32_t columns, int32_t source_column, const Floats& scratch) const {
    using namespace AscendC;
    const int32_t count = blocks_, taps_count = plan_.width.taps * count;
    const Floats block = scratch, place = block[count], band = place[count], taps = band[count];
    CreateVecIndex(block, 0.5F, count);
    divide_down(place, block, 2, count);
    divide_down(band, block, 2 * plan_.padded_columns, count);
    Axpy(block, place, -2.0F, count);
    Axpy(block, band, static_cast<float>(2 * plan_.source_columns), count);
    Adds(block, block, static_cast<float>(-2 * source_column) - 0.5F, count);
    Axpy(place, band, static_cast<float>(-plan_.padded_columns), count);
    Mins(place, place, static_cast<float>(columns - 1), count);
    Adds(place, place, static_cast<float>(column), count);
    locate(plan_.width, place, taps, weights_, count, count);
    Muls(taps, taps, 2.0F, taps_count);
    for (int32_t at = 0; at < taps_count; at += count) Add(taps[at], taps[at], block, count);
    Muls(taps, taps, static_cast<float>(kBlockBytes), taps_count);
    Cast(offsets_.ReinterpretCast<int32_t>(), taps, RoundMode::CAST_RINT, taps_count);
  }

  /// It spoils `from`.
  __aicore__ inline void blend(const Floats& to, const Floats& from, int32_t bands) const {
    const int32_t count = bands * kBandRows * plan_.padded_columns, repeats = count / kRepeatFloats;
    const int32_t tap_floats = plan_.column_tap_floats();
    for (int32_t tap = 0; tap < plan_.width.taps; ++tap) {
      AscendC::Gatherb(to[tap * tap_floats].ReinterpretCast<uint32_t>(), from.ReinterpretCast<uint32_t>(),
                       offsets_[tap * blocks_], repeats, {1, kBlocksPerRepeat});
    }
    if (plan_.width.taps == 1) return;
    for (int32_t tap = 0; tap < 2; ++tap) {
      const Floats values = to[tap * tap_floats], weights = from[(1 - tap) * kRepeatFloats];  // In other banks.
      AscendC::Brcb(weights, weights_[tap * blocks_], repeats, {1, kBlocksPerRepeat});
      AscendC::Mul(values, values, weights, count);
    }
    AscendC::Add(to, to, to[tap_floats], count);
  }

 private:
  const ResizePlan& plan_;
  int32_t blocks_;
  Local<uint32_t> offsets_;
  Floats weights_;
};

}  // namespace cann_bench::resize
