// Reads the cores' logs of one launch, between epochs and in core order. It finds the accesses to GM that nothing
// orders.
#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <unordered_map>
#include <vector>

#include "emu/check/conflicts.h"
#include "emu/check/global_log.h"
#include "emu/check/range_map.h"
#include "emu/placement.h"

namespace cairn::emu {

class GlobalRaces {
 public:
  GlobalRaces(const Placement& placement, std::vector<const GlobalLog*> logs);

  /// Atomic stores must not have been applied yet.
  void merge_epoch();

  [[nodiscard]] const Conflicts& conflicts() const { return conflicts_; }

 private:
  /// For each byte, the latest access, and the latest that it displaced without being ordered after it.
  struct Accesses {
    RangeMap<Stamp> latest;
    RangeMap<Stamp> displaced;
    bool is_empty = true;
    bool has_displaced = false;
  };

  struct PutOffRead {
    Stamp stamp;
    std::uint64_t offset;
    Footprint footprint;
  };

  /// A copy of at most one block, as a gather makes for each element.
  struct TinyRead {
    Stamp stamp;
    std::uint64_t offset : 56;
    std::uint64_t bytes : 8;
  };

  struct History {
    Accesses reads;
    Accesses writes;
    bool has_cached_writes = false;
    /// Most allocations are only read. So reads enter the map at the first write, or when they outgrow it.
    std::vector<PutOffRead> put_off;
    /// Batches of put-off reads that are older still. They take no more room here than in the map, and far less time.
    std::list<std::vector<TinyRead>> shelved;
    std::uint64_t shelved_bytes = 0;
  };

  void merge(const GlobalAccess& access);
  void merge_read(History& history, const GlobalAccess& access);
  void merge_write(History& history, const GlobalAccess& access);
  void merge_flush(const GlobalAccess& flush);
  /// False, and no change, unless all put-off reads are tiny and, with the earlier ones, no larger than the allocation.
  [[nodiscard]] static bool shelve_put_off_reads(History& history, const Allocation& allocation);
  void enter_put_off_reads(History& history, const Allocation& allocation);
  void enter_read(Accesses& reads, const Stamp& stamp, const Horizon* horizon, ByteRange bytes);
  void check_line(History& history, const GlobalAccess& access, ByteRange neighbours, ByteRange bytes);

  /// How far the horizon, which may be null, reaches into the stamp's task. Null unless it reaches past the stamp.
  [[nodiscard]] const Horizon::Reach* reach_past(const Stamp& earlier, const Horizon* horizon) const;
  [[nodiscard]] Hazard hazard_of(const Stamp& earlier, const GlobalAccess& access) const;
  void check(const Stamp& earlier, bool earlier_writes, const GlobalAccess& access, ByteRange bytes,
             bool is_write_idle = false);
  [[nodiscard]] static bool was_copied_before(const Accesses& writes, const GlobalAccess& access);
  [[nodiscard]] bool wrote_same_values(const Stamp& earlier, const GlobalAccess& access, ByteRange bytes);
  [[nodiscard]] bool is_in_memory(const GlobalAccess& access);

  Placement placement_;
  std::vector<const GlobalLog*> logs_;
  std::vector<std::uint32_t> flushes_;  ///< For each task, of its whole cache.
  std::unordered_map<const Allocation*, History> histories_;
  std::unordered_map<const GlobalAccess*, bool> in_memory_;  ///< For this epoch.
  Conflicts conflicts_;
};

}  // namespace cairn::emu
