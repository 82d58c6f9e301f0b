// One core's pipes: when each step starts and ends.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "chip/chip.h"
#include "emu/timing/memory_system.h"
#include "emu/timing/span_writer.h"
#include "emu/timing/step.h"

namespace cairn::emu {

/// The scalar unit sends each step to its pipe's queue, and runs ahead until a queue is full. A pipe works in order.
class Pipelines {
 public:
  explicit Pipelines(const Chip& chip) : chip_(chip) {}

  /// `spans` may be null.
  void start_launch(std::uint32_t core, SpanWriter* spans);

  /// Schedules steps. It stops at a transfer that starts after `until` or would follow `bytes` of others, and returns
  /// its start. With no step left, or held by another core, it returns the scalar unit's time.
  double run(Backlog& backlog, MemorySystem& memory, double until, std::uint64_t bytes);

  /// Scalar work that no step follows.
  void spend(double cycles);

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] bool do_waits_outlast_work() const { return do_waits_outlast_work_; }
  [[nodiscard]] double busy_cycles(Pipe pipe) const { return pipes_[static_cast<std::size_t>(pipe)].busy_cycles; }

 private:
  struct PipeState {
    double free_at = 0;  ///< For the next instruction.
    double done_at = 0;  ///< With every result in place.
    double busy_cycles = 0;
    std::vector<double> starts;  ///< A ring as deep as the pipe's queue.
    std::size_t oldest = 0;
  };

  struct Flag {
    double seen_at = 0;
    Pipe setter = Pipe::kScalar;
  };

  template <bool kWritesSpans>
  class Turn;

  const Chip& chip_;
  std::uint32_t core_ = 0;
  SpanWriter* spans_ = nullptr;
  double now_ = 0;            ///< The scalar unit's time.
  double last_wait_end_ = 0;  ///< For another core.
  bool do_waits_outlast_work_ = true;
  std::array<PipeState, kPipes> pipes_;
  std::vector<Flag> flags_;
};

}  // namespace cairn::emu
