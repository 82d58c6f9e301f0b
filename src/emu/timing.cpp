#include "emu/timing.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace cairn::emu {
namespace {

constexpr double kSlotCycles = 64;
constexpr std::size_t kSlots = 2048;
constexpr std::uint64_t kBuiltinTileBytes = 16384;

std::size_t index_of(Pipe pipe) { return static_cast<std::size_t>(pipe); }

double launch_us(const Chip& chip, std::size_t cores) {
  return (chip.launch_seconds + chip.launch_seconds_per_core * static_cast<double>(cores)) * 1e6;
}

}  // namespace

HbmCalendar::HbmCalendar(const Chip& chip)
    : bytes_per_cycle_(chip.hbm_bytes_per_second / chip.clock_hz), ring_(kSlots) {}

double HbmCalendar::transfer(double start, double bytes) {
  const double slot_bytes = bytes_per_cycle_ * kSlotCycles;
  for (auto number = static_cast<std::int64_t>(start / kSlotCycles);; ++number) {
    Slot& slot = ring_[static_cast<std::size_t>(number) % kSlots];
    if (slot.number != number) slot = {number, 0};
    const double room = slot_bytes - slot.booked_bytes;
    if (bytes <= room) {
      slot.booked_bytes += bytes;
      return static_cast<double>(number) * kSlotCycles + slot.booked_bytes / bytes_per_cycle_;
    }
    slot.booked_bytes = slot_bytes;
    bytes -= room;
  }
}

void CoreClock::start_launch() {
  scalar_cycles_ = now_ = 0;
  written_ = {};
  steps_.clear();
  next_ = 0;
  for (PipeState& pipe : pipes_) {
    pipe.free_at = pipe.done_at = pipe.busy_cycles = 0;
    pipe.starts.assign(chip_.pipe_queue_depth, 0);
  }
  flag_times_.clear();
}

void CoreClock::push(Operation operation, Pipe pipe, std::uint32_t flag, double cycles, double hbm_bytes) {
  steps_.push_back({scalar_cycles_, cycles, static_cast<float>(hbm_bytes), flag, operation, pipe});
  scalar_cycles_ = 0;
}

void CoreClock::record(const Instruction& instruction) {
  if (instruction.operation == Operation::kScalar) return record_scalar(instruction);
  if (instruction.operation == Operation::kQueue) {
    scalar_cycles_ += chip_.scalar_queue_cycles;
    return;
  }
  scalar_cycles_ += instruction.flag >= kFirstQueueFlag ? chip_.scalar_queue_cycles : chip_.scalar_issue_cycles;
  for (const Access& access : instruction.accesses) {
    if (!access.is_write || access.memory != Memory::kUb) continue;
    Written& written = written_[index_of(instruction.pipe)];
    written = {std::min(written.begin, access.address),
               std::max(written.end, access.address + access.footprint.extent())};
  }
  if (instruction.operation == Operation::kCopy) return record_copy(instruction);

  double cycles = 0;
  if (instruction.operation == Operation::kVector) {
    const VectorWork& work = instruction.vector;
    const RepeatCycles& rate = chip_.vector_repeat_cycles[static_cast<std::size_t>(work.kind)];
    cycles = chip_.vector_issue_cycles * work.instructions +
             static_cast<double>(work.repeats) * (work.element_bytes <= 2 ? rate.narrow : rate.wide);
  }
  push(instruction.operation, instruction.pipe, instruction.flag, cycles);
}

/// The vendor's compiler makes a scalar access wait for a pipe that writes the same tensor.
void CoreClock::record_scalar(const Instruction& instruction) {
  if (instruction.accesses.empty()) {
    scalar_cycles_ += chip_.scalar_issue_cycles;
    return;
  }
  const Access& access = instruction.accesses.front();
  for (const Pipe pipe : {Pipe::kVector, Pipe::kMte2}) {
    Written& written = written_[index_of(pipe)];
    if (access.memory != Memory::kUb || access.address < written.begin || access.address >= written.end) continue;
    written = {};
    push(Operation::kScalar, pipe);
  }
  scalar_cycles_ += chip_.scalar_access_cycles;
}

void CoreClock::record_copy(const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    if (access.memory != Memory::kGm) continue;
    const Footprint& rows = access.footprint;
    const bool is_strided = rows.extent() != rows.bytes();
    const bool is_aligned =
        access.address % chip_.gm_line_bytes == 0 && (!is_strided || rows.run_stride_bytes % chip_.gm_line_bytes == 0);
    auto bytes = static_cast<double>(rows.bytes());
    if (!is_aligned) {
      // Each run touches one more line. Short runs lose less than that, as they share lines with their neighbours.
      const auto extra_lines = static_cast<double>(chip_.gm_line_bytes * (is_strided ? rows.runs : 1));
      bytes = std::min(bytes + extra_lines, bytes / chip_.misaligned_copy_efficiency);
    }
    const double rate = access.is_write ? chip_.core_write_bytes_per_second : chip_.core_read_bytes_per_second;
    const double row_cycles = is_strided ? chip_.copy_row_cycles * rows.runs : 0;
    const double cycles = std::max({chip_.copy_issue_cycles, row_cycles, bytes / rate * chip_.clock_hz});
    push(Operation::kCopy, instruction.pipe, 0, cycles, bytes);
  }
}

double& CoreClock::flag_time(std::uint32_t flag) {
  if (flag >= flag_times_.size()) flag_times_.resize(flag + 1);
  return flag_times_[flag];
}

/// Sends an instruction to `pipe`, and returns when it starts.
double CoreClock::take_turn(PipeState& pipe) {
  double& oldest = pipe.starts[pipe.oldest];
  now_ = std::max(now_, oldest);
  pipe.free_at = oldest = std::max(now_, pipe.free_at);
  if (++pipe.oldest == pipe.starts.size()) pipe.oldest = 0;
  return pipe.free_at;
}

