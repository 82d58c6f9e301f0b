// The calls with which vector cores wait for each other through a workspace in GM.
#include "cairn/ascendc/cross_core_calls.h"
#include "emu/core.h"
#include "emu/mail.h"

namespace cairn::sdk {
namespace {

using emu::Channel;
using emu::Core;
using emu::kBlockBytes;

/// Checks that the call could use these bytes, and drains the pipes as it does.
Core& begin_with(const char* name, GlobalRef in_gm, std::uint64_t gm_bytes, const LocalRef* in_ub, Site site) {
  Core& core = Core::begin(name, Pipe::kMte3, site);
  if (in_ub != nullptr) core.write(*in_ub, "ubWorkspace", {kBlockBytes});
  core.write(in_gm, "gmWorkspace", {gm_bytes});
  Core::begin(name, Pipe::kAll, site).issue(emu::Operation::kBarrier);
  return core;
}

Core& begin_again(Core& core) { return Core::begin(core.instruction().name, Pipe::kScalar, core.instruction().site); }

void notify(Core& core, Channel channel) { emu::post(begin_again(core), {{core.index()}, emu::kAnyCore, channel}); }

/// A store reaches GM, and a load that finds it comes back.
void await(Core& core, Channel channel) {
  const Chip& chip = core.chip();
  emu::collect(begin_again(core), channel, chip.write_latency_cycles + 2 * chip.read_latency_cycles);
}

GlobalRef at_slot(GlobalRef workspace, std::int64_t slot) {
  workspace.address += slot * kBlockBytes;
  return workspace;
}

Core& begin_in_group(const char* name, const BarrierGroups& groups, Site site) {
  return begin_with(name, {groups.workspace, groups.workspace}, std::uint64_t{kGroupSlotBytes} * groups.waiting,
                    nullptr, site);
}

Channel channel_between(const BarrierGroups& groups, std::uint32_t arriving, std::uint32_t waiting) {
  return groups.workspace + std::uint64_t{waiting} * kGroupSlotBytes + arriving;
}

}  // namespace

void set_slot(const GlobalRef& in_gm, const LocalRef& in_ub, std::int64_t slot, Site site) {
  if (Core::skips(CoreKind::kVector, "IBSet", site)) return;
  notify(begin_with("IBSet", at_slot(in_gm, slot), kBlockBytes, &in_ub, site), at_slot(in_gm, slot).address);
}

void wait_slot(const GlobalRef& in_gm, const LocalRef& in_ub, std::int64_t slot, Site site) {
  if (Core::skips(CoreKind::kVector, "IBWait", site)) return;
  await(begin_with("IBWait", at_slot(in_gm, slot), kBlockBytes, &in_ub, site), at_slot(in_gm, slot).address);
}

void take_turns(Turn step, const GlobalRef& in_gm, const LocalRef& in_ub, Site site) {
  const char* const name = step == Turn::kOpen   ? "InitDetermineComputeWorkspace"
                           : step == Turn::kTake ? "WaitPreBlock"
                                                 : "NotifyNextBlock";
  if (Core::skips(CoreKind::kVector, name, site)) return;
  Core& core = begin_with(name, in_gm, std::uint64_t{Core::current().placement().blocks()} * kBlockBytes, &in_ub, site);
  const emu::Placement& placement = core.placement();
  core.require_range("the number of blocks", placement.blocks(), 1, placement.groups());
  const auto turn_of = [&](std::uint32_t index) {
    return in_gm.address + index % placement.all(CoreKind::kVector).count;
  };
  if (step == Turn::kTake) return await(core, turn_of(core.index()));
  if (step == Turn::kPass) return notify(core, turn_of(core.index() + 1));
  if (core.index() == 0) notify(core, turn_of(0));
}

void arrive_at_group(const BarrierGroups& groups, std::uint32_t index, Site site) {
  if (Core::skips(CoreKind::kVector, "Arrive", site)) return;
  Core& core = begin_in_group("Arrive", groups, site);
  core.require_range("arriveSize", groups.arriving, 1, kGroupSlotBytes);
  core.require_range("arriveIndex", index, 0, groups.arriving - 1);
  for (std::uint32_t waiting = 0; waiting < groups.waiting; ++waiting)
    notify(core, channel_between(groups, index, waiting));
}

void wait_for_group(const BarrierGroups& groups, std::uint32_t index, Site site) {
  if (Core::skips(CoreKind::kVector, "Wait", site)) return;
  Core& core = begin_in_group("Wait", groups, site);
  core.require_range("waitIndex", index, 0, std::int64_t{groups.waiting} - 1);
  for (std::uint32_t arriving = 0; arriving < groups.arriving; ++arriving)
    await(core, channel_between(groups, arriving, index));
}

}  // namespace cairn::sdk
