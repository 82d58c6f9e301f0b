// Chooses a search's layout and tiles.
#pragma once

#include <algorithm>

#include "routines/basics/ranking.h"
#include "routines/extremes/plan.h"

namespace cann_bench::extremes {

class SearchPlanner {
 public:
  /// `sizes` has all that comes before `layout`.
  explicit SearchPlanner(const SearchPlan& sizes) : sizes_(sizes), bytes_(bytes_of(sizes.dtype)) {}

  /// One strip of one row always fits.
  SearchPlan best() {
    for (const Layout layout : {Layout::kColumns, Layout::kTurned, Layout::kBlocks, Layout::kRepeats}) {
      if ((layout == Layout::kColumns) != (sizes_.inner > 1)) continue;
      for (int32_t strips = 1; strips <= kMostRepeats; strips += 1 + strips / 24) {
        SearchPlan plan = grouped(layout, strips);
        consider_tiles(plan);
        plan.parts = smaller<int64_t>(cores_ / plan.groups, plan.all_rows());
        if (plan.parts > 1 && layout != Layout::kTurned && strips * kBlocksPerRepeat <= kMostStride)
          consider_tiles(plan);
        if (plan.groups == 1) break;
      }
    }
    return fastest_.plan();
  }

 private:
  /// Elements that fill whole blocks both as they are loaded and as keys.
  int32_t unit() const { return larger(kFloatsPerBlock, kBlockBytes / bytes_); }

  /// An odd number of units, so that neighbours lie in different banks.
  int32_t odd_pitch(int32_t elements) const { return round_up(elements, unit()) | unit(); }

  SearchPlan grouped(Layout layout, int32_t strips) const {
    SearchPlan plan = sizes_;
    plan.layout = layout;
    plan.strips = strips;
    plan.parts = 1;
    plan.columns = smaller<int64_t>(plan.inner, plan.lanes());
    plan.pitch = round_up(plan.columns, unit());
    plan.slabs = plan.lanes() / (layout == Layout::kColumns ? plan.pitch : plan.line_lanes());
    plan.column_groups = divide_up(plan.inner, plan.columns);
    plan.groups = divide_up(plan.outer, plan.slabs) * plan.column_groups;
    return plan;
  }

  void consider_tiles(const SearchPlan& plan) {
    const int32_t part_rows = divide_up(plan.all_rows(), plan.parts);
    if (plan.layout == Layout::kTurned) {
      if (part_rows <= kMostRepeats) consider(plan, part_rows);
      return;
    }
    for (int32_t most = smaller(part_rows, kMostRepeats - 7); most > 0; most = most * 3 / 4) {
      const int32_t rows = divide_up(part_rows, divide_up(part_rows, most));
      consider(plan, rows);
      if (rows > 8 && round_up(rows, 8) < part_rows) consider(plan, round_up(rows, 8));  // Copies may stay aligned.
    }
  }

  void lay_out(SearchPlan& plan) const {
    if (plan.layout == Layout::kColumns) {
      plan.tile_elements = plan.rows * plan.lanes();
      plan.strides = {1, plan.strips * kBlocksPerRepeat, kBlocksPerRepeat};
    } else if (plan.layout == Layout::kTurned) {
      constexpr int32_t kRowBlocks = kTurnedPitch / kFloatsPerBlock;
      plan.pitch = odd_pitch(plan.strips * plan.rows);
      plan.tile_elements = kLanes * plan.pitch;
      plan.strides = {1, kRowBlocks, plan.rows * kRowBlocks};
    } else if (plan.layout == Layout::kBlocks) {
      plan.pitch = odd_pitch(plan.rows * kFloatsPerBlock);
      plan.tile_elements = plan.slabs * plan.pitch;
      plan.strides = {plan.pitch / kFloatsPerBlock, 1, plan.pitch};
    } else {
      plan.pitch = plan.rows * kLanes;
      plan.tile_elements = plan.slabs * plan.pitch;
      plan.strides = {1, kBlocksPerRepeat, plan.rows * kBlocksPerRepeat};
    }
  }

  void consider(SearchPlan plan, int32_t rows) {
    plan.rows = rows;
    plan.cores = plan.parts * divide_up(plan.groups, divide_up(plan.groups, cores_));  // More would not end sooner.
    lay_out(plan);
    const int64_t leader_words = (3 * plan.key_words() + 2) * (plan.results() + 3 * kLanes);
    const int64_t words = plan.key_words() * plan.key_room() + plan.spare_words() + leader_words + 2 * plan.results();
    const int64_t free_bytes = ub_bytes_ - 4 * words - 2 * plan.mask_bytes() - (rows + 8) * kBlockBytes;
    plan.input_buffers = smaller<int64_t>(free_bytes / round_up(plan.input_bytes(), Arena::kRoundBytes), 4);
    if (plan.input_buffers < 1 || plan.strides.block > kMostStride) return;
    for (const bool goes_by_rows : {false, true}) {
      if ((goes_by_rows ? plan.strides.strip : plan.strides.row) > kMostStride) continue;
      plan.goes_by_rows = goes_by_rows;
      fastest_.offer(plan, cycles_of(plan));
    }
  }

