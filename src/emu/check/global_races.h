// Reads the cores' logs of one launch, between epochs and in core order. It finds the accesses to GM that nothing
// orders.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "emu/check/conflicts.h"
#include "emu/check/global_log.h"
#include "emu/check/range_map.h"

namespace cairn::emu {

class GlobalRaces {
 public:
  /// Block b runs on core b mod the number of logs.
  GlobalRaces(std::int64_t blocks, std::vector<const GlobalLog*> logs);

  /// Atomic stores must not have been applied yet.
  void merge_epoch();
  void pass_barrier(std::int64_t block);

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

  struct History {
    Accesses reads;
    Accesses writes;
    bool has_cached_writes = false;
    /// Most allocations are only read. So reads enter the map at the first write, or when they outgrow it.
    std::vector<PutOffRead> put_off;
  };

  struct BlockProgress {
    std::uint32_t phase = 0;
    std::uint32_t flushes = 0;
    std::uint32_t flushes_before_barrier = 0;
  };

  void merge(const GlobalAccess& access);
  void merge_read(History& history, const GlobalAccess& access);
  void merge_write(History& history, const GlobalAccess& access);
  void merge_flush(const GlobalAccess& flush);
  void enter_put_off_reads(History& history, const Allocation& allocation);
  void enter_read(Accesses& reads, const Stamp& stamp, ByteRange bytes);
  void check_line(History& history, const GlobalAccess& access, ByteRange neighbours, ByteRange bytes);

  [[nodiscard]] bool is_before_barrier(const Stamp& earlier, std::uint32_t phase) const;
  [[nodiscard]] Hazard hazard_of(const Stamp& earlier, const GlobalAccess& access) const;
  void check(const Stamp& earlier, bool earlier_writes, const GlobalAccess& access, ByteRange bytes);
  [[nodiscard]] bool wrote_same_values(const Stamp& earlier, const GlobalAccess& access, ByteRange bytes);
  [[nodiscard]] bool is_in_memory(const GlobalAccess& access);

  std::vector<const GlobalLog*> logs_;
  std::vector<BlockProgress> blocks_;
  std::unordered_map<const Allocation*, History> histories_;
  std::unordered_map<const GlobalAccess*, bool> in_memory_;  ///< For this epoch.
  Conflicts conflicts_;
};

}  // namespace cairn::emu
