#include "emu/profile/span_keeper.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace cairn::emu::profile {

void SpanKeeper::add(const Span& span) {
  const double start_us = span.start_cycle * us_per_cycle_;
  const double end_us = span.end_cycle * us_per_cycle_;
  const CoreKind kind = std::cmp_less(span.core, vector_cores_) ? CoreKind::kVector : CoreKind::kCube;
  // A queue of the other kind of core holds up nothing.
  if (span.wait != Wait::kNone && !has_pipe(kind, span.pipe)) return;
  const std::uint32_t label = tally_.find(span.site, span.name, kind, span.pipe, span.wait, span.other);
  tally_.activities[label].cost.add({.time_us = end_us - start_us,
                                     .conflict_us = span.conflict_cycles * us_per_cycle_,
                                     .hbm_bytes = span.hbm_bytes,
                                     .l2_bytes = span.l2_bytes});
  if (end_us <= start_us) return;

  ++spans_;
  const Lane lane = working_lane_of(span.pipe, kind);
  CoreSpans& core = cores_.at(span.core);
  core.end_us = std::max(core.end_us, end_us);
  if (span.wait == Wait::kNone) {
    core.busy_us[index_of(lane)] += end_us - start_us;
    add_to_slices(lane, start_us, end_us);
  }
  if (std::vector<KeptSpan>& kept = core.lanes[index_of(lane)]; kept.size() < kMostSpansOfPipe) {
    kept.push_back({label, start_us, end_us});
  } else {
    core.first_dropped_us = std::min(core.first_dropped_us, start_us);
  }
}

void SpanKeeper::add_to_slices(Lane lane, double start_us, double end_us) {
  for (; end_us >= slice_us_ * kMostSlices; slice_us_ *= 2) {
    std::array<PerLane, kMostSlices> wider{};
    for (std::size_t slice = 0; slice < kMostSlices; ++slice) {
      for (std::size_t at = 0; at < kLanes.size(); ++at) wider[slice / 2][at] += slice_busy_us_[slice][at];
    }
    slice_busy_us_ = wider;
  }
  for (auto slice = static_cast<std::size_t>(start_us / slice_us_); start_us < end_us; ++slice) {
    const double stop_us = std::min(end_us, static_cast<double>(slice + 1) * slice_us_);
    slice_busy_us_[slice][index_of(lane)] += stop_us - start_us;
    start_us = stop_us;
  }
}

void SpanKeeper::finish(KernelTotals& launch) const {
  launch.activities.insert(launch.activities.end(), tally_.activities.begin(), tally_.activities.end());
  launch.cores = cores_.size();
  for (const CoreSpans& core : cores_) {
    launch.core_us += core.end_us;
    launch.longest_core_us = std::max(launch.longest_core_us, core.end_us);
  }
  launch.cube_cores = cores_.size() - vector_cores_;
  for (const CoreSpans& core : std::span(cores_).subspan(vector_cores_)) launch.cube_core_us += core.end_us;
  launch.mean_core_us = launch.core_us / static_cast<double>(cores_.size());
}

LaunchTimeline SpanKeeper::timeline() const {
  LaunchTimeline timeline{.spans = spans_, .slice_us = slice_us_};
  for (const Activity& activity : tally_.activities) timeline.labels.push_back(activity.label);
  for (const CoreSpans& core : cores_)
    timeline.cores.push_back(
        {.end_us = core.end_us, .busy_us = core.busy_us, .is_cube = timeline.cores.size() >= vector_cores_});

  std::vector<std::size_t> order(cores_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto slowest = std::ranges::max_element(order, {}, [&](std::size_t core) { return cores_[core].end_us; });
  std::rotate(order.begin(), slowest, slowest + 1);
  // Then one of the other kind, if there is any.
  const auto other = std::ranges::find_if(
      order, [&](std::size_t core) { return (core < vector_cores_) != (order[0] < vector_cores_); });
  if (other != order.end()) std::rotate(order.begin() + 1, other, other + 1);
  std::size_t room = kMostSpans;
  for (const std::size_t index : order) {
    const CoreSpans& core = cores_[index];
    std::vector<KeptSpan> spans;
    for (const std::vector<KeptSpan>& lane : core.lanes) {
      std::ranges::copy_if(lane, std::back_inserter(spans),
                           [&](const KeptSpan& span) { return span.start_us < core.first_dropped_us; });
    }
    if (spans.size() > room) break;
    room -= spans.size();
    timeline.cores[index].kept_us = std::min(core.first_dropped_us, core.end_us);
    timeline.cores[index].spans = std::move(spans);
  }

  const auto used = static_cast<std::size_t>(std::ceil(timeline.longest_core_us() / slice_us_));
  timeline.slices.assign(slice_busy_us_.begin(), slice_busy_us_.begin() + std::min(used, kMostSlices));
  for (const Lane lane : kLanes) {
    const std::size_t of_kind = is_of_cube_core(lane) ? cores_.size() - vector_cores_ : vector_cores_;
    for (PerLane& slice : timeline.slices)
      slice[index_of(lane)] /= slice_us_ * static_cast<double>(of_kind > 0 ? of_kind : cores_.size());
  }
  return timeline;
}

}  // namespace cairn::emu::profile
