#include "report/profile/analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cairn::report::profile {
namespace {

using emu::profile::Activity;

/// In the order of Lane.
constexpr std::array kWaitedFor = {
    "the scalar unit", "the vector unit", "MTE2", "MTE3",     "the scalar unit", "MTE2", "MTE1",
    "the cube unit",   "Fixpipe",         "MTE3", "all pipes"};

std::vector<WaitUse> waits_of(const KernelTotals& kernel, Lane lane) {
  std::map<std::tuple<Cause, Lane, bool>, std::map<Place, double>> times;
  for (const auto& [label, cost] : kernel.activities) {
    if (label.lane != lane || label.wait == Cause::kNone || cost.time_us <= 0) continue;
    const bool is_at_end = label.wait == Cause::kBarrier && (label.call.empty() || label.call == "Destroy");
    times[{label.wait, label.other, is_at_end}][label.place] +=
        share(cost.time_us, static_cast<double>(kernel.cores_with(lane)));
  }
  std::vector<WaitUse> waits;
  for (const auto& [reason, places] : times) {
    const auto longest = std::ranges::max_element(places, {}, [](const auto& entry) { return entry.second; });
    const auto [cause, other, is_at_end] = reason;
    WaitUse& wait = waits.emplace_back(WaitUse{cause, other, 0, longest->first, is_at_end});
    for (const auto& [place, time_us] : places) wait.time_us += time_us;
  }
  std::ranges::sort(waits, std::greater(), &WaitUse::time_us);
  return waits;
}

std::vector<LineUse> lines_of(const KernelTotals& kernel) {
  std::map<Place, LineUse> by_place;
  for (const auto& [label, cost] : kernel.activities) {
    const auto cores = static_cast<double>(kernel.cores_with(label.lane));
    const auto mean = [&](double sum) { return share(sum, cores); };
    LineUse& line = by_place[label.place];
    line.place = label.place;
    line.calls += label.call.empty() ? 0 : mean(static_cast<double>(cost.calls));
    line.conflict_us += mean(cost.conflict_us);
    (label.wait == Cause::kNone ? line.busy_us.at(index_of(label.lane)) : line.wait_us) += mean(cost.time_us);
  }
  std::vector<LineUse> lines;
  lines.reserve(by_place.size());
  for (auto& [place, line] : by_place) lines.push_back(std::move(line));
  std::ranges::sort(lines, std::greater(), &LineUse::main_busy_us);
  return lines;
}

}  // namespace

double PipeUse::wait_us(Cause cause, std::optional<Lane> other) const {
  double sum = 0;
  for (const WaitUse& wait : waits)
    sum += wait.cause == cause && other.value_or(wait.other) == wait.other ? wait.time_us : 0;
  return sum;
}

Lane LineUse::main_lane() const { return kLanes.at(std::ranges::max_element(busy_us) - busy_us.begin()); }
double LineUse::main_busy_us() const { return std::ranges::max(busy_us); }

Analysis::Analysis(const KernelTotals& kernel)
    : totals(kernel), core_us(share(kernel.core_us, static_cast<double>(kernel.cores))), lines(lines_of(kernel)) {
  for (const Lane lane : kLanes) {
    PipeUse& use = pipes.at(index_of(lane));
    for (const Activity& activity : kernel.activities) {
      const emu::profile::Cost& cost = activity.cost;
      if (activity.label.lane != lane || activity.label.wait != Cause::kNone) continue;
      use.total.add(cost);
      use.moving_calls += cost.gm_bytes + cost.vector_bytes > 0 ? static_cast<double>(cost.calls) : 0;
    }
    if (kernel.has_cores_of(lane) || use.total.time_us > 0) lanes.push_back(lane);
    const auto cores = static_cast<double>(kernel.cores_with(lane));
    use.core_us = share(kernel.core_us_with(lane), cores);
    use.busy_us = share(use.total.time_us, cores);
    use.waits = waits_of(kernel, lane);
    use.idle_us = use.core_us - use.busy_us;
    for (const WaitUse& wait : use.waits) use.idle_us -= wait.time_us;
    use.idle_us = std::max(use.idle_us, 0.0);
  }
}

Lane Analysis::busiest_lane() const {
  return std::ranges::max(kLanes, {}, [&](Lane lane) { return pipe(lane).busy_us; });
}

const LineUse* Analysis::hottest_line(Lane lane) const {
  const auto time_us = [&](const LineUse& line) { return line.busy_us.at(index_of(lane)); };
  const auto hottest = std::ranges::max_element(lines, {}, time_us);
  return hottest != lines.end() && time_us(*hottest) > 0 ? &*hottest : nullptr;
}

emu::profile::Cost Analysis::total() const {
  emu::profile::Cost sum;
  for (const PipeUse& use : pipes) sum.add(use.total);
  return sum;
}

std::string short_name(const Place& place) {
  return place.file.empty() ? "-" : fmt::format("{}:{}", fs::path(place.file).filename().string(), place.line);
}

std::string percent(double part) { return fmt::format("{:.0f}%", 100 * part); }

std::string describe(Lane lane) {
  constexpr std::array kNames = {
      "Scalar",          "Vector",          "MTE2 (copy in)", "MTE3 (copy out)",    "Cube core's scalar",
      "MTE2 (GM to L1)", "MTE1 (L1 to L0)", "Cube",           "Fixpipe (from L0C)", "MTE3 (L1 to GM)"};
  return kNames.at(index_of(lane));
}

std::string describe(Cause cause, Lane other) {
  const char* pipe = kWaitedFor.at(index_of(other));
  if (cause == Cause::kSyncAll) return "for other cores";
  if (cause == Cause::kQueueFull) return fmt::format("for room in the queue of {}", pipe);
  return fmt::format("for {}{}", pipe, cause == Cause::kBarrier ? " at a barrier" : "");
}

std::string describe(const WaitUse& wait) {
  return wait.is_at_end ? describe(Cause::kFlag, wait.other) + " at the end" : describe(wait.cause, wait.other);
}

}  // namespace cairn::report::profile
