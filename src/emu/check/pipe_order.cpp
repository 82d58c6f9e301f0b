#include "emu/check/pipe_order.h"

#include <utility>

namespace cairn::emu {

void PipeOrder::start_block() {
  ++block_;
  issued_ = {};
  known_ = {};
  open_runs_ = 0;
}

PipeOrder::Flag& PipeOrder::flag_at(std::uint32_t flag) {
  if (flag >= flags_.size()) flags_.resize(flag + 1);
  if (flags_[flag].block != block_) flags_[flag] = {.block = block_};
  return flags_[flag];
}

Progress PipeOrder::when_done(Pipe pipe) {
  open_runs_ &= ~pipe_bit(pipe);
  Progress progress = known(pipe);
  progress[pipe] = issued_[pipe];
  return progress;
}

void PipeOrder::learn(Pipe pipe, const Progress& progress) {
  if (pipe != Pipe::kScalar) return known_[static_cast<std::size_t>(pipe)].join(progress);
  // The scalar unit issues every later instruction.
  for (Progress& each : known_) each.join(progress);
}

void PipeOrder::set(Pipe pipe, std::uint32_t flag) {
  Flag& state = flag_at(flag);
  state.carried = when_done(pipe);
  state.is_raised = state.early_waiter == Pipe::kAll;
  if (!state.is_raised) learn(std::exchange(state.early_waiter, Pipe::kAll), state.carried);
}

void PipeOrder::wait(Pipe pipe, std::uint32_t flag) {
  Flag& state = flag_at(flag);
  learn(pipe, state.carried);
  if (!std::exchange(state.is_raised, false)) state.early_waiter = pipe;
}

void PipeOrder::barrier(Pipe pipe) {
  if (pipe != Pipe::kAll) return learn(pipe, when_done(pipe));
  known_.fill(issued_);
  open_runs_ = 0;
}

void PipeOrder::await(Pipe pipe) { learn(Pipe::kScalar, when_done(pipe)); }

}  // namespace cairn::emu
