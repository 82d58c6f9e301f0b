#include "eval/timeline.h"

#include <algorithm>
#include <cmath>

namespace cairn::eval {
namespace {

using emu::profile::kLanes;
using emu::profile::Lane;

constexpr std::size_t kSteps = 96;

/// Each step is the mean of the slices under it.
std::vector<std::uint8_t> steps_of(const emu::profile::LaunchTimeline& launch, Lane lane) {
  const double step_slices = launch.longest_core_us() / launch.slice_us / kSteps;
  std::vector<std::uint8_t> steps;
  for (std::size_t step = 0; step < kSteps; ++step) {
    const double begin = step_slices * static_cast<double>(step);
    double busy = 0;
    for (std::size_t slice = 0; slice < launch.slices.size(); ++slice) {
      const auto at = static_cast<double>(slice);
      const double overlap = std::min(at + 1, begin + step_slices) - std::max(at, begin);
      if (overlap > 0) busy += overlap * launch.slices[slice].at(index_of(lane));
    }
    const double percent = 100 * busy / step_slices;
    steps.push_back(percent > 0 ? std::lround(std::min(percent, 100.0)) : 0);
  }
  return steps;
}

}  // namespace

std::vector<Timeline> timelines_of(const emu::profile::Profile& profile) {
  std::vector<Timeline> timelines;
  for (const auto& [totals, launch] : profile.kernels) {
    if (!(launch.longest_core_us() > 0 && launch.slice_us > 0)) continue;
    Timeline& timeline = timelines.emplace_back(Timeline{totals.name, launch.longest_core_us()});
    for (const Lane lane : kLanes) {
      const auto has_worked = [&](const auto& core) { return core.busy_us.at(index_of(lane)) > 0; };
      if (std::ranges::any_of(launch.cores, has_worked)) timeline.pipes.emplace_back(lane, steps_of(launch, lane));
    }
  }
  return timelines;
}

Json to_json(const std::vector<Timeline>& timelines) {
  Json list = Json::array();
  for (const Timeline& timeline : timelines) {
    Json pipes = Json::object();
    for (const auto& [lane, steps] : timeline.pipes) pipes[std::string(name_of(lane))] = steps;
    list.push_back({{"kernel", timeline.kernel}, {"length_us", timeline.length_us}, {"busy_percent", pipes}});
  }
  return list;
}

std::vector<Timeline> timelines_from_json(const Json& saved) {
  std::vector<Timeline> timelines;
  for (const Json& one : saved) {
    Timeline& timeline = timelines.emplace_back(Timeline{one.at("kernel"), one.at("length_us")});
    const Json& pipes = one.at("busy_percent");
    for (const Lane lane : kLanes) {
      if (const std::string name(name_of(lane)); pipes.contains(name)) timeline.pipes.emplace_back(lane, pipes[name]);
    }
  }
  return timelines;
}

}  // namespace cairn::eval
