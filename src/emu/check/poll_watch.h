// Notices a core that may be waiting for another by reading GM again and again.
//
// A poll is a read of integers that gets past the scalar cache: a volatile one, one just after its line was flushed,
// or a small copy that the scalar unit then looks at. A spin is the same poll repeated with no other access to GM.
#pragma once

#include <cstdint>
#include <utility>

#include "emu/check/conflicts.h"

namespace cairn::emu {

class PollWatch {
 public:
  void start_launch() { polls_ = {}; }
  void start_block() { state_ = {}; }

  /// Each access to GM comes here, before any call of `poll` for it.
  void access(CallId call, std::uintptr_t address) {
    if (call != state_.call || address != state_.address) state_.repeats = 0;
    state_.call = call;
    state_.address = address;
    state_.loaded = {};
  }

  /// The last access was a copy to these bytes of UB.
  void load(ByteRange bytes) {
    if (bytes.end - bytes.begin <= kMaxPolledBytes) state_.loaded = bytes;
  }
  void read_integer_in_ub(std::uint64_t address) {
    if (address >= state_.loaded.begin && address < state_.loaded.end) poll();
  }

  /// The last access was a poll.
  void poll() {
    state_.loaded = {};
    if (state_.repeats <= 1) (state_.repeats == 0 ? polls_.possible : polls_.seen_spinning).insert(state_.call);
    ++state_.repeats;
    state_.wants_turn = ++state_.polls <= kPollsInTurn || state_.repeats % kSpinsPerEpoch == 2;
  }

  /// The last access was an atomic one whose result the kernel uses, as a lock does.
  void read_atomically() { polls_.has_atomic_reads = true; }

  void wish_for_turn() { state_.wants_turn = true; }
  /// True once after a poll that should go on while no other core runs, so that what it sees is not up to the threads.
  [[nodiscard]] bool take_wish_for_turn() { return std::exchange(state_.wants_turn, false); }
  [[nodiscard]] bool wants_turn() const { return state_.wants_turn; }

  /// Whether it has spun so long since any core last wrote to GM that only such a write could free it.
  [[nodiscard]] bool is_stuck() const { return state_.repeats >= kHopelessSpins; }
  void see_write() { state_.repeats %= kSpinsPerEpoch; }
  [[nodiscard]] CallId last_call() const { return state_.call; }

  [[nodiscard]] const Polls& polls() const { return polls_; }

 private:
  static constexpr std::uint64_t kMaxPolledBytes = 4096;
  static constexpr std::uint64_t kPollsInTurn = 16;
  static constexpr std::uint64_t kSpinsPerEpoch = 16;
  static constexpr std::uint64_t kHopelessSpins = 32768;

  struct State {
    CallId call = 0;
    std::uintptr_t address = 0;
    ByteRange loaded;
    std::uint64_t repeats = 0;
    std::uint64_t polls = 0;
    bool wants_turn = false;
  };

  State state_;
  Polls polls_;
};

}  // namespace cairn::emu
