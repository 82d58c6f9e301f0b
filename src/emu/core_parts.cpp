#include "emu/core_parts.h"

#include <cstdlib>
#include <new>

#include "base/error.h"
#include "emu/fatal.h"
#include "emu/signals.h"

namespace cairn::emu {
namespace {

// Initial-exec storage can be read in a signal handler, and without a call.
[[gnu::tls_model("initial-exec")]] thread_local CoreParts* running_core = nullptr;

}  // namespace

CoreParts::CoreParts(const Chip& chip, GlobalMemory& memory, CoreKind kind)
    : chip(chip),
      memory(memory),
      core(*this, kind),
      local(chip, kind),
      checker(core, local.size()),
      clock(chip, kind) {}

// Never inlined: a fiber may change threads, and the compiler would keep the old thread's address.
[[gnu::noinline]] CoreParts* CoreParts::running() { return running_core; }

void CoreParts::start_launch(const CairnLaunch& call, const LaunchOptions& options, const Placement& cores,
                             std::uint32_t own_index, bool is_checked) {
  launch = &call;
  placement = cores;
  index = own_index;
  mailbox = {};
  core.set_checked(is_checked);
  checker.start_launch(call, options.is_tiled);
  status = CoreStatus::kRunnable;
  totals = {.ub_peak_bytes = options.ub_bytes};
  static_segments.clear();
  unsupported.reset();
  usage = nullptr;
  fiber.start([this] {
    for (std::uint32_t next = placement.group_of(index); next < placement.blocks(); next += placement.groups())
      run_block(next);
    status = CoreStatus::kFinished;
  });
}

void CoreParts::run_epoch(bool is_alone) {
  is_alone_ = is_alone;
  provide_signal_stack();
  epoch_end = totals.instructions + kEpochInstructions;
  running_core = this;
  fiber.resume();
  running_core = nullptr;
}

void CoreParts::run_block(std::uint32_t block_index) {
  const Site launch_site(Site::Here(), launch->file, launch->line);
  const std::uint32_t task = placement.task_of(index, block_index);
  block = {.index = placement.index_of(task), .task = task};
  core.vector_state() = {};
  core.cube_state() = {};
  local.start_block();
  buffers.clear();
  checker.start_block(task, core.kind() == CoreKind::kVector && chip.auto_sync != 0 && !launch->auto_sync_off);
  clock.start_block();
  core.leave_enclosures();
  core.blame("", launch_site);

  try {
    launch->run_block(launch->arguments);
  } catch (const Error& error) {
    give_up(error);
  } catch (const std::bad_alloc&) {
    give_up(InternalError("The host ran out of memory while it emulated a kernel."));
  } catch (const std::exception& error) {
    report(Severity::kError, "exception", std::string("an exception left the kernel: ") + error.what(), "");
    status = CoreStatus::kFailed;
  }
  if (status == CoreStatus::kFailed) fail();

  Core::begin("", Pipe::kAll, launch_site).issue(Operation::kBarrier);
  checker.end_block();
}

void CoreParts::run_alone() {
  if (is_alone_ && atomics.bytes() == 0) return;
  checker.global.polls().wish_for_turn();
  pause();
}

void CoreParts::fail() {
  status = CoreStatus::kFailed;
  fiber.pause();
  std::abort();  // A failed core is never resumed.
}

void CoreParts::report(Severity severity, std::string_view kind, std::string message, std::string_view fix,
                       std::vector<Note> notes) {
  findings.add(make_finding(severity, kind, std::move(message), fix, std::move(notes)), severity == Severity::kError);
}

Finding CoreParts::make_finding(Severity severity, std::string_view kind, std::string message, std::string_view fix,
                                std::vector<Note> notes) const {
  const Site site = core.instruction().site;
  return {std::string(kind),  severity,         site.file, site.line, launch->kernel,   block.index,
          std::move(message), std::string(fix), 1,         "",        std::move(notes), core.kind() == CoreKind::kCube};
}

}  // namespace cairn::emu
