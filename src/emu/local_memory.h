// A core's own memories, laid out in one flat range so that the checker needs no case for each.
// Each block finds them poisoned, and pays only for the parts that it uses.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "emu/global_memory.h"
#include "emu/guarded_pages.h"
#include "emu/instruction.h"

namespace cairn::emu {

/// A memory's place in the flat range. It has no bytes on a core that lacks it.
struct Region {
  std::uint64_t base = 0;
  std::uint64_t bytes = 0;
};

/// The capacity on whichever kind of core has it.
[[nodiscard]] std::uint64_t capacity_of(const Chip& chip, Memory memory);

class LocalMemory {
 public:
  static constexpr std::uint32_t kSpareBytes = 256 << 10;
  /// The LocalRef::buffer of a tensor in the spare bytes.
  static constexpr std::uint16_t kSpareBuffer = UINT16_MAX;

  LocalMemory(const Chip& chip, CoreKind kind);

  [[nodiscard]] const Region& region(Memory memory) const { return regions_[static_cast<std::size_t>(memory)]; }
  /// Past the end of a vector core's UB, with which it shares its addresses.
  [[nodiscard]] const Region& spare() const { return spare_; }
  [[nodiscard]] std::uint64_t size() const { return bytes_; }
  [[nodiscard]] const GuardedPages& pages() const { return pages_; }

  void start_block() { ready_parts_ = 0; }

  /// The bytes from a flat address on. There must be at least one, and all inside the range.
  std::byte* use(std::uint64_t address, std::uint64_t count) {
    const std::uint64_t from_first = ~std::uint64_t{0} << (address >> part_shift_);
    const std::uint64_t up_to_last = ~std::uint64_t{0} >> (63 - ((address + count - 1) >> part_shift_));
    for (std::uint64_t stale = from_first & up_to_last & ~ready_parts_; stale != 0; stale &= stale - 1) {
      const std::uint64_t begin = std::uint64_t(std::countr_zero(stale)) << part_shift_;
      std::memset(pages_.data() + begin, kPoison, std::min(std::uint64_t{1} << part_shift_, bytes_ - begin));
    }
    ready_parts_ |= from_first & up_to_last;
    return pages_.data() + address;
  }

 private:
  /// Fills in the regions, and returns their end.
  std::uint64_t lay_out(const Chip& chip, CoreKind kind);

  std::array<Region, kMemories> regions_;
  Region spare_;
  std::uint64_t bytes_;
  GuardedPages pages_;
  unsigned part_shift_;  ///< The range is at most 64 parts of this power of two.
  std::uint64_t ready_parts_ = 0;
};

}  // namespace cairn::emu
