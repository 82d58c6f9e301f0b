#include "emu/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include "base/parallel.h"
#include "emu/check/arguments.h"
#include "emu/check/global_races.h"
#include "emu/check/stalls.h"
#include "emu/core_parts.h"
#include "emu/debugger.h"
#include "emu/host/scored_call.h"
#include "emu/profile/recorder.h"
#include "emu/signals.h"

namespace cairn::emu {
namespace {

constexpr std::int64_t kMaxBlocks = 65535;

/// A loop that comes again and again. Threads are started only once a turn has lasted long, or follows one that did.
class RecurringLoop {
 public:
  void run(std::size_t count, const std::function<void(std::size_t)>& body) {
    const auto start = std::chrono::steady_clock::now();
    const auto is_long = [&] { return std::chrono::steady_clock::now() - start > kWorthThreads; };
    std::size_t done = 0;
    while (done < count && !was_long_ && !is_long()) body(done++);
    if (done < count) parallel_for(count - done, [&](std::size_t index) { body(done + index); });
    was_long_ = is_long();
  }

 private:
  static constexpr auto kWorthThreads = std::chrono::microseconds(200);

  bool was_long_ = false;
};

Finding launch_error(const CairnLaunch& call, std::string kind, std::string message, std::string fix) {
  return {std::move(kind), Severity::kError, call.file, call.line, call.kernel, -1, std::move(message), std::move(fix)};
}

std::optional<Finding> check_launch(const Chip& chip, const CairnLaunch& call) {
  if (call.blocks < 1 || call.blocks > kMaxBlocks) {
    return launch_error(call, "parameter-range",
                        fmt::format("the launch has {} blocks, but must have from 1 to {}", call.blocks, kMaxBlocks),
                        "Launch at most one block for each core and loop inside it; skip the launch of empty work.");
  }
  const Placement placement(chip, call.core_type, call.blocks);
  if (placement.groups() == 0 || placement.tasks() > kMaxBlocks) {
    return launch_error(call, "parameter-range",
                        fmt::format("the chip cannot run {} blocks of this core type", call.blocks),
                        "Launch at most one block for each cube core, and loop inside it.");
  }
  if (call.dynamic_ub_bytes > chip.ub_bytes) {
    return launch_error(call, "ub-overflow",
                        fmt::format("the launch asks for {} bytes of UB, of {}", call.dynamic_ub_bytes, chip.ub_bytes),
                        "Pass 0 or nullptr as the second value of <<<>>>.");
  }
  return std::nullopt;
}

/// For benchmarks: it turns the checker and the timing model off.
bool runs_bare() {
  const char* setting = std::getenv("CAIRN_BARE");
  return setting != nullptr && std::string_view(setting) == "1";
}

std::vector<const GlobalLog*> logs_of(const std::vector<CoreParts*>& cores) {
  std::vector<const GlobalLog*> logs;
  logs.reserve(cores.size());
  for (CoreParts* core : cores) logs.push_back(&core->checker.global.log());
  return logs;
}

/// A line that the core has not finished waits, so that no other core's text lands in it.
void print_output(CoreParts& core, bool is_last) {
  const bool must_print_all =
      is_last || core.status == CoreStatus::kFinished || core.output.size() >= CoreParts::kEpochPendingBytes;
  const std::size_t bytes = must_print_all ? core.output.size() : core.output.rfind('\n') + 1;
  if (bytes == 0) return;
  if (ScoredCall* call = ScoredCall::current()) call->kernels().note_print(bytes);
  std::fwrite(core.output.data(), 1, bytes, stdout);
  std::fflush(stdout);
  core.output.erase(0, bytes);
}

class Launch {
 public:
  Launch(DeviceClock& clock, const CairnLaunch& call, const LaunchOptions& options, const Placement& placement,
         std::vector<CoreParts*> cores)
      : clock_(clock), is_trial_(options.is_trial), cores_(std::move(cores)), races_(placement, logs_of(cores_)) {
    std::vector<CoreClock*> clocks;
    for (CoreParts* core : cores_) {
      core->start_launch(call, options, placement, clocks.size(), is_checked_);
      clocks.push_back(&core->clock);
    }
    clock_.start_launch(std::move(clocks), is_trial_ ? nullptr : profile::start_launch(cores_));
  }

  void run(LaunchResult& result) {
    bool failed = false;
    while (!failed && !with_status(CoreStatus::kRunnable).empty()) {
      run_epoch();
      merge_epoch();
      failed = !with_status(CoreStatus::kFailed).empty() || report_endless_spin(cores_);
    }
    if (!failed) report_unmatched_letters(cores_, post_office_);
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

    // One that may be waiting for another's write runs alone.
    std::erase_if(ready, [](CoreParts* core) {
      if (!core->checker.global.polls().take_wish_for_turn()) return false;
      core->run_epoch(/*is_alone=*/true);
      return true;
    });

    // The last epoch's steps are scheduled meanwhile, as one more job.
    epochs_.run(ready.size() + 1, [&](std::size_t job) { job == 0 ? clock_.catch_up() : ready[job - 1]->run_epoch(); });
  }

