#include "emu/timing/pipelines.h"

#include <algorithm>

namespace cairn::emu {

/// One call of run. It is the part of a launch that threads cannot share, so it keeps the time in a register, and has
/// no code for spans unless they are wanted.
template <bool kWritesSpans>
class Pipelines::Turn {
 public:
  Turn(Pipelines& core, MemorySystem& memory) : core_(core), memory_(memory), now_(core.now_) {}

  [[gnu::flatten]] double run(Backlog& backlog, double until, std::uint64_t bytes) {
    const Step* step = backlog.steps.data() + backlog.next_step;
    const Step* const end = backlog.steps.data() + backlog.steps.size();
    double scalar_cycles = 0;
    double next_start = 0;
    for (std::uint64_t moved = 0; step != end; ++step) {
      const double sent_at = now_ + step->scalar_cycles;
      if (step->kind == StepKind::kTransfer) {
        next_start = std::max(sent_at, state_of(step->pipe).free_at);
        if (next_start > until || moved >= bytes) break;
      } else if (step->kind == StepKind::kCollect && !backlog.signals[backlog.next_signal]->is_sent()) {
        next_start = now_;
        break;
      }
      if constexpr (kWritesSpans) core_.spans_->begin_step(now_, sent_at);
      now_ = sent_at;
      scalar_cycles += step->scalar_cycles;
      if (step->kind == StepKind::kTransfer) {
        const GmTransfer& transfer = backlog.transfers[backlog.next_transfer++];
        moved += transfer.rows.row_bytes * transfer.rows.count;
        move(*step, transfer);
      } else if (step->kind > StepKind::kTransfer) [[unlikely]] {
        exchange(*step, *backlog.signals[backlog.next_signal++]);
      } else {
        schedule(*step);
      }
    }
    backlog.next_step = static_cast<std::size_t>(step - backlog.steps.data());
    state_of(Pipe::kScalar).busy_cycles += scalar_cycles;
    core_.now_ = now_;
    return step == end ? now_ : next_start;
  }

 private:
  PipeState& state_of(Pipe pipe) { return core_.pipes_[static_cast<std::size_t>(pipe)]; }

  Flag& flag_of(const Step& step) {
    if (step.flag >= core_.flags_.size()) [[unlikely]] {
      core_.flags_.resize(step.flag + 1);
    }
    return core_.flags_[step.flag];
  }

  void hold_scalar(double until, Wait why, Pipe other) {
    if constexpr (kWritesSpans) core_.spans_->wait(Pipe::kScalar, now_, until, why, other);
    now_ = std::max(now_, until);
  }

  /// Puts an instruction into the pipe's queue, and returns when it starts.
  double send(Pipe to, PipeState& pipe) {
    if (to == Pipe::kScalar) return now_;
    double& oldest = pipe.starts[pipe.oldest];
    hold_scalar(oldest, Wait::kQueueFull, to);
    pipe.oldest = pipe.oldest + 1 == pipe.starts.size() ? 0 : pipe.oldest + 1;
    return pipe.free_at = oldest = std::max(now_, pipe.free_at);
  }

