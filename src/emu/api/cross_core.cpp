// Cross-core flags and barriers.
#include <fmt/core.h>

#include "cairn/ascendc/cross_core_calls.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Core;
using emu::CoreRange;

/// Among the senders are blocks that have no core yet, so that the round never closes.
CoreRange with_later_blocks(const emu::Placement& placement, CoreRange cores) {
  return {cores.first, cores.count / placement.groups() * placement.blocks()};
}

void meet(Core& core, CoreRange senders, CoreRange receivers) {
  const Site site = core.instruction().site;
  const emu::Channel channel =
      senders.count < receivers.count ? emu::kFirstPartialBarrierChannel + senders.count : emu::kBarrierChannel;
  core.issue(emu::Operation::kBarrier);
  if (senders.holds(core.parts().index))
    emu::post(Core::begin("SyncAll", Pipe::kScalar, site), {senders, receivers, channel});
  emu::collect(Core::begin("SyncAll", Pipe::kScalar, site), channel,
               core.chip().sync_all_seconds * core.chip().clock_hz);
}

}  // namespace

void set_cross_core_flag(std::uint32_t mode, Pipe pipe, std::uint32_t id, Site site) {
  Core& core = Core::begin("CrossCoreSetFlag", pipe, site);
  core.require_range("the mode", mode, 0, 2);
  if (pipe == Pipe::kAll) {
    core.fault("parameter-range", "the pipe is PIPE_ALL", "Name the pipe whose work the other cores wait for.");
  }
  const emu::Placement& placement = core.placement();
  const std::uint32_t self = core.parts().index;
  const CoreKind other = core.kind() == CoreKind::kCube ? CoreKind::kVector : CoreKind::kCube;
  emu::Round round{placement.partners(self, core.kind()), {}, id % emu::kCrossCoreFlags};
  round.receivers = mode == 2   ? placement.partners(self, other)
                    : mode == 1 ? round.senders
                                : placement.all(core.kind());
  if (mode == 0) round.senders = with_later_blocks(placement, round.receivers);
  emu::post(core, round);
}

void wait_cross_core_flag(std::uint32_t id, Site site) {
  Core& core = Core::begin("CrossCoreWaitFlag", Pipe::kScalar, site);
  emu::collect(core, id % emu::kCrossCoreFlags, core.chip().cross_core_seconds * core.chip().clock_hz);
}

void sync_all(bool vector_cores_only, Site site) {
  Core& core = Core::begin("SyncAll", Pipe::kAll, site);
  const emu::Placement& placement = core.placement();
  if (vector_cores_only && core.kind() == CoreKind::kCube) return core.issue(emu::Operation::kBarrier);
  if (!vector_cores_only && !placement.is_mixed()) {
    core.fault("deadlock", "waits for cores of both kinds, but the kernel has one kind",
               "Call SyncAll<true> in a vector kernel, and use a cross-core flag of mode 0 in a cube kernel.");
  }
  const CoreRange cores = vector_cores_only ? placement.all(CoreKind::kVector) : placement.all();
  meet(core, with_later_blocks(placement, cores), cores);
}

void sync_all_through(const GlobalRef& in_gm, const LocalRef& in_ub, std::int32_t cores, Site site) {
  if (Core::skips(CoreKind::kVector, "SyncAll", site)) return;
  Core& core = Core::begin("SyncAll", Pipe::kMte3, site);
  const CoreRange receivers = core.placement().all(CoreKind::kVector);
  CoreRange senders = with_later_blocks(core.placement(), receivers);
  core.require_range("usedCores", cores, 0, senders.count);
  if (cores != 0) senders.count = cores;
  emu::Footprint slots;
  // More blocks than cores is the graver fault, and the barrier reports it.
  if (senders.count <= receivers.count) {
    slots.run_bytes = std::uint64_t{senders.count} * emu::kBlockBytes;
    core.write(in_ub, "ubWorkspace", slots);
    core.write(in_gm, "gmWorkspace", slots);
  }
  meet(Core::begin("SyncAll", Pipe::kAll, site), senders, receivers);

  // The cores may clear the workspace themselves, so it is looked at once they all have arrived.
  if (core.parts().block.index != 0) return;
  const auto* const first = reinterpret_cast<const std::int32_t*>(in_gm.address);
  for (std::uint64_t at = 0; at < slots.run_bytes; at += emu::kBlockBytes) {
    if (first[at / sizeof *first] == 0) continue;
    return core.error("uninitialized-read",
                      fmt::format("gmWorkspace is not zero at byte {}, so cores may pass early or never", at),
                      "Clear 32 B for each core before the launch.");
  }
}

}  // namespace cairn::sdk
