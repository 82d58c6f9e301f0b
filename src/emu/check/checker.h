// The checker's part in one core. It reads the instruction stream, after each instruction has been executed.
// Bounds, alignment and the queues' states are checked before execution, by Core and by the calls themselves.
#pragma once

#include <cstdint>

#include "emu/check/definedness.h"
#include "emu/check/flag_checker.h"
#include "emu/check/global_tracker.h"
#include "emu/check/ordering.h"

namespace cairn::emu {

class Checker {
 public:
  Checker(Core& core, std::uint64_t local_bytes)
      : definedness(core, calls_, local_bytes),
        ordering(core, definedness, local_bytes),
        global(core, calls_, ordering, definedness),
        core_(core) {}

  void start_launch(const CairnLaunch& launch, bool is_tiled);
  void start_block(std::uint32_t task, bool auto_sync);
  void end_block();

  /// It adds to the instruction what the timing model needs: automatic waits and cache misses.
  void observe(Instruction& instruction) {
    if (is_tiled_) {
      if (!instruction.accesses.empty()) global.observe_ordered(instruction, instruction.accesses.back());
      return;
    }
    flags_.observe(core_, instruction);
    if (!instruction.accesses.empty()) return observe_work(instruction);
    ordering.observe(instruction);
    definedness.observe(instruction);
  }

  /// What a letter carries that leaves once `pipe` has done all that came before.
  [[nodiscard]] SharedHorizon release(Pipe pipe) { return global.release(ordering.order().when_done(pipe)); }
  /// The scalar unit has waited for a letter.
  void acquire(const Horizon& horizon);

  /// The kernel makes a scalar store after the instruction. This comes before the next one, and before an epoch ends.
  [[nodiscard]] bool expects_scalar_store() const { return expects_store_; }
  void finish_scalar_store() {
    if (expects_store_) look_at_store();
  }

  Definedness definedness;
  Ordering ordering;
  GlobalTracker global;

 private:
  void observe_work(Instruction& instruction);
  void look_at_store();
  [[nodiscard]] std::uint64_t bits_at(const Access& access) const;

  Core& core_;
  CallNumbers calls_;
  FlagChecker flags_;
  bool is_tiled_ = false;
  bool expects_store_ = false;  ///< It is the last access of the core's instruction.
  std::uint64_t old_bits_ = 0;
};

}  // namespace cairn::emu
