#include "emu/cube/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "emu/core_parts.h"
#include "emu/cube/fractal.h"

namespace cairn::emu::cube {
namespace {

std::uint32_t alignment_of(Memory memory) {
  if (memory == Memory::kL0A || memory == Memory::kL0B) return kFractalBytes;
  return memory == Memory::kL1 ? kBlockBytes : kSumRowBytes;
}

bool writes_another_buffer(Core& core, const LocalRef& tensor, const Footprint& footprint) {
  bool does = false;
  for (const Buffer& buffer : core.parts().buffers.buffers) {
    const LocalRef& other = buffer.tensor;
    if (buffer.pool == 0 || other.memory != tensor.memory || other.begin < tensor.end) continue;
    does = does || first_shared(tensor.address, footprint, other.begin, {other.end - other.begin});
  }
  return does;
}

/// The tensor, with its buffer stretched over the footprint if that is to be let pass.
LocalRef stretched(Core& core, LocalRef tensor, const char* role, const Footprint& footprint, bool is_write) {
  const std::int64_t end = tensor.address + static_cast<std::int64_t>(footprint.extent());
  if (end <= tensor.end || tensor.address < tensor.begin || end > core.whole(tensor.memory).end) [[likely]]
    return tensor;
  // A static tensor's size reserves nothing.
  if (tensor.buffer != 0) {
    if (is_write && writes_another_buffer(core, tensor, footprint)) return tensor;
    if (!core.repeats_warning("out-of-bounds")) {
      core.warn("out-of-bounds",
                fmt::format("{} {} bytes {} to {} of a buffer of {}", role, is_write ? "writes" : "reads",
                            tensor.address - tensor.begin, end - tensor.begin - 1, tensor.end - tensor.begin),
                "Round the matrix up to whole fractals in InitBuffer.");
    }
  }
  tensor.end = static_cast<std::uint32_t>(end);
  return tensor;
}

Operand read_at(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint,
                std::uint32_t alignment) {
  const std::byte* const data = core.read(stretched(core, tensor, role, footprint, false), role, footprint, alignment);
  return {const_cast<std::byte*>(data), core.flat_address(tensor)};
}

}  // namespace

void require_memory(Core& core, const LocalRef& tensor, const char* role, std::initializer_list<Memory> memories) {
  if (std::ranges::find(memories, tensor.memory) != memories.end()) [[likely]]
    return;
  if (tensor.memory == Memory::kNone) (void)core.read(tensor, role, {1});  // It reports a tensor with no buffer.
  std::string allowed;
  for (const Memory memory : memories)
    allowed += fmt::format("{}{}", allowed.empty() ? "" : " or ", memory_name(memory));
  core.fault("wrong-memory", fmt::format("{} is in {}, but must be in {}", role, memory_name(tensor.memory), allowed),
             "A1, B1 and C1 are in L1, A2 in L0A, B2 in L0B, C2 in the bias table and CO1 in L0C.");
}

Operand read(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint) {
  return read_at(core, tensor, role, footprint, alignment_of(tensor.memory));
}

Operand read_unaligned(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint) {
  return read_at(core, tensor, role, footprint, 1);
}

Operand write(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint) {
  return {core.write(stretched(core, tensor, role, footprint, true), role, footprint, alignment_of(tensor.memory)),
          core.flat_address(tensor)};
}

std::optional<Shadows> Shadows::of(Core& core) {
  if (!core.is_checked()) return std::nullopt;
  const std::optional<Origin> origin = core.parts().checker.definedness.undefined_source();
  if (!origin) [[likely]]
    return std::nullopt;
  return Shadows(core, *origin);
}

Shadows::Shadows(Core& core, Origin origin) : core_(&core), origin_(origin) {
  std::uint64_t end = 0;
  for (const Access& access : core.instruction().accesses) {
    if (access.memory != Memory::kGm) end = std::max(end, access.address + access.footprint.extent());
  }
  bits_ = core.parts().checker.definedness.shadow().bits(end);
}

void Shadows::finish() const {
  Definedness& definedness = core_->parts().checker.definedness;
  for (const Access& access : core_->instruction().accesses) {
    if (!access.is_write || access.memory == Memory::kGm) continue;
    for_each_run(access.address, access.footprint,
                 [&](std::uint64_t begin, std::uint64_t end) { definedness.shadow().refresh(begin, end, origin_); });
  }
  definedness.settle(true);
}

}  // namespace cairn::emu::cube
