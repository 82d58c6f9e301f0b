// An instruction once it is priced: all that scheduling it needs.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "emu/instruction.h"

namespace cairn::emu {

enum class StepKind : std::uint8_t {
  kWork,      ///< Holds `pipe` for `cycles`.
  kSetFlag,   ///< Raises `flag` once `pipe` has done all that came before.
  kWaitFlag,  ///< Holds `pipe` until `flag` is raised.
  kBarrier,   ///< Holds `pipe` until it has done all that came before.
  kAwait,     ///< Holds the scalar unit until `pipe` has.
  kDrain,     ///< Holds the scalar unit until every pipe has.
  kTransfer,  ///< Holds `pipe` for `cycles` or, if memory is busy, longer. On the scalar unit, a line's fetch.
};

struct Step {
  float scalar_cycles;  ///< The scalar unit's work since the step before.
  float cycles;
  std::uint32_t flag;
  StepKind kind;
  Pipe pipe;
};

/// Rows of bytes in one allocation of GM.
struct GmRows {
  const Allocation* allocation;
  std::uint64_t offset;
  std::uint64_t row_bytes;
  std::uint64_t stride_bytes;
  std::uint32_t count;
};

/// What a step of kTransfer moves.
struct GmTransfer {
  GmRows rows;
  float inflation;  ///< What misalignment multiplies its load on memory by.
  bool is_write;
  bool bypasses_l2;
};

struct Steps {
  std::vector<Step> steps;
  std::vector<GmTransfer> transfers;  ///< One for each step of kTransfer, in order.
};

/// A core's steps that wait to be scheduled.
struct Backlog : Steps {
  std::size_t next_step = 0;
  std::size_t next_transfer = 0;

  [[nodiscard]] std::size_t size() const { return steps.size() - next_step; }

  /// Drops what is scheduled, and empties `later` onto the end.
  void take(Steps& later) {
    refill(steps, std::exchange(next_step, 0), later.steps);
    refill(transfers, std::exchange(next_transfer, 0), later.transfers);
  }

 private:
  template <class T>
  static void refill(std::vector<T>& items, std::size_t scheduled, std::vector<T>& later) {
    items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(scheduled));
    items.insert(items.end(), later.begin(), later.end());
    later.clear();
  }
};

}  // namespace cairn::emu
