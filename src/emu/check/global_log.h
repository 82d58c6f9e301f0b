// What a core has done to GM in an epoch. The core writes it on its own thread, and GlobalRaces reads it afterwards.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "emu/check/calls.h"
#include "emu/check/data_cache.h"
#include "emu/check/global_shadow.h"
#include "emu/check/pipe_order.h"
#include "emu/check/trail.h"
#include "emu/placement.h"

namespace cairn::emu {

/// Who touched a byte of GM, and when.
struct Stamp {
  /// On its pipe. For the scalar unit: how often the block had flushed its whole cache.
  std::uint32_t number = 0;
  std::uint32_t phase : 24 = 0;  ///< The letters that the block had posted and collected.
  Pipe pipe : 4 = Pipe::kScalar;
  bool is_atomic : 1 = false;
  bool is_cached : 1 = false;  ///< It went through the scalar unit's cache.
  bool is_dirty : 1 = false;   ///< And is a write whose line has not been flushed by its address.
  bool is_idle : 1 = false;    ///< A copy that stored what was there already.
  std::uint16_t task = 0;
  CallId call = 0;  ///< 0 if nobody did.
  bool operator==(const Stamp&) const = default;
};

/// Enough of a write's values to tell whether another write put the same there.
struct WrittenValues {
  std::uint64_t hash = 0;
  std::uint32_t element_bytes = 0;  ///< Of scalar stores, which are hashed one by one; 0 for a copy.
  bool has_hash = false;
  ByteRange changed_rows{0, UINT64_MAX};     ///< What differed from the memory before lies within these,
  ByteRange changed_columns{0, UINT64_MAX};  ///< and within these bytes of each row.
};

struct GlobalAccess {
  enum class Kind : std::uint8_t { kRead, kWrite, kFlushLine, kFlushAll };

  Kind kind = Kind::kRead;
  Stamp stamp;
  Allocation* allocation = nullptr;
  std::uint64_t offset = 0;
  Footprint footprint;
  Progress known;  ///< What its pipe knew to be complete.
  Fetch fetch;     ///< Of a cached access.
  WrittenValues values;
  SharedHorizon horizon;  ///< What its core knew of the others.

  /// Whether a write's bytes in GM are, just now, those that it wrote.
  [[nodiscard]] bool is_in_memory() const;
  /// Whether a write is known to have left these of its bytes, in one row, as they were.
  [[nodiscard]] bool left_unchanged(ByteRange bytes) const;
};

/// Calls `visit(bytes)` for each row, without what a read may take past the allocation's end.
template <class Visit>
void for_each_row(std::uint64_t allocation_bytes, std::uint64_t offset, const Footprint& rows, const Visit& visit) {
  for_each_run(offset, rows, [&](std::uint64_t begin, std::uint64_t end) {
    if (begin < allocation_bytes) visit(ByteRange{begin, std::min(end, allocation_bytes)});
  });
}

/// The first `bytes` at `place`, up to 8.
[[nodiscard]] inline std::uint64_t load_bits(const std::byte* place, std::uint64_t bytes) {
  const auto load = [&]<class Word>(Word word) {
    std::memcpy(&word, place, sizeof word);
    return std::uint64_t{word};
  };
  if (bytes >= 8) return load(std::uint64_t{});
  if (bytes >= 4) return load(std::uint32_t{});
  return bytes >= 2 ? load(std::uint16_t{}) : load(std::uint8_t{});
}

/// Looks at a copy before it overwrites `to`.
[[nodiscard]] WrittenValues describe_values(const std::byte* from, std::uint64_t from_stride, const std::byte* to,
                                            const Footprint& rows);

/// Undefined bytes that a write brought, or that a copy should have written and did not.
struct Spoilage {
  std::size_t after_access = 0;  ///< The number of accesses in the log before it.
  Allocation* allocation = nullptr;
  ByteRange bytes;
  GlobalShadow::State state;
  bool only_if_unwritten = false;
};

class GlobalLog {
 public:
  void start_block();

  /// Scalar accesses that continue an earlier one are joined to it, and so are reads of what the core has not written.
  void add(const GlobalAccess& access);
  void add(Spoilage spoilage);

  /// The place of the access that was added last.
  [[nodiscard]] std::size_t last_place() const { return last_joined_; }
  /// Adds the next `bytes` to the scalar access at `place`, if it still ends at `offset` and may grow.
  [[nodiscard]] bool extend(std::size_t place, std::uint64_t offset, std::uint64_t bytes) {
    if (place < fence_ || accesses_[place].offset + accesses_[place].footprint.run_bytes != offset) return false;
    accesses_[place].footprint.run_bytes += bytes;
    last_joined_ = place;
    return true;
  }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

  /// The scalar store that was added last has now been made. The bits are its first 8 bytes, before and after.
  void finish_scalar_store(std::uintptr_t address, std::uint64_t bytes, std::uint64_t old_bits, std::uint64_t bits);

  /// Whether the core has written to the allocation in this block, and in this epoch.
  [[nodiscard]] bool has_written(const Allocation* allocation) const { return find_target(allocation) != nullptr; }
  [[nodiscard]] bool has_unmerged_writes(const Allocation* allocation) const;
  [[nodiscard]] bool has_unmerged_spoilage(const Allocation* allocation) const;
  /// Whether a copy that is not among the first `known` on MTE3 may have written the byte.
  [[nodiscard]] bool may_be_storing(const Allocation* allocation, std::uint64_t offset, std::uint32_t known) const;

  [[nodiscard]] const std::vector<GlobalAccess>& accesses() const { return accesses_; }
  [[nodiscard]] std::size_t size() const { return accesses_.size() + spoilages_.size(); }
  /// Between epochs: brings the allocations' shadows up to date.
  void update_shadows(const Placement& placement) const;
  /// Whether it holds a write, other than a failed try for a lock.
  [[nodiscard]] bool has_change() const;
  void end_epoch();

 private:
  /// An allocation that the block has written.
  struct Target {
    const Allocation* allocation = nullptr;
    bool is_unmerged = false;
    bool is_spoiled = false;
    ByteRange copied{UINT64_MAX, 0};
    std::uint32_t last_copy = 0;
  };

  [[nodiscard]] const Target* find_target(const Allocation* allocation) const;
  Target& target(const Allocation* allocation);
  [[nodiscard]] bool join(std::size_t index, const GlobalAccess& access);

  std::vector<GlobalAccess> accesses_;
  std::vector<Spoilage> spoilages_;
  std::vector<Target> targets_;
  std::array<std::size_t, 16> recent_{};  ///< Places in the log that the next accesses may continue.
  std::size_t next_recent_ = 0;
  std::size_t last_joined_ = 0;
  std::uint64_t epoch_ = 1;
  std::size_t fence_ = 0;  ///< Scalar accesses to written allocations may not move to a place before this.
};

}  // namespace cairn::emu
