#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "report/profile/outputs.h"
#include "report/profile/words.h"

namespace cairn::report::profile {
namespace {

using emu::profile::KernelProfile;
using emu::profile::LaunchTimeline;

/// Perfetto's processes: one for the launches, then one for each core.
constexpr std::size_t kLaunchesProcess = 1;
std::size_t process_of(const LaunchTimeline& timeline, std::size_t core) {
  constexpr std::size_t kFirstCubeProcess = 2000;
  if (!timeline.cores[core].is_cube) return kLaunchesProcess + 1 + core;
  return kFirstCubeProcess + core - std::ranges::count(timeline.cores, false, &emu::profile::CoreTimeline::is_cube);
}
constexpr std::size_t thread_of(std::size_t process, Lane lane) { return (process * kLanes.size()) + index_of(lane); }

std::string json_text(std::string_view text) { return dump_json(text); }

/// Both ends are rounded to Perfetto's nanoseconds first, so that neighbours never overlap.
std::string interval(double start_us, double end_us) {
  const double start_ns = std::round(start_us * 1000);
  return fmt::format(R"("ts":{:.3f},"dur":{:.3f})", start_ns / 1000, (std::round(end_us * 1000) - start_ns) / 1000);
}

class Trace {
 public:
  explicit Trace(const eval::ProfiledRun& run) : run_(run) {
    name_process(kLaunchesProcess, "Launches (modelled)");
    double end_us = 0;
    for (const emu::profile::ListedLaunch& launch : run.profile.launches) {
      const double start_us = std::max(launch.start_us, end_us);
      end_us = start_us + launch.time_us;
      events_.push_back(fmt::format(R"({{"ph":"X","pid":{0},"tid":{0},"name":{1},{2},"args":{{"blocks":{3}}}}})",
                                    kLaunchesProcess, json_text(launch.kernel), interval(start_us, end_us),
                                    launch.blocks));
    }
    for (const KernelProfile& kernel : run.profile.kernels) {
      if (kernel.timeline.cores.empty()) continue;
      notes_.push_back(fmt::format("{}: {}", kernel.totals.name, timeline_extent(kernel)));
      const double origin_us = kernel.timeline.start_us + kernel.timeline.time_us - kernel.timeline.longest_core_us();
      add_spans(kernel.timeline, origin_us);
      add_slices(kernel.timeline, Analysis(kernel.totals).lanes, origin_us);
    }
  }

  [[nodiscard]] std::string finish() const {
    const Json about = {{"format_version", 1},
                        {"time_kind", "modelled"},
                        {"subject", run_.subject},
                        {"chip", run_.chip.name},
                        {"kept", join(notes_, " ")}};
    return fmt::format("{{\"displayTimeUnit\":\"ns\",\"metadata\":{},\"traceEvents\":[\n{}\n]}}\n", dump_json(about),
                       join(events_, ",\n"));
  }

 private:
  void name_process(std::size_t process, const std::string& name) {
    events_.push_back(
        fmt::format(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":{}}}}})", process, json_text(name)));
  }

  void name_core(const LaunchTimeline& timeline, std::size_t core) {
    const std::size_t process = process_of(timeline, core);
    if (!named_cores_.insert(process).second) return;
    name_process(process, timeline.core_name(core) + " (modelled)");
    for (const Lane lane : timeline.lanes_of(core)) {
      events_.push_back(fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":{}}}}})",
                                    process, thread_of(process, lane), json_text(describe(lane))));
    }
  }

  void add_spans(const LaunchTimeline& timeline, double origin_us) {
    std::vector<std::string> fields;
    fields.reserve(timeline.labels.size());
    for (const emu::profile::Label& label : timeline.labels) {
      fields.push_back(fmt::format(R"("cat":"{}","name":{},"args":{{"at":{}}})",
                                   label.wait == Cause::kNone ? "work" : "wait",
                                   json_text(describe(label).substr(0, kMostNameBytes)),
                                   json_text(short_name(label.place).substr(0, kMostNameBytes))));
    }
    for (std::size_t core = 0; core < timeline.cores.size(); ++core) {
      const std::size_t process = process_of(timeline, core);
      if (!timeline.cores[core].spans.empty()) name_core(timeline, core);
      for (const emu::profile::KeptSpan& span : timeline.cores[core].spans) {
        events_.push_back(fmt::format(
            R"({{"ph":"X","pid":{},"tid":{},{},{}}})", process, thread_of(process, timeline.labels[span.label].lane),
            interval(origin_us + span.start_us, origin_us + span.end_us), fields[span.label]));
      }
    }
  }

  void add_slices(const LaunchTimeline& timeline, const std::vector<Lane>& lanes, double origin_us) {
    const auto add = [&](double time_us, const PerLane& busy) {
      std::vector<std::string> shares;
      shares.reserve(lanes.size());
      for (const Lane lane : lanes)
        shares.push_back(fmt::format(R"("{}":{:.3f})", name_of(lane), busy.at(index_of(lane))));
      events_.push_back(
          fmt::format(R"({{"ph":"C","pid":{},"name":"Busy share of all cores","ts":{:.3f},"args":{{{}}}}})",
                      kLaunchesProcess, origin_us + time_us, join(shares, ",")));
    };
    for (std::size_t slice = 0; slice < timeline.slices.size(); ++slice) {
      add(static_cast<double>(slice) * timeline.slice_us, timeline.slices[slice]);
    }
    add(timeline.longest_core_us(), {});
  }

  /// Each span repeats its names.
  static constexpr std::size_t kMostNameBytes = 100;

  const eval::ProfiledRun& run_;
  std::vector<std::string> events_;
  std::vector<std::string> notes_;
  std::set<std::size_t> named_cores_;
};

}  // namespace

std::string render_trace(const eval::ProfiledRun& run) { return Trace(run).finish(); }

}  // namespace cairn::report::profile
