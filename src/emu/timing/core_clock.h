// Prices a core's instructions, on the core's own thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cairn/plain_code.h"
#include "chip/chip.h"
#include "emu/check/trail.h"
#include "emu/instruction.h"
#include "emu/timeline.h"
#include "emu/timing/pipelines.h"
#include "emu/timing/step.h"
#include "emu/timing/ub_banks.h"

namespace cairn::emu {

class CoreClock {
 public:
  explicit CoreClock(const Chip& chip, CoreKind kind = CoreKind::kVector)
      : chip_(chip), kind_(kind), banks_(chip), schedule_{Pipelines(chip)} {}

  void start_block();
  void record(const Instruction& instruction);
  void record(const CairnScalarWork& work);
  /// A letter's leaving and its arrival. They come before the instruction itself.
  [[nodiscard]] std::shared_ptr<Signal> record_post(const Instruction& instruction);
  void record_collect(const Instruction& instruction, std::shared_ptr<Signal> signal, double latency_cycles);

  /// Steps that are recorded and not scheduled. Those of the last epoch count as one, as they are being scheduled
  /// meanwhile. Scalar work makes none, however long it is.
  [[nodiscard]] std::size_t backlog() const { return recorded_.steps.size() + earlier_steps_; }
  /// The scalar unit's time, once there is no backlog.
  [[nodiscard]] double now() const { return scheduled_until_ + scalar_cycles_; }

  /// At the launch's end: whether each wait for another core would have outlasted twice the work issued before it.
  [[nodiscard]] bool do_waits_outlast_work() const { return schedule_.pipelines.do_waits_outlast_work(); }

  /// False while the core has ended or waits for a letter: the other cores' copies need not wait for its next.
  bool expects_steps = false;

 private:
  friend class DeviceClock;

  void start_launch(std::uint32_t core, Timeline* timeline);
  /// Passes the epoch's steps on to the schedule, and notes how far that has come.
  void hand_over();

  void spend(const Instruction& instruction, double cycles);
  void push(const Instruction& instruction, StepKind kind, Pipe pipe, double cycles = 0, double conflict_cycles = 0);
  void await_pipes(const Instruction& instruction);
  void record_scalar(const Instruction& instruction);
  void record_vector(const Instruction& instruction);
  void record_cube(const Instruction& instruction);
  void trail_product(const Instruction& fixpipe);
  void record_transfer(const Instruction& instruction, const Access& access);

  /// All that scheduling touches. It may go on while the core runs, so it has cache lines of its own.
  struct alignas(64) Schedule {
    Pipelines pipelines;
    Backlog backlog{};
    Steps handed{};  ///< These three are as the core's last epoch left them.
    double later_scalar_cycles = 0;
    bool expects_steps = false;
  };

  const Chip& chip_;
  CoreKind kind_;
  UbBanks banks_;
  double scalar_cycles_ = 0;   ///< Since the last step.
  double product_cycles_ = 0;  ///< Of the last Mmad.
  ByteRange draining_;         ///< What the last Fixpipe with a unit flag reads of L0C.
  Steps recorded_;             ///< In this epoch.
  std::size_t earlier_steps_ = 0;
  double scheduled_until_ = 0;
  std::unique_ptr<SpanWriter> spans_;  ///< Null without a timeline.
  Schedule schedule_;
};

}  // namespace cairn::emu
