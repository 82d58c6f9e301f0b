// Flags, barriers and event IDs.
#include <fmt/core.h>

#include <bit>

#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Core;
using emu::Operation;

/// Flushing one line this often in a row is taken for waiting on another core.
constexpr std::uint32_t kPollsPerEpoch = 8;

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
}

void flush_data_cache(std::uintptr_t address, Site site) {
  Core& core = Core::begin("DataCacheCleanAndInvalid", Pipe::kScalar, site);
  core.issue();
  emu::BlockState& block = core.parts().block;
  block.polls = address == block.polled_address ? block.polls + 1 : 1;
  block.polled_address = address;
  if (block.polls % kPollsPerEpoch == 0) core.parts().pause();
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
