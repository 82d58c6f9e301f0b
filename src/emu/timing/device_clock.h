// Schedules all cores' steps in one order of time, and sums a launch up.
#pragma once

#include <cstdint>
#include <vector>

#include "chip/chip.h"
#include "emu/events.h"
#include "emu/timeline.h"
#include "emu/timing/core_clock.h"
#include "emu/timing/memory_system.h"

namespace cairn::emu {

/// What the cores share. It lasts from one launch to the next, and so does L2.
class DeviceClock {
 public:
  explicit DeviceClock(const Chip& chip) : chip_(chip), memory_(chip) {}

  /// `timeline` may be null. It gets its last span in end_launch.
  void start_launch(std::vector<CoreClock*> clocks, Timeline* timeline);
  /// Ends an epoch. Its steps are scheduled by the next call of this or of catch_up.
  void schedule_backlogs();
  /// The one call that may overlap the cores' next epoch, so that threads need not wait for it. Whether it is made
  /// changes no result.
  void catch_up();
  /// Fills in the launch's times.
  void end_launch(LaunchEvent& launch);

  /// Fills in the blocks and times of a built-in launch from the bytes it moves, taking it to be a well-written kernel
  /// that bypasses L2.
  void estimate_builtin(LaunchEvent& launch) const;
  /// The range was freed, or written by the host or a built-in launch. It leaves L2.
  void forget(std::uintptr_t address, std::uint64_t bytes) { memory_.forget(address, bytes); }

 private:
  /// Schedules the steps handed over in order of time, until a core that expects steps has none.
  void schedule();

  const Chip& chip_;
  MemorySystem memory_;
  std::vector<CoreClock*> clocks_;
  bool has_timeline_ = false;
  bool is_behind_ = false;  ///< Steps were handed over since they were last scheduled.
};

}  // namespace cairn::emu
