#include <fmt/core.h>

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
constexpr std::size_t process_of(std::size_t core) { return kLaunchesProcess + 1 + core; }
constexpr std::size_t thread_of(std::size_t process, Lane lane) { return (process * 10) + index_of(lane); }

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
      add_slices(kernel.timeline, origin_us);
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

  void name_core(std::size_t core) {
    if (!named_cores_.insert(core).second) return;
    const std::size_t process = process_of(core);
    name_process(process, fmt::format("Core {:02} (modelled)", core));
    for (const Lane lane : kLanes) {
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
      for (const emu::profile::KeptSpan& span : timeline.cores[core].spans) {
        name_core(core);
        events_.push_back(fmt::format(R"({{"ph":"X","pid":{},"tid":{},{},{}}})", process_of(core),
                                      thread_of(process_of(core), timeline.labels[span.label].lane),
                                      interval(origin_us + span.start_us, origin_us + span.end_us),
                                      fields[span.label]));
      }
    }
  }

  void add_slices(const LaunchTimeline& timeline, double origin_us) {
    const auto add = [&](double time_us, const PerLane& busy) {
      events_.push_back(fmt::format(R"({{"ph":"C","pid":{},"name":"Busy share of all cores","ts":{:.3f},)"
                                    R"("args":{{"scalar":{:.3f},"vector":{:.3f},"mte2":{:.3f},"mte3":{:.3f}}}}})",
                                    kLaunchesProcess, origin_us + time_us, busy[0], busy[1], busy[2], busy[3]));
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
