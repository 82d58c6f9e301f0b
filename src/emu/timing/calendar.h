// A bandwidth that all cores share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cairn::emu {

/// Its time is given out in equal slots. Unlike a queue, it takes a transfer that starts before one booked earlier,
/// as a core's next load does when its last store still waits for the vector unit. No slot is given out twice.
class Calendar {
 public:
  /// Frees every slot, and counts time from 0 again.
  void restart() { first_ = last_ + 1; }

  /// Books the first free `cycles` from `start` on. Returns the start of the last slot that it takes.
  double book(double start, double cycles) {
    std::int64_t number = first_ + static_cast<std::int64_t>(start * (1 / kSlotCycles));
    for (;; ++number) {
      Slot& slot = ring_[static_cast<std::size_t>(number) % kSlots];
      if (slot.number > number) continue;  // Too long ago to be remembered, so it counts as full.
      if (slot.number < number) slot = {number, kSlotCycles};
      if (cycles <= slot.free_cycles) {
        slot.free_cycles -= cycles;
        break;
      }
      cycles -= slot.free_cycles;
      slot.free_cycles = 0;
    }
    last_ = std::max(last_, number);
    return static_cast<double>(number - first_) * kSlotCycles;
  }

 private:
  static constexpr double kSlotCycles = 64;
  static constexpr std::size_t kSlots = 8192;

  struct Slot {
    std::int64_t number = -1;
    double free_cycles = 0;
  };

  std::vector<Slot> ring_{kSlots};
  std::int64_t first_ = 0;  ///< The slot of time 0.
  std::int64_t last_ = -1;
};

}  // namespace cairn::emu
