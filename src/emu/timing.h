// The timing model. Each core prices its instructions as it runs; between epochs they are scheduled on its pipes,
// all cores together, because they share HBM. Times are in cycles from the start of the launch.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cairn/plain_code.h"
#include "chip/chip.h"
#include "emu/events.h"
#include "emu/instruction.h"
#include "emu/timeline.h"

namespace cairn::emu {

/// HBM as a calendar of equal slots. Unlike a queue, it takes a transfer that starts before one booked earlier,
/// as a core's next load does when its last store still waits for the vector unit.
class HbmCalendar {
 public:
  explicit HbmCalendar(const Chip& chip);

  /// Books the first free capacity from `start` on, and returns when the last byte has passed.
  double transfer(double start, double bytes);

 private:
  struct Slot {
    std::int64_t number = -1;
    double booked_bytes = 0;
  };

  double bytes_per_cycle_;
  std::vector<Slot> ring_;
};

class CoreClock {
 public:
  explicit CoreClock(const Chip& chip) : chip_(chip) {}

  // On the core's own thread.
  void start_launch();
  void start_block() { scalar_cycles_ += chip_.block_setup_seconds * chip_.clock_hz; }
  void record(const Instruction& instruction);
  void record(const CairnScalarWork& work) {
    scalar_cycles_ += work.simple + work.floating + work.slow + work.branches;
  }
  /// Steps recorded and not yet scheduled.
  [[nodiscard]] std::size_t backlog() const { return steps_.size() - next_; }

  // Between epochs.

  /// Schedules steps up to the next copy. Returns when that starts or, if none is left, the scalar unit's time.
  double advance();
  /// Schedules the copy that advance stopped at.
  void schedule_copy(HbmCalendar& hbm);
  void wait_until(double cycle);
  void forget_scheduled();

  /// The scalar unit's time, once there is no backlog.
  [[nodiscard]] double now() const { return now_ + scalar_cycles_; }
  [[nodiscard]] double busy_cycles(Pipe pipe) const { return pipes_[static_cast<std::size_t>(pipe)].busy_cycles; }

  /// False while the core has ended or waits at a barrier: the other cores' copies need not wait for its next.
  bool expects_steps = false;

 private:
  struct Step {
    double scalar_cycles;  ///< The scalar unit's work since the step before.
    double cycles;         ///< On its pipe, if HBM keeps up.
    float hbm_bytes;
    std::uint32_t flag;
    Operation operation;
    Pipe pipe;
  };

  struct PipeState {
    double free_at = 0;  ///< For the next instruction.
    double done_at = 0;  ///< With every result in place.
    double busy_cycles = 0;
    std::vector<double> starts;  ///< A ring as deep as the pipe's queue: a full queue stalls the scalar unit.
    std::size_t oldest = 0;
  };

  /// The UB bytes that a pipe may still be writing, as one range.
  struct Written {
    std::uint64_t begin = UINT64_MAX;
    std::uint64_t end = 0;
  };

  void push(Operation operation, Pipe pipe, std::uint32_t flag = 0, double cycles = 0, double hbm_bytes = 0);
  void record_scalar(const Instruction& instruction);
  void record_copy(const Instruction& instruction);
  double take_turn(PipeState& pipe);
  void schedule(const Step& step);
  double& flag_time(std::uint32_t flag);

  const Chip& chip_;
  double scalar_cycles_ = 0;
  std::array<Written, kPipes> written_;
  std::vector<Step> steps_;
  std::size_t next_ = 0;

  double now_ = 0;
  std::array<PipeState, kPipes> pipes_;
  std::vector<double> flag_times_;
};

/// What the cores share. It lasts from one launch to the next.
class DeviceClock {
 public:
  explicit DeviceClock(const Chip& chip) : chip_(chip), hbm_(chip) {}

  /// `timeline` may be null.
  void start_launch(std::vector<CoreClock*> clocks, Timeline* timeline);
  /// Schedules the cores' backlogs in order of time, until a core that expects steps has none.
  void schedule_backlogs();
  /// Lets the cores leave a barrier together. None may have a backlog.
  void release_barrier(std::span<CoreClock* const> clocks);
  /// Fills in the launch's times.
  void end_launch(LaunchEvent& launch);

  /// Fills in the blocks and times of a built-in launch from the bytes it moves, taking it to be a well-written kernel.
  void estimate_builtin(LaunchEvent& launch);
  /// The range was freed, or written by the host or a built-in launch.
  void forget(std::uintptr_t /*address*/, std::uint64_t /*bytes*/) {}

 private:
  const Chip& chip_;
  HbmCalendar hbm_;
  std::vector<CoreClock*> clocks_;
};

}  // namespace cairn::emu
