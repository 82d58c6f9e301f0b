// How the resizing of [planes, height, width] is cut into tiles.
//
// The result's rows are numbered through all planes, and a *band* is 16 of them. A *unit* is a band's part of a range
// of columns, and a tile is several units, one below the other.
#pragma once

#include <algorithm>
#include <cmath>

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"
#include "routines/basics/floats.h"
#include "routines/basics/offsets.h"
#include "routines/basics/ranking.h"
#include "routines/basics/rings.h"

namespace cann_bench::resize {

using namespace basics;

constexpr int32_t kBandRows = 16;
/// The places of so many bands are computed at once. A tile has no more.
constexpr int32_t kBatchBands = 16;
constexpr int32_t kBatchRows = kBatchBands * kBandRows;
constexpr int32_t kRepeatFloats = kRepeatBytes / sizeof(float);

/// Place i of the result lies at max((i + offset) * step - shift, 0) in the source. Its *taps* are the element at or
/// before that, and perhaps the next.
struct ResizedAxis {
  int32_t size, resized;
  float step, offset, shift;  ///< The last two are 0 or a half.
  int32_t taps;

  /// From the first tap to the last. As in PyTorch, both are one element if the size stays.
  HOST_AND_DEVICE int32_t reach() const { return taps == 2 && size != resized ? 1 : 0; }

  /// It subtracts whole halves, so it agrees with the vector unit even if the compiler fuses products and sums.
  HOST_AND_DEVICE int32_t first_tap(int32_t place) const {
    const int32_t halves = static_cast<int32_t>((static_cast<float>(place) + offset) * step * 2) - (shift > 0 ? 1 : 0);
    return smaller(larger(halves, 0) >> 1, size - 1);
  }

  HOST_AND_DEVICE int32_t last_tap(int32_t place) const { return smaller(first_tap(place) + reach(), size - 1); }
};

struct ResizePlan {
  uint64_t x, y;
  DType x_dtype, y_dtype;
  int64_t planes;
  ResizedAxis height, width;
  int64_t all_bands;
  int32_t bands, columns;  ///< Of a tile.
  int32_t source_rows;     ///< How many an input buffer holds.
  /// A tile's columns before and after resizing, in whole blocks of the tensor's dtype.
  int32_t source_columns, padded_columns;
  bool skips_rows;  ///< Each row of the result has copies of its own taps, and no other rows are read.
  int32_t input_buffers;

  HOST_AND_DEVICE int64_t units() const { return divide_up(width.resized, columns) * all_bands; }
  /// Rows lie an odd number of blocks apart, so those that are transposed together are in different banks.
  HOST_AND_DEVICE int32_t input_pitch() const { return source_columns * bytes_of(x_dtype) | kBlockBytes; }
  HOST_AND_DEVICE int32_t output_pitch() const { return padded_columns * bytes_of(y_dtype) | kBlockBytes; }
  HOST_AND_DEVICE int32_t output_bytes() const { return bands * kBandRows * output_pitch(); }
  HOST_AND_DEVICE int32_t result_blocks() const { return bands * kBandRows * padded_columns / kFloatsPerBlock; }

  /// From one tap's values to the other's. An odd number of repeats lets an instruction read both at once.
  HOST_AND_DEVICE int32_t row_tap_floats() const { return bands * kBandRows * source_columns | kRepeatFloats; }
  HOST_AND_DEVICE int32_t column_tap_floats() const { return result_blocks() * kFloatsPerBlock | kRepeatFloats; }

  /// The two buffers that the stages pass a tile between. Each is also the other's scratch, and that of the tables.
  HOST_AND_DEVICE int32_t blended_floats() const {
    return larger(larger(height.taps * row_tap_floats(), column_tap_floats() + kRepeatFloats), 6 * kBatchRows);
  }
  HOST_AND_DEVICE int32_t gathered_floats() const {
    return larger(width.taps * column_tap_floats(), bytes_of(x_dtype) == 2 ? row_tap_floats() : 0);
  }
};

class ResizePlanner {
 public:
  /// `sizes` has all that comes before `all_bands`.
  explicit ResizePlanner(const ResizePlan& sizes) : sizes_(sizes) {
    sizes_.all_bands = divide_up(sizes.planes * sizes.height.resized, kBandRows);
  }

  /// One band of one column, with its rows skipped, always fits.
  ResizePlan best() {
    const int32_t width = sizes_.width.resized, unit = kBlockBytes / bytes_of(sizes_.y_dtype);
    for (int32_t ranges = 1, columns = 0; columns != 1; ranges += 1 + ranges / 16) {
      const int32_t share = divide_up(width, ranges);
      const int32_t previous = columns;
      columns = share < unit ? share : smaller(round_up(share, unit), width);
      if (columns == previous) continue;
      for (const bool skips_rows : {false, true}) {
        for (int32_t bands = 1; bands <= smaller<int64_t>(kBatchBands, sizes_.all_bands); ++bands) {
          if (!consider(bands, columns, skips_rows)) break;
        }
      }
    }
    return fastest_.plan();
  }

