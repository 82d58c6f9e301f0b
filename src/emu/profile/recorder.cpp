#include "emu/profile/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <map>
#include <optional>

#include "chip/limits.h"
#include "emu/core_parts.h"
#include "emu/profile/core_usage.h"
#include "emu/profile/span_keeper.h"

namespace cairn::emu::profile {
namespace {

/// A launch must be this much longer to replace the kept one, so that a timeline is seldom written again.
constexpr double kLongerLaunch = 1.1;

/// The rule of docs/limits.md, for the work that the launch did. What it read from L2 goes at L2's rate.
double limit_us(const Chip& chip, const KernelTotals& launch, double vector_steps) {
  double l2_read_bytes = 0;
  double cube_us = 0;
  for (const auto& [label, cost] : launch.activities) {
    if (label.lane == Lane::kMte2 || label.lane == Lane::kCubeMte2) l2_read_bytes += cost.l2_bytes;
    if (label.lane == Lane::kCube && label.wait == Cause::kNone)
      cube_us += cost.time_us / static_cast<double>(chip.cube_cores);
  }
  const auto read_bytes = static_cast<double>(launch.gm_read_bytes);
  const auto written_bytes = static_cast<double>(launch.gm_written_bytes);
  const double seconds = std::max({(read_bytes - l2_read_bytes) / chip.peaks.read_bytes_per_second,
                                   std::max(read_bytes, written_bytes) / chip.peaks.l2_bytes_per_second,
                                   vector_steps / chip.peaks.vector_steps_per_second});
  return std::max({seconds * 1e6, cube_us, limits::kLeastLimitUs});
}

PerLane mean_busy_us(const LaunchEvent& event, const KernelTotals& launch) {
  const PipeBusy& busy = event.pipe_busy_us;
  if (event.builtin) return {busy.scalar, busy.vector, busy.mte2, busy.mte3};
  PerLane means{};
  for (const auto& [label, cost] : launch.activities) {
    if (label.wait == Cause::kNone)
      means.at(index_of(label.lane)) += cost.time_us / static_cast<double>(launch.cores_with(label.lane));
  }
  return means;
}

class Recorder {
 public:
  /// Null if nothing is to be profiled. A forked process starts a record of its own.
  static Recorder* find() {
    const char* folder = std::getenv(kVariable);
    if (folder == nullptr || *folder == '\0') return nullptr;
    static auto& recorder = *new std::optional<Recorder>();  // Launches may come from static destructors.
    if (!recorder || recorder->process_ != ::getpid() || recorder->folder_ != folder) recorder.emplace(folder);
    return &*recorder;
  }

  explicit Recorder(const char* folder) : folder_(folder), writer_(folder) {}

  Timeline* start(std::span<CoreParts* const> cores) {
    const Chip& chip = cores.front()->chip;
    for (CoreParts* core : cores) core->usage = &usages_.emplace_back(core->core.kind(), chip.ub_bytes);
    const Placement& placement = cores.front()->placement;
    return &keeper_.emplace(placement.all(CoreKind::kVector).count, placement.all(CoreKind::kCube).count,
                            chip.clock_hz);
  }

  void end(const Chip& chip, const LaunchEvent& event) {
    if (event.checked && (event.builtin || keeper_)) store(event, total(chip, event));
    keeper_.reset();
    usages_.clear();
  }

 private:
  struct Kernel {
    std::size_t number;
    KernelTotals totals;
    double timeline_us = -1;
  };

  KernelTotals total(const Chip& chip, const LaunchEvent& event) {
    KernelTotals launch{.name = event.kernel,
                        .place = {event.file, event.line},
                        .builtin = event.builtin,
                        .launches = 1,
                        .incomplete_launches = event.completed ? 0U : 1U,
                        .blocks = static_cast<std::uint64_t>(event.blocks),
                        .cores = static_cast<std::uint64_t>(event.blocks),
                        .time_us = event.time_us,
                        .instructions = event.instructions,
                        .gm_read_bytes = event.gm_read_bytes,
                        .gm_written_bytes = event.gm_written_bytes,
                        .ub_peak_bytes = event.ub_peak_bytes};
    if (keeper_) keeper_->finish(launch);
    double vector_steps = 0;
    for (CoreUsage& usage : usages_) {
      usage.finish(launch);
      vector_steps += usage.vector_steps();
    }
    launch.limit_us = std::min(limit_us(chip, launch, vector_steps), event.builtin ? event.time_us : HUGE_VAL);
    return launch;
  }

  void store(const LaunchEvent& event, const KernelTotals& launch) {
    Kernel& kernel = kernels_.try_emplace({launch.name, launch.place}, Kernel{kernels_.size()}).first->second;
    kernel.totals.add(launch);
    writer_.write(kernel.number, kernel.totals);
    if (keeper_ && launch.time_us > kernel.timeline_us * kLongerLaunch) {
      LaunchTimeline timeline = keeper_->timeline();
      timeline.number = kernel.totals.launches;
      timeline.start_us = elapsed_us_;
      timeline.time_us = kernel.timeline_us = launch.time_us;
      writer_.write(kernel.number, timeline);
    }
    writer_.append({launch.name, launch.builtin, event.completed, launch.blocks, launch.cores, elapsed_us_,
                    launch.time_us, launch.mean_core_us, mean_busy_us(event, launch), launch.cube_cores,
                    launch.cube_core_us / std::max(static_cast<double>(launch.cube_cores), 1.0)});
    elapsed_us_ += launch.time_us;
  }

  pid_t process_ = ::getpid();
  std::string folder_;
  Writer writer_;
  std::map<std::pair<std::string, Place>, Kernel> kernels_;
  double elapsed_us_ = 0;

  // Of the running launch.
  std::optional<SpanKeeper> keeper_;
  std::deque<CoreUsage> usages_;
};

}  // namespace

Timeline* start_launch(std::span<CoreParts* const> cores) {
  Recorder* recorder = Recorder::find();
  return recorder != nullptr ? recorder->start(cores) : nullptr;
}

void end_launch(const Chip& chip, const LaunchEvent& launch) {
  if (Recorder* recorder = Recorder::find()) recorder->end(chip, launch);
}

}  // namespace cairn::emu::profile
