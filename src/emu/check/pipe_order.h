// What each pipe of a core knows to be complete, as vector clocks. Flags, queues and barriers are all that orders
// pipes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "emu/instruction.h"

namespace cairn::emu {

/// For each pipe, a number of its instructions, counted from the start of the block.
class Progress {
 public:
  [[nodiscard]] static Progress everything() {
    Progress all;
    all.counts_.fill(UINT32_MAX);
    return all;
  }

  [[nodiscard]] std::uint32_t operator[](Pipe pipe) const { return counts_[static_cast<std::size_t>(pipe)]; }
  std::uint32_t& operator[](Pipe pipe) { return counts_[static_cast<std::size_t>(pipe)]; }

  void join(const Progress& other) {
    for (std::size_t i = 0; i < kPipes; ++i) counts_[i] = std::max(counts_[i], other.counts_[i]);
  }

 private:
  std::array<std::uint32_t, kPipes> counts_{};
};

class PipeOrder {
 public:
  void start_block();

  /// Counts an instruction that touches memory, and returns its number.
  std::uint32_t count(Pipe pipe) { return ++issued_[pipe]; }
  /// The same for a pipe that needs no order within itself: instructions with no sync between them share a number.
  std::uint32_t count_run(Pipe pipe) {
    if ((open_runs_ & pipe_bit(pipe)) == 0) ++issued_[pipe];
    open_runs_ |= pipe_bit(pipe);
    return issued_[pipe];
  }
  [[nodiscard]] const Progress& issued() const { return issued_; }

  /// The instructions that have ended before the next one of `pipe` starts. Its own may still be in flight.
  [[nodiscard]] const Progress& known(Pipe pipe) const { return known_[static_cast<std::size_t>(pipe)]; }

  void set(Pipe pipe, std::uint32_t flag);
  void wait(Pipe pipe, std::uint32_t flag);
  void barrier(Pipe pipe);
  /// The scalar unit waits for all that `pipe` has been given.
  void await(Pipe pipe);

  /// All that has ended once `pipe` has done what it has been given.
  [[nodiscard]] Progress when_done(Pipe pipe);
  /// `pipe` goes on only after this.
  void learn(Pipe pipe, const Progress& progress);

 private:
  struct Flag {
    Progress carried;
    std::uint64_t block = 0;  ///< The rest is void unless this is the current one.
    bool is_raised = false;
    Pipe early_waiter = Pipe::kAll;
  };

  Flag& flag_at(std::uint32_t flag);

  std::uint64_t block_ = 0;
  Progress issued_;
  std::uint8_t open_runs_ = 0;
  std::array<Progress, kPipes> known_;
  std::vector<Flag> flags_;
};

}  // namespace cairn::emu