void CoreClock::schedule(const Step& step) {
  PipeState& pipe = pipes_[index_of(step.pipe)];
  if (step.operation == Operation::kScalar) {
    now_ = std::max(now_, pipe.done_at);
  } else if (step.pipe == Pipe::kAll) {
    for (const PipeState& each : pipes_) now_ = std::max({now_, each.free_at, each.done_at});
  } else {
    const double start = take_turn(pipe);
    if (step.operation == Operation::kSetFlag) flag_time(step.flag) = std::max(start, pipe.done_at);
    if (step.operation == Operation::kWaitFlag) pipe.free_at = std::max(start, flag_time(step.flag));
    if (step.operation == Operation::kBarrier) pipe.free_at = std::max(start, pipe.done_at);
    if (step.operation == Operation::kVector) pipe.free_at = pipe.done_at = start + step.cycles;
    pipe.busy_cycles += step.cycles;
    if (step.pipe == Pipe::kScalar) now_ = pipe.free_at;
  }
}

double CoreClock::advance() {
  const auto spend = [&](double& cycles) {
    now_ += cycles;
    pipes_[index_of(Pipe::kScalar)].busy_cycles += cycles;
    cycles = 0;
  };
  for (; next_ < steps_.size(); ++next_) {
    Step& step = steps_[next_];
    spend(step.scalar_cycles);
    if (step.operation == Operation::kCopy) return std::max(now_, pipes_[index_of(step.pipe)].free_at);
    schedule(step);
  }
  spend(scalar_cycles_);
  return now_;
}

void CoreClock::schedule_copy(HbmCalendar& hbm) {
  const Step& step = steps_[next_++];
  PipeState& pipe = pipes_[index_of(step.pipe)];
  const double start = take_turn(pipe);
  pipe.free_at = std::max(start + step.cycles, hbm.transfer(start, step.hbm_bytes));
  const double done_at = pipe.free_at + chip_.copy_latency_cycles;
  pipe.busy_cycles += done_at - std::max(start, pipe.done_at);
  pipe.done_at = done_at;
}

void CoreClock::wait_until(double cycle) { now_ = std::max(now_, cycle); }

void CoreClock::forget_scheduled() {
  steps_.erase(steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(next_));
  next_ = 0;
}

void DeviceClock::start_launch(std::vector<CoreClock*> clocks, Timeline* /*timeline*/) {
  clocks_ = std::move(clocks);
  hbm_ = HbmCalendar(chip_);
  for (CoreClock* clock : clocks_) clock->start_launch();
}

void DeviceClock::schedule_backlogs() {
  const auto& clocks = clocks_;
  using Turn = std::pair<double, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  const auto line_up = [&](std::size_t core) {
    const double time = clocks[core]->advance();
    if (clocks[core]->backlog() > 0 || clocks[core]->expects_steps) turns.emplace(time, core);
  };
  for (std::size_t core = 0; core < clocks.size(); ++core) line_up(core);
  while (!turns.empty() && clocks[turns.top().second]->backlog() > 0) {
    const std::size_t core = turns.top().second;
    turns.pop();
    clocks[core]->schedule_copy(hbm_);
    line_up(core);
  }
  for (CoreClock* clock : clocks) clock->forget_scheduled();
}

void DeviceClock::release_barrier(std::span<CoreClock* const> clocks) {
  double last = 0;
  for (const CoreClock* clock : clocks) last = std::max(last, clock->now());
  for (CoreClock* clock : clocks) clock->wait_until(last + chip_.sync_all_seconds * chip_.clock_hz);
}

void DeviceClock::end_launch(LaunchEvent& launch) {
  const auto& clocks = clocks_;
  const double us_per_cycle = 1e6 / chip_.clock_hz;
  const auto mean_busy_us = [&](Pipe pipe) {
    double cycles = 0;
    for (const CoreClock* clock : clocks) cycles += clock->busy_cycles(pipe);
    return cycles / static_cast<double>(clocks.size()) * us_per_cycle;
  };
  double end = 0;
  for (const CoreClock* clock : clocks) end = std::max(end, clock->now());
  launch.time_us = launch_us(chip_, clocks.size()) + end * us_per_cycle;
  launch.pipe_busy_us = {mean_busy_us(Pipe::kScalar), mean_busy_us(Pipe::kVector), mean_busy_us(Pipe::kMte2),
                         mean_busy_us(Pipe::kMte3)};
}

void DeviceClock::estimate_builtin(LaunchEvent& launch) {
  const std::uint64_t tiles = std::max(launch.gm_read_bytes, launch.gm_written_bytes) / kBuiltinTileBytes;
  const std::uint64_t cores = std::clamp<std::uint64_t>(tiles, 1, chip_.vector_cores);
  const auto pipe_us = [&](std::uint64_t bytes, double core_rate) {
    const double rate = std::min(core_rate * static_cast<double>(cores), chip_.hbm_bytes_per_second);
    return bytes == 0 ? 0 : (static_cast<double>(bytes) / rate + chip_.copy_latency_cycles / chip_.clock_hz) * 1e6;
  };
  PipeBusy& busy = launch.pipe_busy_us;
  busy = {chip_.block_setup_seconds * 1e6, 0, pipe_us(launch.gm_read_bytes, chip_.core_read_bytes_per_second),
          pipe_us(launch.gm_written_bytes, chip_.core_write_bytes_per_second)};
  launch.blocks = static_cast<std::int64_t>(cores);
  launch.time_us = launch_us(chip_, cores) + busy.scalar + busy.mte2 + busy.mte3;
}

}  // namespace cairn::emu
