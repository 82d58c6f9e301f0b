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

void use_flag(Core& core, Operation operation, Pipe from, Pipe to, std::int32_t id) {
  core.require_range("the event ID", id, 0, emu::kEventIds - 1);
  // The other kind of core's flags are left out of this one's build.
  if (!emu::has_pipe(core.kind(), from) || !emu::has_pipe(core.kind(), to)) return;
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
