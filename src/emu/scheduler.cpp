#include "emu/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/parallel.h"
#include "emu/core_parts.h"
#include "emu/debugger.h"
#include "emu/profile/recorder.h"
#include "emu/signals.h"

namespace cairn::emu {
namespace {

constexpr std::int64_t kMaxBlocks = 65535;

/// Threads are started only for an epoch that has lasted this long already, or follows one that did.
constexpr auto kWorthThreads = std::chrono::microseconds(200);

Finding launch_error(const CairnLaunch& call, std::string kind, std::string message, std::string fix) {
  return {std::move(kind), Severity::kError, call.file, call.line, call.kernel, -1, std::move(message), std::move(fix)};
}

std::optional<Finding> check_launch(const Chip& chip, const CairnLaunch& call) {
  if (call.blocks < 1 || call.blocks > kMaxBlocks) {
    return launch_error(call, "parameter-range",
                        fmt::format("the launch has {} blocks, but must have from 1 to {}", call.blocks, kMaxBlocks),
                        "Launch at most one block for each core and loop inside it; skip the launch of empty work.");
  }
  if (call.dynamic_ub_bytes > chip.ub_bytes) {
    return launch_error(call, "ub-overflow",
                        fmt::format("the launch asks for {} bytes of UB, of {}", call.dynamic_ub_bytes, chip.ub_bytes),
                        "Pass 0 or nullptr as the second value of <<<>>>.");
  }
  return std::nullopt;
}

/// "0-3, 7".
std::string format_blocks(const std::vector<CoreParts*>& cores) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < cores.size(); first = ++last) {
    while (last + 1 < cores.size() && cores[last + 1]->block.index == cores[last]->block.index + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? ", " : "", cores[first]->block.index);
    if (last > first) text += fmt::format("-{}", cores[last]->block.index);
  }
  return text;
}

/// A line that the core has not finished waits, so that no other core's text lands in it.
void print_output(CoreParts& core, bool is_last) {
  const bool must_print_all =
      is_last || core.status == CoreStatus::kFinished || core.output.size() >= CoreParts::kEpochPendingBytes;
  const std::size_t bytes = must_print_all ? core.output.size() : core.output.rfind('\n') + 1;
  if (bytes == 0) return;
  std::fwrite(core.output.data(), 1, bytes, stdout);
  std::fflush(stdout);
  core.output.erase(0, bytes);
}

class Launch {
 public:
  Launch(DeviceClock& clock, const CairnLaunch& call, std::vector<CoreParts*> cores)
      : clock_(clock), call_(call), cores_(std::move(cores)) {
    std::vector<CoreClock*> clocks;
    for (CoreParts* core : cores_) {
      core->start_launch(call);
      clocks.push_back(&core->clock);
    }
    clock_.start_launch(std::move(clocks), profile::start_launch(cores_));
  }

  void run(LaunchResult& result) {
    bool failed = false;
    while (!failed && (!with_status(CoreStatus::kRunnable).empty() || pass_barrier())) {
      run_epoch();
      merge_epoch();
      failed = !with_status(CoreStatus::kFailed).empty();
    }
    summarize(result);
  }

 private:
  [[nodiscard]] std::vector<CoreParts*> with_status(CoreStatus status) const {
    std::vector<CoreParts*> found;
    std::copy_if(cores_.begin(), cores_.end(), std::back_inserter(found),
                 [&](const CoreParts* core) { return core->status == status; });
    return found;
  }

  void run_epoch() {
    // A core that is ahead in modelled time sits out until the others have caught up.
    std::vector<CoreParts*> ready = with_status(CoreStatus::kRunnable);
    std::erase_if(ready, [](const CoreParts* core) { return core->clock.backlog() > CoreParts::kEpochSteps / 2; });

    const auto start = std::chrono::steady_clock::now();
    const auto is_long = [&] { return std::chrono::steady_clock::now() - start > kWorthThreads; };
    std::size_t done = 0;
    while (done < ready.size() && !had_long_epoch_ && !is_long()) ready[done++]->run_epoch();
    parallel_for(ready.size() - done, [&](std::size_t index) { ready[done + index]->run_epoch(); });
    had_long_epoch_ = is_long();
  }

