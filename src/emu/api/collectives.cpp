// Hccl in a group of one rank. One vector core stands in for the chip's communication engine, and tells the others.
#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/hccl_calls.h"
#include "emu/core_parts.h"
#include "emu/mail.h"

namespace cairn::sdk {
namespace {

using emu::Core;

constexpr emu::Channel kCollectiveChannel = emu::kFirstMatmulChannel - 1;
constexpr std::array<std::uint8_t, 12> kBytesByType = {1, 2, 4, 2, 4, 8, 8, 1, 2, 4, 8, 2};

/// Null if the call is to do nothing on this core.
Core* begin_call(const Collectives& all, const char* name, Site site) {
  Core& core = Core::begin(name, Pipe::kScalar, site);
  if (core.kind() == CoreKind::kCube && !all.cube_cores_watch) core.unsupported("Hccl on a cube core");
  if (core.placement().blocks() > core.placement().groups()) core.unsupported("Hccl with more blocks than cores");
  return core.kind() == CoreKind::kVector ? &core : nullptr;
}

void copy_round(Core& core, const Collective& collective, std::uint64_t round, Site site) {
  const Core::Enclosure enclosure(core, "Hccl");
  const emu::AtomicMode atomic_mode = std::exchange(core.parts().block.atomic_mode, {});
  const LocalRef spare = core.spare_ub();
  const auto copy = [&](const std::uint8_t* start, std::uint64_t offset, std::uint32_t bytes, bool is_store) {
    const auto base = reinterpret_cast<std::uintptr_t>(start);
    pipe_barrier(Pipe::kAll, site);
    copy_padded({spare, {base + offset, base}, is_store, 1}, {1, bytes, 0, 0, 0}, {}, site);
  };
  const std::uint64_t tile_bytes = spare.end - spare.begin;
  for (std::uint64_t done = 0; done < collective.bytes && collective.from != collective.to; done += tile_bytes) {
    const auto bytes = static_cast<std::uint32_t>(std::min(tile_bytes, collective.bytes - done));
    copy(collective.from, round * collective.bytes + done, bytes, false);
    copy(collective.to, round * collective.bytes + done, bytes, true);
  }
  pipe_barrier(Pipe::kAll, site);
  core.parts().block.atomic_mode = atomic_mode;
}

void await_rounds(Collectives& all, std::int32_t rounds, const char* name, Site site) {
  for (; all.finished_rounds < rounds; ++all.finished_rounds) {
    Core& core = Core::begin(name, Pipe::kScalar, site);
    emu::collect(core, kCollectiveChannel, core.chip().cross_core_seconds * core.chip().clock_hz);
  }
}

}  // namespace

uint8_t*& hccl_context(uint32_t group) {
  static constexpr std::array<std::uintptr_t, 2> kAtFirst = {kOpaqueContext, kOpaqueContext};
  const auto bytes = std::as_bytes(std::span(kAtFirst));
  auto& locals = Core::current().parts().block.locals;
  return reinterpret_cast<uint8_t**>(
      locals.try_emplace(&kAtFirst, bytes.begin(), bytes.end()).first->second.data())[group];
}

int8_t prepare_collective(Collectives& all, uint8_t* from, uint8_t* to, uint64_t count, int32_t type, int32_t rounds,
                          uint64_t skipped_from, uint64_t skipped_to, Site site) {
  Core* const core = begin_call(all, "Hccl", site);
  if (core == nullptr || all.count == Collectives::kMost || rounds == 0) return -1;
  core->require_range("dataType", type, 0, kBytesByType.size() - 1);
  core->require_range("the count", static_cast<std::int64_t>(count), 0, std::int64_t{1} << 48);
  const std::uint64_t size = kBytesByType[type];
  const Collective last = all.count == 0 ? Collective() : all.prepared[all.count - 1];
  all.prepared[all.count] = {from + skipped_from * size, to + skipped_to * size, count * size, rounds,
                             last.rounds_before + last.rounds};
  core->issue();
  return static_cast<int8_t>(all.count++);
}

void commit_collective(Collectives& all, int8_t handle, Site site) {
  Core* const core = begin_call(all, "Commit", site);
  if (core == nullptr || handle < 0 || handle >= all.count) return;
  const Collective& collective = all.prepared[handle];
  const std::int32_t round = all.committed_rounds - collective.rounds_before;
  if (round < 0) core->unsupported("Hccl's Commit in another order than the collectives were prepared in");
  if (round >= collective.rounds) return;
  ++all.committed_rounds;
  if (core->parts().block.index != all.serving_block) return core->issue();
  copy_round(*core, collective, round, site);
  emu::post(Core::begin("Commit", Pipe::kMte3, site),
            {{core->index()}, core->placement().all(CoreKind::kVector), kCollectiveChannel});
}

int32_t await_collective(Collectives& all, int8_t handle, Site site) {
  if (begin_call(all, "Wait", site) == nullptr || handle < 0 || handle >= all.count) return -1;
  Collective& collective = all.prepared[handle];
  if (collective.waited == collective.rounds) return -1;
  await_rounds(all, collective.rounds_before + ++collective.waited, "Wait", site);
  return 0;
}

void await_committed(Collectives& all, Site site) { await_rounds(all, all.committed_rounds, "Hccl", site); }

}  // namespace cairn::sdk