  // Rough times, which serve only to rank plans.

  static double vector_cycles(double calls, double repeats) { return larger(24 * calls + repeats, 50 * calls); }

  double tile_cycles(const SearchPlan& plan) const {
    const bool is_wide = plan.key_words() == 2, is_turned = plan.layout == Layout::kTurned;
    const double converting = (is_wide ? 9 : bytes_ == 4 ? 1 : 2.5) + (is_turned ? 2 * plan.key_words() : 0);
    const double steps = plan.goes_by_rows ? (is_wide ? 9 : 3) : (is_wide ? 8 : 4);
    const double searching = plan.goes_by_rows ? steps * plan.rows : steps * (plan.strips + 1.5);
    const double calls = 5 + searching + (is_turned ? 10 * plan.key_words() : 0);
    return vector_cycles(calls, converting * plan.tile_elements / kLanes + (steps + 0.7) * plan.rows * plan.strips);
  }

  static double group_cycles(const SearchPlan& plan) {
    const double merging = plan.has_integer_keys() ? 4 + 12 * plan.key_words() : 7;
    const double calls = 4 + (plan.line_lanes() > 1 ? merging : plan.layout == Layout::kTurned ? 6 : 0);
    const double reductions = plan.has_integer_keys() ? 2 * plan.key_words() + 1 : 2;
    return vector_cycles(calls, (calls - 2 + (plan.layout == Layout::kRepeats ? 6 * reductions : 0)) * plan.strips);
  }

  struct Load {
    double bytes;   ///< With what misaligned rows waste.
    double cycles;  ///< With no other core in the way.
  };

  Load load_of(const SearchPlan& plan) const {
    constexpr double kCopy = 30;
    constexpr int64_t kLineBytes = 512;
    const bool is_columns = plan.layout == Layout::kColumns;
    const int64_t slabs = smaller<int64_t>(plan.slabs, plan.outer), whole = is_columns ? plan.inner : plan.length;
    const int64_t taken = is_columns ? plan.columns : smaller<int64_t>(plan.rows * plan.line_lanes(), whole);
    const double rows = is_columns ? slabs * plan.rows : slabs, row_bytes = taken * bytes_;
    const bool adjoin = taken == whole && (!is_columns || slabs <= plan.rows);
    const bool is_aligned = (taken | whole) * bytes_ % kLineBytes == 0;
    const double bytes = rows * (adjoin || is_aligned ? row_bytes : smaller(row_bytes + 400, row_bytes * 1.4));
    const double bursts = plan.layout == Layout::kTurned ? kLanes : rows;
    const double copies = is_columns ? smaller<int64_t>(slabs, plan.rows) : 1;
    return {bytes, std::max({bytes / kReadBytesPerCycle, bursts * kCopiedRowCycles, copies * kCopy})};
  }

  double cycles_of(const SearchPlan& plan) const {
    constexpr double kSharing = 2800;
    const double cores = plan.cores, groups = divide_up(plan.groups, cores_);
    const double tiles = groups * divide_up(divide_up(plan.all_rows(), plan.parts), plan.rows);
    const double tile = tile_cycles(plan), group = group_cycles(plan);
    const auto [bytes, alone] = load_of(plan);
    const double load = larger(alone, bytes * cores / kAllBytesPerCycle);
    const double all_tiles = static_cast<double>(plan.outer * plan.inner) / smaller<int64_t>(plan.slabs, plan.outer) /
                             plan.columns * plan.all_rows() / plan.rows;
    const double loading = larger(all_tiles * bytes / kAllBytesPerCycle,
                                  tiles * larger(alone, (alone + kLatencyCycles + tile / 3) / plan.input_buffers));
    const double sharing = plan.parts > 1 ? kSharing + plan.shared_words() / 12.0 + plan.strips * 200 : 0;
    return cores * kCoreCycles + sharing + larger(load + tiles * tile + groups * group, loading + tile + group);
  }

  SearchPlan sizes_;
  int32_t bytes_;
  Fastest<SearchPlan> fastest_;
  int64_t cores_ = vector_cores();
  int64_t ub_bytes_ = usable_ub_bytes();
};

}  // namespace cann_bench::extremes
