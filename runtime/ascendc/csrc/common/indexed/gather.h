// table[index], for a tile or for its lines. An index outside the table gives 0.
#pragma once

#include <initializer_list>

#include "common/indexed/slab.h"
#include "common/route.h"

namespace cann_bench::indexed {

/// What an index is computed from.
struct IndexSources {
  std::initializer_list<int32_t> tensors;
  bool has_position;  ///< It uses the place in the line, as index(n) and scans do.
};

template <class T>
class Gather {
 public:
  /// The kernel has `table_count` gathers, which share UB.
  void plan(Planner& planner, int32_t tensor_index, Extent extent, const IndexSources& sources, int32_t table_count) {
    table_ = planner.launch.tensors[tensor_index];
    access_ = planner.access(tensor_index, extent);
    const Shape largest = planner.shape(extent);
    choose_way(planner, extent, sources, table_count);

    const int32_t bytes = bytes_of(table_.dtype), lanes = kBlockBytes / bytes;
    steps_ = {largest.pitch, 1};
    if (way_ == Way::kRows) steps_.row = round_up(largest.pitch, lanes);
    if (way_ == Way::kElements) steps_ = {largest.columns * lanes, lanes};
    const int32_t room = round_up(larger(largest.rows * steps_.row, largest.room()), kCountUnit);
    route_.plan(planner, {copies::format_of(table_.dtype), steps_, room, copies::held_format<T>(table_.dtype), largest},
                table_.dtype, false, false);
    landing_ = planner.kept.take(route_.is_empty() && room == largest.room() ? 0 : int64_t{room} * bytes);
    if (way_ == Way::kSlab) slab_.plan(planner, largest);
  }

  __aicore__ inline void prepare(Ub& ub) const {
    route_.prepare(ub);
    if (way_ == Way::kSlab) slab_.prepare(ub);
  }

  template <class Index>
  __aicore__ inline void apply(Ub& ub, const Local<T>& y, const Local<Index>& index, const Tile& tile, Shape shape) {
    const Bytes landing = landing_.bytes == 0 ? as<uint8_t>(y) : ub.at<uint8_t>(landing_);
    const int64_t offset = table_.offset(tile);
    if (way_ == Way::kSlab) {
      slab_.gather(ub, landing, index, offset, shape);
    } else {
      copy_runs(landing, index, offset, shape);
    }
    if (landing_.bytes == 0) return;
    const int32_t count = (shape.rows - 1) * steps_.row + (shape.columns - 1) * steps_.column + 1;
    route_.run(ub, as<uint8_t>(y), landing, count, shape);
  }

 private:
  enum class Way : int32_t {
    kRows,      ///< A row has one index, and is one copy.
    kSlab,      ///< The Gather instruction, from UB.
    kElements,  ///< A copy for each. Unlike scalar reads of GM, copies do not wait for each other.
  };

  static bool has_one_index_a_row(const Launch& launch, const IndexSources& sources) {
    if (sources.has_position && launch.along == Along::kColumns) return false;
    return std::all_of(sources.tensors.begin(), sources.tensors.end(),
                       [&](int32_t tensor) { return launch.tensors[tensor].column_stride == 0; });
  }

  /// How many tiles in a row of one core reach the same slab.
  double reuses(const Planner& planner) const {
    constexpr double kCores = 48;
    const Launch& launch = planner.launch;
    const double down = divide_up(launch.rows.size, planner.tile.rows);
    const double across = divide_up(launch.columns.size, planner.tile.columns);
    const double sharing = (table_.row_stride == 0 ? down : 1) * (table_.column_stride == 0 ? across : 1);
    double tiles = down * across;
    for (int64_t axis = 0; axis < launch.outer_count; ++axis) tiles *= launch.outer[axis].size;
    return std::max(1.0, std::min(sharing, tiles / kCores));
  }

  /// False if not even a strip fits. Each tile stages all strips anew, so those leave more room for it.
  bool lay_out_slab(Shape largest, int64_t ub_bytes) {
    constexpr int64_t kStripUnit = 64;
    if (slab_.lay_out(table_, access_, largest, table_.table_size) <= ub_bytes * 3 / 4) return true;
    if (table_.table_size <= kStripUnit) return false;
    const int64_t entries = ub_bytes * 2 / 5 / slab_.lay_out(table_, access_, largest, kStripUnit) * kStripUnit;
    return entries < table_.table_size && slab_.lay_out(table_, access_, largest, entries) <= ub_bytes / 2;
  }

  /// By a rough count of cycles, which the choice of a tile then takes in too.
  void choose_way(Planner& planner, Extent extent, const IndexSources& sources, int32_t table_count) {
    constexpr double kCopyCycles = 30;
    constexpr double kWaitCycles = 600;
    const Shape largest = planner.shape(extent);
    way_ = Way::kElements;
    double least = kWaitCycles + kCopyCycles * largest.rows * largest.columns;
    if (extent == Extent::kTile && access_.column_stride == 1 && has_one_index_a_row(planner.launch, sources)) {
      way_ = Way::kRows;
      least = kWaitCycles + largest.rows * std::max(kCopyCycles, largest.columns * bytes_of(table_.dtype) / 20.0);
    }
    if (planner.launch.schedule.stage_tables != 0 && lay_out_slab(largest, planner.ub_bytes / table_count)) {
      const int32_t strips = slab_.strip_count();
      const double staging = strips == 1 ? slab_.cycles() / reuses(planner) : slab_.cycles();
      const double cycles = strips * (staging + 300 + largest.count() * 22.0 / math::kLanes);
      if (cycles < least) {
        way_ = Way::kSlab;
        least = cycles;
        planner.wants_rows_inner |= strips == 1 && table_.row_stride == 0 && table_.column_stride != 0;
      }
    }
    if (extent == Extent::kTile || planner.has_whole_lines) planner.waiting_cycles += least;
  }

  template <class Index>
  __aicore__ inline void copy_runs(const Bytes& landing, const Local<Index>& index, int64_t offset, Shape shape) const {
    const int32_t bytes = bytes_of(table_.dtype);
    const int32_t runs = way_ == Way::kRows ? 1 : shape.columns;
    const int32_t run_bytes = way_ == Way::kRows ? shape.columns * bytes : bytes;
    const AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(run_bytes), 0, 0, 0};
    const auto table = global_tensor<uint8_t>(table_.address, offset * bytes);
    order<HardEvent::V_MTE2>();
    for (int32_t row = 0; row < shape.rows; ++row) {
      for (int32_t run = 0; run < runs; ++run) {
        const Bytes slot = landing[row * steps_.row * bytes + run * kBlockBytes];
        const int64_t place = place_of(index.GetValue(row * shape.pitch + run), table_.table_size);
        if (place < 0) {
          AscendC::Duplicate(as<uint16_t>(slot), uint16_t{0}, divide_up(run_bytes, 2));
          continue;
        }
        const int64_t at = row * access_.row_stride + run * access_.column_stride + place * table_.table_stride;
        AscendC::DataCopyPad(slot, table[at * bytes], params, AscendC::DataCopyPadExtParams<uint8_t>());
      }
    }
    order<HardEvent::MTE2_V>();
  }

  Tensor table_;
  Access access_;
  Way way_;
  Slab slab_;
  Region landing_;       ///< For the elements in their own dtype. It is empty if they are the result.
  copies::Steps steps_;  ///< There.
  copies::Route route_;
};

}  // namespace cann_bench::indexed
