// The timing model's schedule, for whoever wants more of it than the totals.
#pragma once

#include <cstdint>

#include "emu/instruction.h"

namespace cairn::emu {

/// Why a pipe stood still although it had an instruction.
enum class Wait : std::uint8_t {
  kNone,       ///< It worked.
  kFlag,       ///< For `other`, through a flag or a queue, or the compiler's automatic sync.
  kBarrier,    ///< For `other` to finish all that came before.
  kQueueFull,  ///< The scalar unit, for room in the instruction queue of `other`.
  kSyncAll,    ///< For the other cores.
};

/// The name of the scalar unit's span before a block's first line. Its site is empty.
inline constexpr const char* kBlockSetupName = "block set-up";

/// A stretch of one pipe's time, in cycles from the start of the launch. A pipe's spans come in order and never
/// overlap.
struct Span {
  std::int64_t core = 0;
  Pipe pipe = Pipe::kScalar;
  const char* name = "";  ///< The API call's, or "" for plain C++.
  Site site = Site();
  double start_cycle = 0;
  double end_cycle = 0;
  Wait wait = Wait::kNone;
  Pipe other = Pipe::kScalar;
  double conflict_cycles = 0;  ///< Of vector work: the part lost to bank conflicts.
  double hbm_bytes = 0;        ///< Of a copy: what passed HBM, and what L2 alone served.
  double l2_bytes = 0;
};

class Timeline {
 public:
  virtual ~Timeline() = default;
  /// Called between epochs, on one thread.
  virtual void add(const Span& span) = 0;
};

}  // namespace cairn::emu
