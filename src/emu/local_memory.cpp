#include "emu/local_memory.h"

namespace cairn::emu {

std::uint64_t capacity_of(const Chip& chip, Memory memory) {
  const std::array<std::uint64_t, kMemories> capacities = {0,
                                                           chip.ub_bytes,
                                                           chip.l1_bytes,
                                                           chip.l0a_bytes,
                                                           chip.l0b_bytes,
                                                           chip.l0c_bytes,
                                                           chip.bias_table_bytes,
                                                           chip.fixpipe_buffer_bytes,
                                                           0};
  return capacities[static_cast<std::size_t>(memory)];
}

LocalMemory::LocalMemory(const Chip& chip, CoreKind kind)
    : bytes_(lay_out(chip, kind)),
      pages_(bytes_ + kRepeatBytes, true),
      part_shift_(std::bit_width((bytes_ - 1) / 64)) {}

std::uint64_t LocalMemory::lay_out(const Chip& chip, CoreKind kind) {
  // A gap follows each, for the loads that may pass an operand's end. It keeps every alignment.
  constexpr std::uint64_t kGapBytes = 1024;
  std::uint64_t end = 0;
  const auto place = [&](std::uint64_t bytes) {
    const Region region{end, bytes};
    end += (bytes / kGapBytes + 2) * kGapBytes;
    return region;
  };
  const auto add = [&](Memory memory) {
    regions_[static_cast<std::size_t>(memory)] = place(capacity_of(chip, memory));
  };
  if (kind == CoreKind::kVector) {
    add(Memory::kUb);
    spare_ = place(kSpareBytes);
  } else {
    for (const Memory memory : {Memory::kL1, Memory::kL0A, Memory::kL0B, Memory::kL0C, Memory::kBias, Memory::kFixpipe})
      add(memory);
  }
  return end;
}

}  // namespace cairn::emu
