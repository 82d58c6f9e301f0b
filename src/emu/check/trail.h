// The reads, or the writes, that one pipe has made of UB, the latest first.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "emu/check/block_set.h"
#include "emu/instruction.h"

namespace cairn::emu {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// The first bytes that two operands share, if any.
[[nodiscard]] std::optional<ByteRange> first_shared(std::uint64_t address, const Footprint& footprint,
                                                    std::uint64_t other_address, const Footprint& other);

/// An operand that comes again replaces its entry, so a loop keeps the trail short. Past kMaxEntries the oldest is
/// lost.
class Trail {
 public:
  static constexpr std::size_t kMaxEntries = 4096;

  struct Entry {
    std::uint64_t address = 0;
    Footprint footprint;
    std::uint32_t number = 0;  ///< Of its instruction, on the pipe.
    const char* name = "";
    Site site = Site();
    std::uint64_t source = 0;  ///< Of a load: its address in GM.
    std::uint64_t time = 0;    ///< Its place in the core's program order.
    std::uint16_t newer = 0;
    std::uint16_t older = 0;
  };

  void clear();

  /// The entry of this operand, made the latest. If it is new, the caller's fields are blank.
  /// `same` is what `find` gives.
  Entry& add(const Access& access, Entry* same, std::uint32_t number) {
    if (same != nullptr && same->number == number) return *same;
    return move_to_front(access, same, number);
  }

  /// The entry of exactly this operand, or null.
  [[nodiscard]] Entry* find(const Access& access) {
    const std::size_t index = slots_[slot_of(access)];
    if (index == 0 || index >= entries_.size()) return nullptr;
    Entry& entry = entries_[index];
    return entry.address == access.address && entry.footprint == access.footprint ? &entry : nullptr;
  }

  /// The number of the latest instruction, or 0.
  [[nodiscard]] std::uint32_t latest() const { return latest_; }

  /// The latest entry with a number above `known` that shares a byte with `access`, or null.
  /// For one `observer`, `known` must never fall.
  const Entry* find_unordered(const Access& access, Pipe observer, std::uint32_t known, std::uint64_t buffer_bytes);

  /// The same, by going through every such entry.
  [[nodiscard]] const Entry* search(const Access& access, std::uint32_t known) const;

 private:
  /// Holds at least the blocks of the entries with numbers above `known`, as of `moves`. It spares most searches.
  struct Filter {
    BlockSet blocks;
    std::uint32_t known = 0;
    std::uint32_t covered = 0;
    std::uint64_t moves = 0;  ///< The trail's, when it was last brought up to date.
  };

  static constexpr std::size_t kSlots = 1024;

  [[nodiscard]] static std::size_t slot_of(const Access& access) {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    return ((access.address + (access.footprint.run_bytes << 20)) * kOdd >> 40) % kSlots;
  }
  Entry& move_to_front(const Access& access, const Entry* same, std::uint32_t number);
  bool may_meet(Filter& filter, const Access& access, std::uint32_t known) const;

  std::vector<Entry> entries_{1};              ///< A ring through `newer` and `older`; the first is only its head.
  std::array<std::uint16_t, kSlots> slots_{};  ///< Hints, by hash: an entry that may be the operand's.
  std::uint32_t latest_ = 0;
  std::uint64_t moves_ = 0;
  std::array<std::unique_ptr<Filter>, kPipes> filters_;
};

}  // namespace cairn::emu
