// Finds the accesses to a core's own memories that nothing orders, and the waits that the compiler's automatic sync
// adds.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "emu/check/pipe_order.h"
#include "emu/check/trail.h"

namespace cairn::emu {

/// An access of the current instruction, and an earlier one that may still be in flight.
struct LocalRace {
  const Access* access = nullptr;
  Trail::Entry earlier;
  Pipe earlier_pipe = Pipe::kScalar;
  bool earlier_writes = false;
  bool reloads = false;     ///< The instruction loads what its destination holds already.
  bool spans_wait = false;  ///< The scalar unit has waited for another core between the two.
};

class LocalRaces {
 public:
  explicit LocalRaces(std::uint64_t local_bytes) : local_bytes_(local_bytes) {}

  void start_block(CoreKind kind, bool auto_sync);

  /// The scalar unit has waited for another core, after issuing so much.
  void note_wait(const Progress& issued) { before_wait_ = issued; }

  /// The pipes that the scalar unit must wait for before it makes this access, a bit for each.
  [[nodiscard]] std::uint8_t pipes_in_the_way(const Access& access, const PipeOrder& order);

  /// Records the instruction, whose number on its pipe is `number`, and returns its first race or null.
  [[nodiscard]] const LocalRace* add(const Instruction& instruction, std::uint32_t number, const PipeOrder& order);

 private:
  struct Trails {
    Trail reads;
    Trail writes;
  };

  Trails& trails_of(Pipe pipe) { return trails_[static_cast<std::size_t>(pipe)]; }
  const Trail::Entry* find_unordered(Trail& trail, const Access& access, Pipe observer, std::uint32_t known) const {
    return trail.latest() > known ? trail.find_unordered(access, observer, known, local_bytes_) : nullptr;
  }
  bool find_race(const Access& access, Pipe pipe, const Progress& known);
  bool find_open_race(const Access& access, Pipe pipe, const Progress& known);
  [[nodiscard]] bool is_reload(const Access& access, std::uint64_t source);

  std::uint64_t local_bytes_;
  std::span<const Pipe> pipes_;  ///< Those that reach its memories.
  bool auto_sync_ = true;
  std::uint64_t time_ = 0;
  Pipe last_pipe_ = Pipe::kAll;
  std::uint64_t last_pipe_since_ = 0;  ///< No other pipe has touched them from this time on.
  Progress before_wait_;
  LocalRace race_;
  std::array<Trails, kPipes> trails_;
};

}  // namespace cairn::emu
