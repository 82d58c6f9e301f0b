#include "emu/timing/device_clock.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace cairn::emu {
namespace {

/// The core whose next transfer is the earliest goes on for so long, or so many bytes. Changing cores for each small
/// transfer would take longer than scheduling it, and so few bytes keep no other core waiting for long.
constexpr double kTurnCycles = 4096;
constexpr std::uint64_t kTurnBytes = 8192;

constexpr std::uint64_t kBuiltinTileBytes = 16384;

double launch_us(const Chip& chip, std::size_t cores) {
  return (chip.launch_seconds + chip.launch_seconds_per_core * static_cast<double>(cores)) * 1e6;
}

}  // namespace

void DeviceClock::start_launch(std::vector<CoreClock*> clocks, Timeline* timeline) {
  clocks_ = std::move(clocks);
  has_timeline_ = timeline != nullptr;
  memory_.start_launch();
  for (std::uint32_t core = 0; core < clocks_.size(); ++core) clocks_[core]->start_launch(core, timeline);
}

void DeviceClock::schedule_backlogs() {
  schedule();
  for (CoreClock* clock : clocks_) clock->hand_over();
  is_behind_ = true;
}

void DeviceClock::catch_up() {
  // A core and its schedule share the names and lines of spans.
  if (!has_timeline_) schedule();
}

void DeviceClock::schedule() {
  if (!std::exchange(is_behind_, false)) return;
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  std::vector<std::size_t> held;
  const auto run = [&](std::size_t index, double until, std::uint64_t bytes) {
    CoreClock::Schedule& core = clocks_[index]->schedule_;
    const std::size_t signals = core.backlog.next_signal;
    const double time = core.pipelines.run(core.backlog, memory_, until, bytes);
    if (core.backlog.next_signal != signals) {
      std::erase_if(held, [&](std::size_t other) {
        CoreClock::Schedule& waiter = clocks_[other]->schedule_;
        if (waiter.backlog.is_held()) return false;
        turns.emplace(waiter.pipelines.now(), other);
        return true;
      });
    }
    if (core.backlog.is_held()) {
      held.push_back(index);
    } else if (core.backlog.size() > 0) {
      turns.emplace(time, index);
    } else if (core.expects_steps) {
      turns.emplace(time + core.later_scalar_cycles, index);
    }
  };
  for (std::size_t index = 0; index < clocks_.size(); ++index) {
    CoreClock::Schedule& core = clocks_[index]->schedule_;
    core.backlog.take(core.handed);
    run(index, 0, 0);
  }
  while (!turns.empty() && clocks_[turns.top().second]->schedule_.backlog.size() > 0) {
    const auto [start, index] = turns.top();
    turns.pop();
    run(index, start + kTurnCycles, kTurnBytes);
  }
}

void DeviceClock::end_launch(LaunchEvent& launch) {
  // A launch that failed ends while cores expect steps.
  for (CoreClock* clock : clocks_) clock->expects_steps = false;
  schedule_backlogs();
  schedule();
  double end = 0;
  for (CoreClock* clock : clocks_) {
    clock->schedule_.pipelines.spend(clock->scalar_cycles_);
    end = std::max(end, clock->schedule_.pipelines.now());
  }

  const double us_per_cycle = 1e6 / chip_.clock_hz;
  const auto mean_busy_us = [&](Pipe pipe, CoreKind kind) {
    const auto count = std::ranges::count(clocks_, kind, &CoreClock::kind_);
    double cycles = 0;
    for (const CoreClock* clock : clocks_) {
      if (clock->kind_ == kind || count == 0) cycles += clock->schedule_.pipelines.busy_cycles(pipe);
    }
    return cycles / static_cast<double>(count != 0 ? count : std::ssize(clocks_)) * us_per_cycle;
  };
  launch.time_us = launch_us(chip_, clocks_.size()) + end * us_per_cycle;
  launch.pipe_busy_us = {mean_busy_us(Pipe::kScalar, CoreKind::kCube), mean_busy_us(Pipe::kVector, CoreKind::kVector),
                         mean_busy_us(Pipe::kMte2, CoreKind::kCube),   mean_busy_us(Pipe::kMte3, CoreKind::kVector),
                         mean_busy_us(Pipe::kCube, CoreKind::kCube),   mean_busy_us(Pipe::kMte1, CoreKind::kCube),
                         mean_busy_us(Pipe::kFixpipe, CoreKind::kCube)};
}

void DeviceClock::estimate_builtin(LaunchEvent& launch) const {
  const std::uint64_t tiles = std::max(launch.gm_read_bytes, launch.gm_written_bytes) / kBuiltinTileBytes;
  const std::uint64_t cores = std::clamp<std::uint64_t>(tiles, 1, chip_.vector_cores);
  const auto pipe_us = [&](std::uint64_t bytes, double core_bytes_per_cycle, double latency_cycles) {
    const double rate = std::min({core_bytes_per_cycle * chip_.clock_hz * static_cast<double>(cores),
                                  chip_.hbm_bytes_per_second, chip_.peaks.hbm_bytes_per_second});
    const double latency = latency_cycles / chip_.clock_hz + chip_.hbm_latency_seconds;
    return bytes == 0 ? 0 : (static_cast<double>(bytes) / rate + latency) * 1e6;
  };
  PipeBusy& busy = launch.pipe_busy_us;
  busy = {chip_.block_setup_seconds * 1e6, 0,
          pipe_us(launch.gm_read_bytes, chip_.core_read_bytes_per_cycle, chip_.read_latency_cycles),
          pipe_us(launch.gm_written_bytes, chip_.core_write_bytes_per_cycle, chip_.write_latency_cycles)};
  launch.blocks = static_cast<std::int64_t>(cores);
  launch.time_us = launch_us(chip_, cores) + busy.scalar + busy.mte2 + busy.mte3;
}

}  // namespace cairn::emu
