// Scalar accesses, modes and system values.
#include <fmt/core.h>

#include "cairn/ascendc/core_calls.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Core;

constexpr double kSystemClockHz = 50e6;

Core& begin_access(ScalarAccess access, bool is_integer, Site site) {
  constexpr std::array kNames = {"GetValue", "SetValue", "operator()", "ReadGmByPassDCache", "WriteGmByPassDCache"};
  Core& core = Core::begin(kNames[static_cast<std::size_t>(access)], Pipe::kScalar, site);
  core.describe({.is_integer = is_integer, .bypasses_cache = access >= ScalarAccess::kReadAround});
  return core;
}

/// Only the bounds of a reference are checked here. The load or store through it is seen when it comes.
void* end_access(Core& core, ScalarAccess access, const void* place) {
  if (access == ScalarAccess::kReference) {
    emu::BlockState& block = core.parts().block;
    block.references[block.next_reference++ % block.references.size()] = place;
  } else {
    core.issue();
  }
  return const_cast<void*>(place);
}

/// Scalar accesses fault unless they are aligned to this.
std::uint32_t natural_alignment(std::uint32_t bytes) { return std::min(bytes & -bytes, 8U); }

/// Time is known once the other cores' copies up to this moment are.
std::int64_t system_cycle(emu::CoreParts& core) {
  while (core.clock.backlog() > 0) core.pause();
  return static_cast<std::int64_t>(core.clock.now() / core.chip.clock_hz * kSystemClockHz);
}

}  // namespace

std::int64_t system_value(SystemValue which) {
  emu::CoreParts& core = Core::current().parts();
  switch (which) {
    case SystemValue::kBlockIndex:
      return core.block.index / core.placement.per_group(core.core.kind());
    case SystemValue::kTaskIndex:
      return core.block.index;
    case SystemValue::kSubBlockIndex:
      return core.placement.sub_block_of(core.index);
    case SystemValue::kSubBlockCount:
      return core.placement.per_group(core.core.kind());
    case SystemValue::kCoreKind:
      return static_cast<std::int64_t>(core.core.kind());
    case SystemValue::kBlockCount:
      return core.launch->blocks;
    case SystemValue::kCoreIndex:
      return core.index - core.placement.all(core.core.kind()).first;
    case SystemValue::kSystemCycle:
      return system_cycle(core);
  }
  return 0;
}

void*& core_pointer(CorePointer which) {
  return Core::current().parts().block.pointers[static_cast<std::size_t>(which)];
}

void* local_element(const LocalRef& element, std::uint32_t bytes, bool is_integer, ScalarAccess access, Site site) {
  Core& core = begin_access(access, is_integer, site);
  if (element.memory != Memory::kUb && element.memory != Memory::kNone) {
    core.fault(
        "wrong-memory",
        fmt::format("the tensor is in {}, but the scalar unit reaches only UB and GM", memory_name(element.memory)),
        "Copy the value to GM or UB first.");
  }
  if (core.kind() == CoreKind::kCube) {
    // A mixed kernel's vector code may run here too. It reads zeros, and its stores are lost.
    core.parts().block.stray_element.assign(bytes, std::byte{0});
    return core.parts().block.stray_element.data();
  }
  const std::uint32_t alignment = natural_alignment(bytes);
  return end_access(core, access,
                    access == ScalarAccess::kRead ? core.read(element, "the index", {bytes}, alignment)
                                                  : core.write(element, "the index", {bytes}, alignment));
}

void* global_element(const GlobalRef& element, std::uint32_t bytes, bool is_integer, ScalarAccess access, Site site) {
  Core& core = begin_access(access, is_integer, site);
  const bool is_write = access == ScalarAccess::kWrite || access == ScalarAccess::kWriteAround;
  return end_access(core, access,
                    is_write ? core.write(element, "the index", {bytes}) : core.read(element, "the index", {bytes}));
}

std::uint64_t local_pointer(const LocalRef& tensor, Site site) {
  Core& core = Core::begin("GetPhyAddr", Pipe::kScalar, site);
  if (core.kind() == CoreKind::kCube || (tensor.memory != Memory::kUb && tensor.memory != Memory::kNone))
    return tensor.address;
  if (tensor.memory == Memory::kUb) core.parts().buffers.expose(tensor);
  return reinterpret_cast<std::uintptr_t>(core.parts().local.use(0, core.chip().ub_bytes)) + tensor.address;
}

void set_atomic_operation(Atomic operation, Site site) {
  Core& core = Core::begin("SetAtomic", Pipe::kScalar, site);
  core.parts().block.atomic_mode.operation = operation;
  core.parts().block.atomic_mode.site = site;
  core.issue();
}

void set_atomic_type(Element element, Site site) {
  Core& core = Core::begin("SetAtomicType", Pipe::kScalar, site);
  core.parts().block.atomic_mode.element = element;
  core.issue();
}

void reset_modes(Site site) {
  Core& core = Core::begin("InitSocState", Pipe::kScalar, site);
  core.vector_state() = {};
  core.cube_state().registers = {};
  core.parts().block.atomic_mode = {};
  core.issue();
}

}  // namespace cairn::sdk
