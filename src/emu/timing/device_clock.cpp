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
  memory_.start_launch();
  for (std::uint32_t core = 0; core < clocks_.size(); ++core) clocks_[core]->start_launch(core, timeline);
}

void DeviceClock::schedule_backlogs() {
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  const auto run = [&](std::size_t core, double until, std::uint64_t bytes) {
    CoreClock& clock = *clocks_[core];
    const double next_start = clock.pipelines_.run(clock.backlog_, memory_, until, bytes);
    if (clock.backlog() > 0) {
      turns.emplace(next_start, core);
    } else if (clock.expects_steps) {
      turns.emplace(clock.now(), core);
    }
  };
  for (std::size_t core = 0; core < clocks_.size(); ++core) run(core, 0, 0);
  while (!turns.empty() && clocks_[turns.top().second]->backlog() > 0) {
    const auto [start, core] = turns.top();
    turns.pop();
    run(core, start + kTurnCycles, kTurnBytes);
  }
  for (CoreClock* clock : clocks_) clock->backlog_.drop_scheduled();
}

void DeviceClock::release_barrier(std::span<CoreClock* const> clocks) {
  double last = 0;
  for (const CoreClock* clock : clocks) last = std::max(last, clock->pipelines_.now());
  for (CoreClock* clock : clocks) {
    clock->pipelines_.wait_for_other_cores(last + chip_.sync_all_seconds * chip_.clock_hz);
  }
}

void DeviceClock::end_launch(LaunchEvent& launch) {
  // A launch that failed leaves steps behind.
  for (CoreClock* clock : clocks_) clock->expects_steps = false;
  schedule_backlogs();
  double end = 0;
  for (CoreClock* clock : clocks_) {
    clock->pipelines_.spend(std::exchange(clock->scalar_cycles_, 0));
    end = std::max(end, clock->now());
  }

  const double us_per_cycle = 1e6 / chip_.clock_hz;
  const auto mean_busy_us = [&](Pipe pipe) {
    double cycles = 0;
    for (const CoreClock* clock : clocks_) cycles += clock->pipelines_.busy_cycles(pipe);
    return cycles / static_cast<double>(clocks_.size()) * us_per_cycle;
  };
  launch.time_us = launch_us(chip_, clocks_.size()) + end * us_per_cycle;
  launch.pipe_busy_us = {mean_busy_us(Pipe::kScalar), mean_busy_us(Pipe::kVector), mean_busy_us(Pipe::kMte2),
                         mean_busy_us(Pipe::kMte3)};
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
