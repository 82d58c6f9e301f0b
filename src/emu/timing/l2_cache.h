// Which bytes of GM are in L2. Places are offsets in allocations, so nothing depends on the host's addresses.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "chip/chip.h"
#include "emu/timing/step.h"

namespace cairn::emu {

/// A write-back cache of sectors. It evicts them by pages of 64, the least recently used first.
class L2Cache {
 public:
  /// The copy that last started in a page.
  struct Visit {
    std::int64_t until = 0;  ///< In cycles since the device's first launch.
    std::uint32_t line = 0;
    std::uint32_t core = 0;
  };

  /// In whole sectors.
  struct Traffic {
    std::uint64_t bytes = 0;
    std::uint64_t hbm_read_bytes = 0;
    std::uint64_t hbm_written_bytes = 0;  ///< Past the cache, or evicted to make room.
    Visit* visit = nullptr;               ///< Of the first row's page.
  };

  explicit L2Cache(const Chip& chip);
  L2Cache(const L2Cache&) = delete;
  L2Cache& operator=(const L2Cache&) = delete;

  /// The transfer must have bytes. One that bypasses L2 reads what is there, and brings nothing in.
  Traffic access(const GmTransfer& transfer);

  /// Drops a range of one allocation, by its host address, without writing it back.
  void forget(std::uintptr_t address, std::uint64_t bytes);

 private:
  struct Page {
    std::uint64_t present = 0;  ///< A bit for each sector. A page with any is in the ring of use.
    std::uint64_t dirty = 0;
    Page* older = nullptr;
    Page* newer = nullptr;
    std::uint64_t age = 0;  ///< The cache's, when the page last moved to the ring's new end.
    Visit visit;
  };

  struct Region {
    std::uintptr_t begin = 0;
    std::uint64_t bytes = 0;
    std::vector<Page> pages;
  };

  Region& region_of(const Allocation& allocation);
  void touch(Page& page, std::uint64_t sectors, const GmTransfer& transfer, Traffic& traffic);
  void drop(Page& page, std::uint64_t sectors);
  static void unlink(Page& page);

  int sector_shift_;
  std::uint64_t capacity_bytes_;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t filled_bytes_ = 0;
  int age_shift_;  ///< Turns filled_bytes_ into the cache's age. Within one age, a page's use counts once.
  Page ring_;      ///< Its `older` is the newest page, and its `newer` the oldest.
  std::map<std::uintptr_t, Region> regions_;
  std::array<Region*, 32> recent_{};  ///< A short cut into regions_.
};

}  // namespace cairn::emu
