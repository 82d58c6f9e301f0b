// Follows what orders a core's pipes, and reports the races in its own memories.
#pragma once

#include <cstdint>
#include <vector>

#include "emu/check/local_races.h"
#include "emu/check/pipe_order.h"
#include "emu/log.h"

namespace cairn::emu {

class Core;
class Definedness;

class Ordering {
 public:
  Ordering(Core& core, Definedness& definedness, std::uint64_t local_bytes)
      : core_(core), definedness_(definedness), races_(local_bytes) {}

  void start_block(CoreKind kind, bool auto_sync);

  /// Adds to the instruction the waits of the compiler's automatic sync.
  void observe(Instruction& instruction) {
    switch (instruction.operation) {
      case Operation::kSetFlag:
        return order_.set(instruction.pipe, instruction.flag);
      case Operation::kWaitFlag:
        return order_.wait(instruction.pipe, instruction.flag);
      case Operation::kBarrier:
        return order_.barrier(instruction.pipe);
      default:
        if (!instruction.accesses.empty() || instruction.awaited_pipes != 0) observe_work(instruction);
    }
  }

  /// The scalar unit has waited for another core.
  void note_wait();
  /// The races with such a wait between their two sides, which the launch's end judges. They are harmless for as long
  /// as the other core is the slower.
  [[nodiscard]] std::vector<Finding> take_races_across_waits(bool do_waits_outlast_work);

  /// Whether the compiler orders this scalar access against the other pipes.
  [[nodiscard]] bool is_synced(const Instruction& instruction) const {
    return instruction.pipe == Pipe::kScalar && (auto_sync_ ? !instruction.scalar.is_raw : instruction.scalar.is_dump);
  }
  [[nodiscard]] const PipeOrder& order() const { return order_; }
  [[nodiscard]] PipeOrder& order() { return order_; }

 private:
  void observe_work(Instruction& instruction);
  void await(std::uint8_t pipes);
  void report(const Instruction& instruction, const LocalRace& race);

  Core& core_;
  Definedness& definedness_;
  bool auto_sync_ = true;
  PipeOrder order_;
  LocalRaces races_;
  FindingSet across_waits_;
};

}  // namespace cairn::emu
