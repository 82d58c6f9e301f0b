// Prices a core's instructions, on the core's own thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cairn/plain_code.h"
#include "chip/chip.h"
#include "emu/instruction.h"
#include "emu/timeline.h"
#include "emu/timing/pipelines.h"
#include "emu/timing/step.h"
#include "emu/timing/ub_banks.h"

namespace cairn::emu {

class CoreClock {
 public:
  explicit CoreClock(const Chip& chip) : chip_(chip), banks_(chip), pipelines_(chip) {}

  void start_block();
  void record(const Instruction& instruction);
  void record(const CairnScalarWork& work);

  /// Steps recorded and not yet scheduled. Scalar work makes none, however long it is.
  [[nodiscard]] std::size_t backlog() const { return backlog_.size(); }
  /// The scalar unit's time, once there is no backlog.
  [[nodiscard]] double now() const { return pipelines_.now() + scalar_cycles_; }

  /// False while the core has ended or waits at a barrier: the other cores' copies need not wait for its next.
  bool expects_steps = false;

 private:
  friend class DeviceClock;

  void start_launch(std::uint32_t core, Timeline* timeline);

  void spend(const Instruction& instruction, double cycles);
  void push(const Instruction& instruction, StepKind kind, Pipe pipe, double cycles = 0, double conflict_cycles = 0);
  void await_pipes(const Instruction& instruction);
  void record_scalar(const Instruction& instruction);
  void record_vector(const Instruction& instruction);
  void record_transfer(const Instruction& instruction, const Access& access);

  const Chip& chip_;
  UbBanks banks_;
  double scalar_cycles_ = 0;  ///< Since the last step.
  Backlog backlog_;
  std::unique_ptr<SpanWriter> spans_;  ///< Null without a timeline.
  Pipelines pipelines_;
};

}  // namespace cairn::emu