  void merge_epoch() {
    for (CoreParts* core : cores_) {
      core->atomics.apply();
      core->clock.expects_steps = core->status == CoreStatus::kRunnable;
      print_output(*core, /*is_last=*/false);
    }
    clock_.schedule_backlogs();
  }

  /// Called when no core can run. True if some now can.
  bool pass_barrier() {
    const std::vector<CoreParts*> waiting = with_status(CoreStatus::kAtBarrier);
    if (waiting.empty()) return false;
    CoreParts& first = *waiting.front();
    if (first.barrier_blocks > std::ssize(waiting)) {
      const bool too_many = first.barrier_blocks > std::ssize(cores_) && call_.blocks > std::ssize(cores_);
      first.report(
          Severity::kError, "deadlock",
          fmt::format("SyncAll: waits for {} blocks, but only {} can arrive ({}): {}", first.barrier_blocks,
                      waiting.size(), format_blocks(waiting),
                      too_many ? fmt::format("the chip has {} vector cores", cores_.size()) : "the others have ended"),
          too_many ? "Launch no more blocks than GetCoreNumAiv() gives."
                   : "Every block must call SyncAll equally often, even one that has no work.");
      return false;
    }
    std::vector<CoreClock*> clocks;
    for (CoreParts* core : waiting) {
      core->status = CoreStatus::kRunnable;
      clocks.push_back(&core->clock);
    }
    clock_.release_barrier(clocks);
    return true;
  }

  void summarize(LaunchResult& result) {
    LaunchEvent& launch = result.launch;
    FindingSet findings;
    for (CoreParts* core : cores_) {
      print_output(*core, /*is_last=*/true);
      for (Finding& finding : core->findings.take()) findings.add(std::move(finding));
      if (!result.unsupported) result.unsupported = core->unsupported;
      launch.instructions += core->totals.instructions;
      launch.gm_read_bytes += core->totals.gm_read_bytes;
      launch.gm_written_bytes += core->totals.gm_written_bytes;
      launch.ub_peak_bytes = std::max(launch.ub_peak_bytes, core->totals.ub_peak_bytes);
    }
    result.findings = findings.take();
    launch.completed = with_status(CoreStatus::kFinished).size() == cores_.size();
    clock_.end_launch(launch);
  }

  DeviceClock& clock_;
  const CairnLaunch& call_;
  std::vector<CoreParts*> cores_;
  bool had_long_epoch_ = false;
};

}  // namespace

Scheduler::Scheduler(const Chip& chip, GlobalMemory& memory) : chip_(chip), memory_(memory), clock_(chip) {}
Scheduler::~Scheduler() = default;

LaunchResult Scheduler::run(const CairnLaunch& call) {
  LaunchResult result{{.kernel = call.kernel, .file = call.file, .line = call.line, .blocks = call.blocks}};
  if (auto refusal = check_launch(chip_, call)) {
    result.findings.push_back(std::move(*refusal));
    return result;
  }

  std::vector<CoreParts*> cores;
  while (cores.size() < std::min<std::uint64_t>(call.blocks, chip_.vector_cores)) {
    if (cores_.size() == cores.size()) {
      const CoreParts& core = *cores_.emplace_back(std::make_unique<CoreParts>(chip_, memory_, cores.size()));
      debugger::add_core(core.fiber.stack(), core.ub.pages(), core.block.index);
    }
    cores.push_back(cores_[cores.size()].get());
  }
  watch_signals(memory_);
  memory_.prepare_launch();
  Launch(clock_, call, std::move(cores)).run(result);

  if (const Allocation* overrun = memory_.close_all(); overrun != nullptr && result.launch.completed) {
    result.launch.completed = false;
    result.findings.push_back(launch_error(
        call, "out-of-bounds",
        fmt::format("the kernel wrote through a pointer past the end of an allocation of {} bytes", overrun->bytes),
        "Check the raw pointers' indices. With GlobalTensor::SetValue, the finding names the line."));
  }
  return result;
}

}  // namespace cairn::emu
