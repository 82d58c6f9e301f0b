// The lines of GM that a core's scalar unit holds. It keeps no data: the checker and the timing model ask only
// whether an access hits, and since when.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emu/check/horizon.h"

namespace cairn::emu {

inline constexpr std::uint64_t kCacheLineBytes = 64;

/// When a line was fetched.
struct Fetch {
  SharedHorizon horizon;     ///< What it knew of the other cores.
  std::uint32_t stores = 0;  ///< The instructions that it had given MTE3.
  bool operator==(const Fetch&) const = default;
};

class DataCache {
 public:
  struct Lookup {
    Fetch fetch;
    bool missed;
  };

  /// `offset` is from the start of the allocation at `base`, so that nothing depends on where the host put that.
  Lookup use(std::uintptr_t base, std::uint64_t offset, const Fetch& now) {
    if (sets_.empty()) sets_.resize(kSets);
    Set& set = sets_[offset / kCacheLineBytes % kSets];
    const std::uintptr_t tag = (base + offset) / kCacheLineBytes;
    for (const Line& line : set.lines) {
      if (line.tag == tag) return {line.fetch, false};
    }
    set.lines[set.next++ % kWays] = {tag, now};
    return {now, true};
  }

  void drop_line(std::uintptr_t base, std::uint64_t offset) {
    if (sets_.empty()) return;
    for (Line& line : sets_[offset / kCacheLineBytes % kSets].lines) {
      if (line.tag == (base + offset) / kCacheLineBytes) line = {};
    }
  }

  void drop_all() { sets_.clear(); }

 private:
  // 32 KiB in all, as documented. The number of ways is assumed.
  static constexpr std::size_t kSets = 64;
  static constexpr std::size_t kWays = 8;

  struct Line {
    std::uintptr_t tag = 0;
    Fetch fetch;
  };
  struct Set {
    std::array<Line, kWays> lines;
    std::uint32_t next = 0;
  };

  std::vector<Set> sets_;
};

}  // namespace cairn::emu
