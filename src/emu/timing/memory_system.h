// L2 and HBM, as the cores' transfers meet them.
#pragma once

#include <cstdint>

#include "chip/chip.h"
#include "emu/timing/calendar.h"
#include "emu/timing/l2_cache.h"
#include "emu/timing/step.h"

namespace cairn::emu {

class MemorySystem {
 public:
  struct Service {
    double free_at;         ///< When the pipe may start on its next transfer.
    double latency_cycles;  ///< From then until the bytes are in place.
    std::uint64_t hbm_bytes;
    std::uint64_t l2_bytes;  ///< What L2 alone served.
  };

  explicit MemorySystem(const Chip& chip);

  /// Time is 0 again. What is in L2 stays.
  void start_launch();
  /// `cycles` is what the transfer takes if memory keeps up.
  Service serve(const GmTransfer& transfer, std::uint32_t core, double start, double cycles);
  void forget(std::uintptr_t address, std::uint64_t bytes) { cache_.forget(address, bytes); }

 private:
  const Chip& chip_;
  double l2_byte_cycles_;
  double hbm_read_byte_cycles_;
  double hbm_write_byte_cycles_;
  int line_shift_;

  L2Cache cache_;
  Calendar l2_;
  Calendar hbm_;
  std::int64_t launch_start_ = 0;  ///< On the clock of L2Cache::Visit.
  std::int64_t last_visit_ = 0;
};

}  // namespace cairn::emu