  void merge_epoch() {
    post_office_.deliver(cores_);
    for (CoreParts* core : cores_) core->clock.expects_steps = core->status == CoreStatus::kRunnable;
    bool has_write = false;
    // The three share nothing that any of them changes.
    const std::array<std::function<void()>, 3> readers = {
        [&] { races_.merge_epoch(); },
        [&] { clock_.schedule_backlogs(); },
        [&] {
          for (CoreParts* core : cores_) {
            const GlobalLog& log = core->checker.global.log();
            if (!is_trial_) log.update_shadows(core->placement);
            has_write = has_write || log.has_change();
          }
        },
    };
    merges_.run(readers.size(), [&](std::size_t index) { readers[index](); });
    for (CoreParts* core : cores_) {
      core->checker.global.log().end_epoch();
      if (has_write) core->checker.global.polls().see_write();
      core->atomics.apply();
      print_output(*core, /*is_last=*/false);
    }
  }

  void summarize(LaunchResult& result) {
    LaunchEvent& launch = result.launch;
    FindingSet findings;
    Polls polls;
    std::uint32_t float_widths = 0;
    clock_.end_launch(launch);
    const auto add_all = [&](std::vector<Finding> found) {
      for (Finding& finding : found) {
        const bool is_error = finding.severity == Severity::kError;
        findings.add(std::move(finding), is_error);
      }
    };
    for (CoreParts* core : cores_) {
      print_output(*core, /*is_last=*/true);
      add_all(core->findings.take());
      add_all(core->checker.ordering.take_races_across_waits(core->clock.do_waits_outlast_work()));
      polls.add(core->checker.global.polls().polls());
      if (!result.unsupported) result.unsupported = core->unsupported;
      launch.instructions += core->totals.instructions;
      launch.gm_read_bytes += core->totals.gm_read_bytes;
      launch.gm_written_bytes += core->totals.gm_written_bytes;
      launch.ub_peak_bytes = std::max(launch.ub_peak_bytes, core->totals.ub_peak_bytes);
      float_widths |= core->totals.float_widths;
    }
    launch.narrowest_float_bits = float_widths & -float_widths;
    for (Finding& finding : races_.conflicts().findings(polls, cores_.front()->placement))
      findings.add(std::move(finding));
    result.findings = findings.take();
    launch.checked = is_checked_;
    launch.completed = with_status(CoreStatus::kFinished).size() == cores_.size();
  }

  DeviceClock& clock_;
  bool is_trial_;
  std::vector<CoreParts*> cores_;
  GlobalRaces races_;
  PostOffice post_office_;
  bool is_checked_ = !runs_bare();
  RecurringLoop epochs_;
  RecurringLoop merges_;
};

}  // namespace

Scheduler::Scheduler(const Chip& chip, GlobalMemory& memory) : chip_(chip), memory_(memory), clock_(chip) {}
Scheduler::~Scheduler() = default;

std::vector<CoreParts*> Scheduler::take_cores(const Placement& placement) {
  std::vector<CoreParts*> taken;
  for (const CoreKind kind : {CoreKind::kVector, CoreKind::kCube}) {
    auto& made = cores_[static_cast<std::size_t>(kind)];
    for (std::uint32_t index = 0; index < placement.all(kind).count; ++index) {
      if (index == made.size()) {
        const CoreParts& core = *made.emplace_back(std::make_unique<CoreParts>(chip_, memory_, kind));
        debugger::add_core(core.fiber.stack(), core.local.pages().data(), core.local.region(Memory::kUb).bytes,
                           core.block.index);
      }
      taken.push_back(made[index].get());
    }
  }
  return taken;
}

LaunchResult Scheduler::run(const CairnLaunch& call, const LaunchOptions& options) {
  LaunchResult result{{.kernel = call.kernel, .file = call.file, .line = call.line, .blocks = call.blocks}};
  result.launch.coarse = options.is_tiled;
  if (auto refusal = check_launch(chip_, call)) {
    result.findings.push_back(std::move(*refusal));
    return result;
  }

  const Placement placement(chip_, call.core_type, call.blocks, options.cores);
  result.launch.vector_cores = placement.all(CoreKind::kVector).count;
  result.launch.cube_cores = placement.all(CoreKind::kCube).count;
  std::vector<CoreParts*> cores = take_cores(placement);
  watch_signals(memory_);
  memory_.prepare_launch();
  std::optional<DeviceClock> trial_clock;
  Launch(options.is_trial ? trial_clock.emplace(chip_) : clock_, call, options, placement, std::move(cores))
      .run(result);
  const auto first_error = std::ranges::find(result.findings, Severity::kError, &Finding::severity);
  if (first_error != result.findings.end() && call.argument_count > 0) {
    first_error->notes.push_back({call.file, call.line, "launched here, with " + describe_arguments(call, memory_)});
  }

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
