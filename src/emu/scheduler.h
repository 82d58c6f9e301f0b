// Runs a launch on the emulated cores, in epochs.
//
// In an epoch each core runs by itself, on any thread, for a fixed amount of work. Then what they did is merged in
// core order: accesses to GM, atomic stores, printed text and time. So nothing depends on the number of threads.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "cairn/device.h"
#include "chip/chip.h"
#include "emu/events.h"
#include "emu/global_memory.h"
#include "emu/launch_options.h"
#include "emu/placement.h"
#include "emu/timing.h"

namespace cairn::emu {

struct CoreParts;

struct LaunchResult {
  LaunchEvent launch;
  std::vector<Finding> findings;
  std::optional<UnsupportedEvent> unsupported;
};

class Scheduler {
 public:
  Scheduler(const Chip& chip, GlobalMemory& memory);
  ~Scheduler();

  [[nodiscard]] LaunchResult run(const CairnLaunch& call, const LaunchOptions& options);
  [[nodiscard]] DeviceClock& clock() { return clock_; }

 private:
  [[nodiscard]] std::vector<CoreParts*> take_cores(const Placement& placement);

  const Chip& chip_;
  GlobalMemory& memory_;
  DeviceClock clock_;
  std::array<std::vector<std::unique_ptr<CoreParts>>, 2> cores_;  ///< By kind. Made when first needed, and kept.
};

}  // namespace cairn::emu
