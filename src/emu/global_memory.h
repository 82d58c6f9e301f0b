// The device's global memory: real addresses, which are readable only while the device works on them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "emu/events.h"

namespace cairn::emu {

/// What unwritten memory holds: NaN in every floating type, and -1 in every integer one.
inline constexpr int kPoison = 0xFF;

/// What an allocation holds until it is written.
struct FreshBytes {
  int value = kPoison;
  bool are_defined = false;  ///< For the checker.
};

/// A read may pass an allocation's end by less than this, as allocators on the chip pad by up to so much.
inline constexpr std::uint64_t kReadSlackBytes = 512;

class GlobalShadow;
class Provenance;

/// A reservation holds a guard, the bytes asked for, poisoned slack up to a page's end, and another guard.
struct Allocation {
  int fresh_byte = kPoison;
  std::uintptr_t reservation = 0;
  std::uint64_t reservation_bytes = 0;
  std::uintptr_t begin = 0;
  std::uint64_t bytes = 0;
  std::uint64_t usable_bytes = 0;  ///< With the slack.
  bool is_fresh = true;            ///< Not yet poisoned. That is put off, since most are overwritten first.
  std::atomic<bool> is_open = false;
  std::shared_ptr<GlobalShadow> shadow;
  std::shared_ptr<Provenance> provenance;  ///< Null outside a scored call.

  [[nodiscard]] bool holds(std::uintptr_t address, std::uint64_t count) const {
    return address >= begin && address - begin <= bytes && count <= bytes - (address - begin);
  }
  /// "bytes 96 to 127 of an allocation of 100".
  [[nodiscard]] std::string describe(std::uintptr_t address, std::uint64_t count) const;
};

/// During a launch, any thread may call find and open. All else needs the device's lock.
class GlobalMemory {
 public:
  GlobalMemory(std::uint64_t capacity_bytes, FreshBytes fresh) : capacity_bytes_(capacity_bytes), fresh_(fresh) {}

  [[nodiscard]] std::variant<void*, MemoryLimit> allocate(std::uint64_t bytes);
  /// False unless `pointer` starts an allocation.
  [[nodiscard]] bool release(void* pointer);
  [[nodiscard]] std::uint64_t used_bytes() const { return used_bytes_; }

  /// The allocation whose reservation holds `address`, or null.
  [[nodiscard]] Allocation* find(std::uintptr_t address);

  void for_each(const auto& visit) {
    for (auto& [end, allocation] : allocations_) visit(allocation);
  }

  /// Gives every allocation a Provenance, from now on.
  void follow_provenance();

  /// Makes the allocation accessible under a DeviceAccess, until close_all. Pass `overwriting` if every byte is about
  /// to be written.
  void open(Allocation& allocation, bool overwriting = false);

  /// Does the work of open that must not fall to a single core of a launch.
  void prepare_launch();

  /// Returns an allocation whose slack was written since it was opened, or null.
  const Allocation* close_all();

 private:
  std::uint64_t capacity_bytes_;
  FreshBytes fresh_;
  bool follows_provenance_ = false;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t fresh_bytes_ = 0;
  std::map<std::uintptr_t, Allocation> allocations_;  ///< By the end of the reservation.
  std::mutex opening_;
  std::vector<Allocation*> open_;
};

}  // namespace cairn::emu
