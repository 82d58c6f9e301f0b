// A core's UB. Each block finds it poisoned, and pays only for the parts that it uses.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "emu/global_memory.h"
#include "emu/guarded_pages.h"
#include "emu/instruction.h"

namespace cairn::emu {

class UnifiedBuffer {
 public:
  explicit UnifiedBuffer(std::uint64_t bytes)
      : pages_(bytes + kRepeatBytes, true), bytes_(bytes), part_shift_(std::bit_width((bytes - 1) / 64)) {}

  [[nodiscard]] std::uint64_t size() const { return bytes_; }
  [[nodiscard]] const GuardedPages& pages() const { return pages_; }

  void start_block() { ready_parts_ = 0; }

  /// The bytes from `address` on. There must be at least one, and all inside UB.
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
  GuardedPages pages_;
  std::uint64_t bytes_;
  unsigned part_shift_;  ///< UB is at most 64 parts of this power of two.
  std::uint64_t ready_parts_ = 0;
};

}  // namespace cairn::emu
