// A kernel's plain C++, as the compiler driver's instrumentation shows it.
#include "cairn/plain_code.h"

#include <fmt/core.h>

#include "cairn/ascendc/hccl_calls.h"
#include "cairn/ascendc/ub_address.h"
#include "emu/core_parts.h"
#include "emu/host/scored_call.h"
#include "emu/signals.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kPlainRunsPerEpoch = 1 << 17;

bool is_static(CoreParts& parts, std::uintptr_t address) {
  auto& segments = parts.static_segments;
  const auto holds = [&](const ByteRange& segment) { return address >= segment.begin && address < segment.end; };
  if (std::ranges::any_of(segments, holds)) return true;
  if (parts.local.pages().is_near(address) || parts.memory.find(address) != nullptr) return false;
  return holds(segments.emplace_back(static_segment(address)));
}

bool is_block_local(const CoreParts& parts, std::uintptr_t address, std::uint64_t bytes) {
  return std::ranges::any_of(parts.block.locals, [&](const auto& variable) {
    const std::uintptr_t offset = address - reinterpret_cast<std::uintptr_t>(variable.second.data());
    return offset < variable.second.size() && bytes <= variable.second.size() - offset;
  });
}

/// The scalar unit moves a word at a time, however the compiler spells a long copy.
void charge_long_access(const CairnPointerAccess& access, std::uint64_t bytes) {
  constexpr std::uint64_t kStructBytes = 256;
  constexpr std::uint64_t kWordBytes = 8;
  if (bytes <= kStructBytes) return;
  const auto words = static_cast<std::uint32_t>(std::min<std::uint64_t>(bytes / kWordBytes, INT32_MAX));
  const CairnScalarWork work{.file = access.file, .line = access.line, .simple = words};
  cairnScalarWork(&work);
}

void follow_pointer(CoreParts& parts, const CairnPointerAccess& access, const void* pointer, std::uint64_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const bool is_reference = std::ranges::find(parts.block.references, pointer) != parts.block.references.end();
  Core& core =
      Core::begin(is_reference ? "operator()" : "pointer", Pipe::kScalar, Site(Site::Here(), access.file, access.line));
  core.describe(
      {.is_raw = !is_reference, .is_integer = access.is_integer != 0, .is_volatile = access.is_volatile != 0});
  const char* const role = is_reference ? "the index" : "the access";
  if (parts.local.pages().is_near(address)) {
    const auto offset =
        static_cast<std::int64_t>(address - reinterpret_cast<std::uintptr_t>(parts.local.pages().data()));
    const LocalRef* tensor = is_reference ? nullptr : parts.buffers.exposed_at(offset);
    LocalRef place = tensor != nullptr ? *tensor : core.whole_ub();
    place.address = offset;
    access.is_write != 0 ? core.write(place, role, {bytes}, 1) : core.read(place, role, {bytes}, 1);
  } else if (parts.memory.find(address) != nullptr) {
    const GlobalRef place{address, address};
    access.is_write != 0 ? core.write(place, role, {bytes}) : core.read(place, role, {bytes});
  } else if (address - sdk::kOpaqueContext <= UINT32_MAX) {
    core.unsupported("the fields of an Hccl context");
  } else {
    core.fault("out-of-bounds",
               fmt::format("the access {} {}", access.is_write != 0 ? "writes" : "reads",
                           address < kNullPageBytes ? "through a null pointer" : "memory that is not the device's"),
               "Check the index and the launch's arguments. Pass host data by value, or copy it to the device.");
  }
  core.issue();
}

}  // namespace
}  // namespace cairn::emu

using cairn::emu::CoreParts;
using cairn::emu::ScoredCall;
using cairn::emu::Site;

void cairnScalarWork(const CairnScalarWork* work) {
  CoreParts* parts = CoreParts::running();
  if (parts == nullptr) return;
  if (parts->core.is_checked()) parts->clock.record(*work);
  if (++parts->totals.plain_runs % cairn::emu::kPlainRunsPerEpoch == 0 ||
      parts->clock.backlog() >= CoreParts::kEpochSteps)
    parts->pause();
}

void cairnPointerAccess(const CairnPointerAccess* access, const void* address, uint64_t bytes) {
  CoreParts* parts = CoreParts::running();
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  if (parts == nullptr || bytes == 0 || parts->fiber.stack().is_near(at)) return;
  cairn::emu::charge_long_access(*access, bytes);
  if (cairn::emu::is_block_local(*parts, at, bytes)) return;
  if (!cairn::emu::is_static(*parts, at)) return cairn::emu::follow_pointer(*parts, *access, address, bytes);
  if (ScoredCall* call = ScoredCall::current())
    call->kernels().note_global(parts->index, at, bytes, access->is_write != 0);
}

const void* cairnResolveAddress(const void* address) {
  CoreParts* parts = CoreParts::running();
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  if (parts == nullptr || at >= parts->chip.ub_bytes) return address;
  return reinterpret_cast<const void*>(cairn::sdk::local_pointer(cairn::sdk::ub_at(at), Site()));
}

void cairnCallOut(const CairnConversion* place, const void* function) {
  ScoredCall* call = ScoredCall::current();
  CoreParts* parts = call != nullptr ? CoreParts::running() : nullptr;
  if (parts == nullptr || call->kernels().may_call(parts->index, function)) return;
  if (place != nullptr) parts->core.blame("", Site(Site::Here(), place->file, place->line));
  parts->core.fault("host-call",
                    fmt::format("the kernel runs {}, which is host code", cairn::emu::describe_code(function)),
                    "Mark the function __aicore__, and compile it as Ascend C.");
}