  void schedule(const Step& step) {
    PipeState& pipe = state_of(step.pipe);
    switch (step.kind) {
      case StepKind::kWork: {
        const double start = send(step.pipe, pipe);
        pipe.free_at = start + step.cycles;
        const double done_at = pipe.free_at + (step.pipe == Pipe::kCube ? core_.chip_.mmad_latency_cycles : 0);
        pipe.busy_cycles += std::max(done_at - std::max(start, pipe.done_at), 0.0);
        pipe.done_at = std::max(pipe.done_at, done_at);
        if constexpr (kWritesSpans) core_.spans_->work(step.pipe, start, pipe.done_at);
        break;
      }
      case StepKind::kSetFlag:
        flag_of(step) = {std::max(send(step.pipe, pipe), pipe.done_at) + step.cycles, step.pipe};
        break;
      case StepKind::kWaitFlag: {
        const Flag flag = flag_of(step);
        if (step.pipe == Pipe::kScalar) return hold_scalar(flag.seen_at, Wait::kFlag, flag.setter);
        const double start = send(step.pipe, pipe);
        pipe.free_at = std::max(start, flag.seen_at);
        if constexpr (kWritesSpans) core_.spans_->wait(step.pipe, start, pipe.free_at, Wait::kFlag, flag.setter);
        break;
      }
      case StepKind::kBarrier:
        pipe.free_at = std::max(send(step.pipe, pipe), pipe.done_at);
        break;
      case StepKind::kAwait:
        return hold_scalar(std::max({now_, pipe.free_at, pipe.done_at}) + step.cycles, Wait::kFlag, step.pipe);
      case StepKind::kTrail: {
        const Pipe other = step.pipe == Pipe::kCube ? Pipe::kFixpipe : Pipe::kCube;
        const double start = std::max(now_, pipe.free_at);
        pipe.free_at = std::max(start, state_of(other).done_at - step.cycles);
        if constexpr (kWritesSpans) core_.spans_->wait(step.pipe, start, pipe.free_at, Wait::kFlag, other);
        break;
      }
      case StepKind::kDrain:
        return drain();
      case StepKind::kTransfer:
      case StepKind::kPost:
      case StepKind::kCollect:
        break;
    }
  }

  void exchange(const Step& step, Signal& signal) {
    if (step.kind == StepKind::kCollect) {
      hold_scalar(signal.sent_at.value_or(0) + step.cycles, Wait::kSyncAll, Pipe::kAll);
      const double since = std::exchange(core_.last_wait_end_, now_);
      const double work_end = std::ranges::max_element(core_.pipes_, {}, &PipeState::done_at)->done_at;
      if (2 * (work_end - since) > now_ - since) core_.do_waits_outlast_work_ = false;
      return;
    }
    PipeState& pipe = state_of(step.pipe);
    signal.sent_at = std::max(send(step.pipe, pipe), pipe.done_at);
  }

  void drain() {
    const auto end_of = [](const PipeState& pipe) { return std::max(pipe.free_at, pipe.done_at); };
    const auto last = std::ranges::max_element(core_.pipes_, {}, end_of);
    hold_scalar(end_of(*last), Wait::kBarrier, static_cast<Pipe>(last - core_.pipes_.begin()));
  }

  /// A pipe starts on its next transfer while the last one's bytes are still on their way, and they arrive in order.
  void move(const Step& step, const GmTransfer& transfer) {
    PipeState& pipe = state_of(step.pipe);
    const double start = send(step.pipe, pipe);
    const MemorySystem::Service service = memory_.serve(transfer, core_.core_, start, step.cycles);
    const double done_at = std::max(service.free_at + service.latency_cycles, pipe.done_at + step.cycles);
    pipe.busy_cycles += done_at - std::max(start, pipe.done_at);
    pipe.free_at = service.free_at;
    pipe.done_at = done_at;
    if (step.pipe == Pipe::kScalar) now_ = done_at;
    if constexpr (kWritesSpans) {
      core_.spans_->work(step.pipe, start, done_at, static_cast<double>(service.hbm_bytes),
                         static_cast<double>(service.l2_bytes));
    }
  }

  Pipelines& core_;
  MemorySystem& memory_;
  double now_;
};

void Pipelines::start_launch(std::uint32_t core, SpanWriter* spans) {
  core_ = core;
  spans_ = spans;
  now_ = last_wait_end_ = 0;
  do_waits_outlast_work_ = true;
  for (PipeState& pipe : pipes_) {
    pipe.free_at = pipe.done_at = pipe.busy_cycles = 0;
    pipe.starts.assign(chip_.pipe_queue_depth, 0);
  }
  flags_.clear();
}

double Pipelines::run(Backlog& backlog, MemorySystem& memory, double until, std::uint64_t bytes) {
  return spans_ != nullptr ? Turn<true>(*this, memory).run(backlog, until, bytes)
                           : Turn<false>(*this, memory).run(backlog, until, bytes);
}

void Pipelines::spend(double cycles) {
  if (spans_ != nullptr) spans_->begin_step(now_, now_ + cycles);
  now_ += cycles;
  pipes_[static_cast<std::size_t>(Pipe::kScalar)].busy_cycles += cycles;
}

}  // namespace cairn::emu