  /// No more than make the largest portion smaller.
  int64_t cores_for(const ResizePlan& plan) const { return divide_up(plan.units(), divide_up(plan.units(), cores_)); }

 private:
  /// The most elements that so many places take their taps from, where the axis repeats as rows do from plane to plane.
  static int64_t span(const ResizedAxis& axis, int32_t places, int32_t repetitions) {
    constexpr int64_t kSlack = 4;  // For the second tap, the clamp at 0, and rounding.
    const double step = axis.step, skipped = std::max(axis.size - axis.resized * step, 0.0);
    return static_cast<int64_t>((places - 1) * step + repetitions * skipped) + kSlack;
  }

  /// False if it does not fit.
  bool consider(int32_t bands, int32_t columns, bool skips_rows) {
    constexpr int64_t kMostCopiedRows = 4095, kRowTableBytes = 20 * 1024;
    const ResizedAxis &height = sizes_.height, &width = sizes_.width;
    const int32_t rows = bands * kBandRows;
    const int64_t source_rows =
        skips_rows ? rows * height.taps : span(height, rows, divide_up(rows - 1, height.resized));
    const int64_t source_columns =
        columns == width.resized && columns > 1 ? width.size : smaller<int64_t>(span(width, columns, 0), width.size);
    const int64_t most_floats = kMostRepeats * kRepeatFloats;
    if (source_rows > kMostCopiedRows || rows * (larger<int64_t>(source_columns, columns) + 16) > most_floats) {
      return false;
    }

    ResizePlan plan = sizes_;
    plan.bands = bands;
    plan.columns = columns;
    plan.skips_rows = skips_rows;
    plan.source_rows = source_rows;
    plan.source_columns = round_up(source_columns, kBlockBytes / bytes_of(plan.x_dtype));
    plan.padded_columns = round_up(columns, kBlockBytes / bytes_of(plan.y_dtype));
    const int64_t words = plan.blended_floats() + plan.gathered_floats() + 4 * plan.result_blocks();
    const int64_t free_bytes = ub_bytes_ - 4 * words - kRowTableBytes - plan.output_bytes();
    plan.input_buffers =
        smaller<int64_t>(free_bytes / round_up(source_rows * plan.input_pitch(), Arena::kRoundBytes), 3);
    if (plan.input_buffers < 1) return false;
    fastest_.offer(plan, cycles_of(plan));
    return true;
  }

  /// A rough time, which serves only to rank plans.
  double cycles_of(const ResizePlan& plan) const {
    constexpr double kWrittenBytesPerCycle = 50, kTables = 2500, kCall = 24, kScalarCall = 50, kTileCalls = 14;
    const double cores = cores_for(plan), units = divide_up(plan.units(), cores_), bands = plan.bands;
    const double tiles = std::ceil(units / bands), whole_tiles = units / bands, rows = bands * kBandRows;
    const int32_t x_bytes = bytes_of(plan.x_dtype), y_bytes = bytes_of(plan.y_dtype);
    const bool has_whole_rows = plan.columns == plan.width.resized;

    const double calls = kTileCalls + bands * (plan.height.taps == 2 ? 5 : 2);
    const double down = plan.height.taps * (x_bytes == 2 ? 2 : 1) + (plan.height.taps == 2 ? 3 : 0);
    const double across = (plan.width.taps == 2 ? 11 : 3) + (y_bytes == 2 ? 2 : 1);
    const double repeats = rows * (plan.source_columns * down + plan.padded_columns * across) / kRepeatFloats;
    const double computing = larger(calls * kCall + repeats, (calls + 6 + (plan.skips_rows ? rows : 0)) * kScalarCall);

    const double read_rows = plan.skips_rows ? plan.source_rows : rows * plan.height.size / plan.height.resized + 1;
    const double bytes = smaller(plan.source_columns, plan.width.size) * x_bytes;
    const double row_bytes = has_whole_rows && !plan.skips_rows ? bytes : smaller(bytes + 300, bytes * 1.4);
    const double alone = read_rows * larger(kCopiedRowCycles, row_bytes / kReadBytesPerCycle);
    const double load = larger(alone, read_rows * row_bytes * cores / kAllBytesPerCycle);
    const double loading = larger(load, (alone + kLatencyCycles + computing / 4) / plan.input_buffers);
    const double store =
        rows * larger(kCopiedRowCycles, plan.columns * y_bytes * (has_whole_rows ? 1 : 1.3) / kWrittenBytesPerCycle);

    const double working = whole_tiles * larger(computing, store) + (tiles - whole_tiles) * kTileCalls * kScalarCall;
    const double tables = kTables * (has_whole_rows ? 1 : 1.5);
    const double start = larger(load * smaller(whole_tiles, 1.0) + kLatencyCycles, tables);
    return cores * kCoreCycles + store + larger(start + working, whole_tiles * loading + kLatencyCycles + computing);
  }

  ResizePlan sizes_;
  Fastest<ResizePlan> fastest_;
  int64_t cores_ = vector_cores();
  int64_t ub_bytes_ = usable_ub_bytes();
};

}  // namespace cann_bench::resize
