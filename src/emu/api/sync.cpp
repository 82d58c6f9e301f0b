// Flags, barriers and event IDs.
#include <fmt/core.h>

#include <bit>

#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Core;
using emu::Operation;

bool is_on_vector_core(Pipe pipe) {
  return pipe == Pipe::kScalar || pipe == Pipe::kVector || pipe == Pipe::kMte2 || pipe == Pipe::kMte3;
}

void use_flag(Core& core, Operation operation, Pipe from, Pipe to, std::int32_t id) {
  core.require_range("the event ID", id, 0, emu::kEventIds - 1);
  if (!is_on_vector_core(from) || !is_on_vector_core(to)) {
    core.unsupported(fmt::format("HardEvent::{}", emu::event_name(from, to)));
  }
  core.issue(operation, emu::event_flag(from, to, id));
}

std::uint8_t& taken_events(Core& core, Route route) {
  return core.parts().buffers.taken_events[emu::event_flag(route.producer, route.consumer, 0) / emu::kEventIds];
}

}  // namespace

void set_flag(Pipe from, Pipe to, std::int32_t id, Site site) {
  use_flag(Core::begin("SetFlag", from, site), Operation::kSetFlag, from, to, id);
}

void wait_flag(Pipe from, Pipe to, std::int32_t id, Site site) {
  use_flag(Core::begin("WaitFlag", to, site), Operation::kWaitFlag, from, to, id);
}

void pipe_barrier(Pipe pipe, Site site) { Core::begin("PipeBarrier", pipe, site).issue(Operation::kBarrier); }

void sync_all(std::int32_t cores, Site site) {
  Core& core = Core::begin("SyncAll", Pipe::kAll, site);
  emu::CoreParts& parts = core.parts();
  core.require_range("usedCores", cores, 0, parts.launch->blocks);
  core.issue(Operation::kSyncAll);
  parts.barrier_blocks = cores == 0 ? parts.launch->blocks : cores;
  parts.status = emu::CoreStatus::kAtBarrier;
  parts.pause();
  parts.checker.global.pass_barrier();
}

void sync_all_through(const GlobalRef& in_gm, const LocalRef& in_ub, std::int32_t cores, Site site) {
  Core& core = Core::begin("SyncAll", Pipe::kMte3, site);
  const std::int64_t blocks = core.parts().launch->blocks;
  core.require_range("usedCores", cores, 0, blocks);
  emu::Footprint slots;
  // More blocks than cores is the graver fault, and the barrier reports it.
  if (blocks <= static_cast<std::int64_t>(core.chip().vector_cores)) {
    slots.run_bytes = static_cast<std::uint64_t>(cores == 0 ? blocks : cores) * emu::kBlockBytes;
    core.write(in_ub, "ubWorkspace", slots);
    core.write(in_gm, "gmWorkspace", slots);
  }
  sync_all(cores, site);

  // The cores may clear the workspace themselves, so it is looked at once they all have arrived.
  if (core.parts().block.index != 0) return;
  const auto* const first = reinterpret_cast<const std::int32_t*>(in_gm.address);
  for (std::uint64_t at = 0; at < slots.run_bytes; at += emu::kBlockBytes) {
    if (first[at / sizeof *first] == 0) continue;
    if (core.parts().findings.count_repeat("uninitialized-read", site, emu::Severity::kError)) return;
    return core.parts().report(
        emu::Severity::kError, "uninitialized-read",
        fmt::format("SyncAll: gmWorkspace is not zero at byte {}, so cores may pass early or never", at),
        "Clear 32 B for each core before the launch.");
  }
}

void flush_data_cache(Flush what, std::uintptr_t address, Site site) {
  Core& core = Core::begin("DataCacheCleanAndInvalid", Pipe::kScalar, site);
  if (what != Flush::kNothingOfGm && core.is_checked())
    core.parts().checker.global.flush(what == Flush::kAll ? 0 : address);
  core.issue();
}

std::int32_t find_event(Route route, bool take, Site site) {
  Core& core = Core::begin(take ? "AllocEventID" : "FetchEventID", Pipe::kScalar, site);
  std::uint8_t& taken = taken_events(core, route);
  const int id = std::countr_one(taken);
  if (id == emu::kEventIds) {
    core.fault("event-overflow",
               fmt::format("all {} IDs of {} are taken", id, emu::event_name(route.producer, route.consumer)),
               "Call ReleaseEventID after the wait.");
  }
  if (take) taken |= 1U << id;
  core.issue();
  return id;
}

void release_event(Route route, std::int32_t id, Site site) {
  Core& core = Core::begin("ReleaseEventID", Pipe::kScalar, site);
  core.require_range("the event ID", id, 0, emu::kEventIds - 1);
  taken_events(core, route) &= ~(1U << id);
  core.issue();
}

}  // namespace cairn::sdk
