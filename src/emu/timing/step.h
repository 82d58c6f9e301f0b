// An instruction once it is priced: all that scheduling it needs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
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
  kTrail,     ///< Holds the cube unit or Fixpipe until `cycles` before the other has done all, as a unit flag does.
  kTransfer,  ///< Holds `pipe` for `cycles` or, if memory is busy, longer. On the scalar unit, a line's fetch.
  kPost,      ///< Sends a signal once `pipe` has done all that came before.
  kCollect,   ///< Holds the scalar unit until `cycles` after a signal.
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
  bool is_of_cube_core = false;
  bool converts_layout = false;
};

/// When a letter leaves its core, or the last of several does.
struct Signal {
  std::optional<double> sent_at;  ///< Empty until that is scheduled.
  std::vector<std::shared_ptr<Signal>> parts;

  [[nodiscard]] bool is_sent() {
    if (sent_at || parts.empty()) return sent_at.has_value();
    double last = 0;
    for (const auto& part : parts) {
      if (!part->sent_at) return false;
      last = std::max(last, part->sent_at.value_or(0));
    }
    sent_at = last;
    return true;
  }
};

struct Steps {
  std::vector<Step> steps;
  std::vector<GmTransfer> transfers;             ///< One for each step of kTransfer, in order.
  std::vector<std::shared_ptr<Signal>> signals;  ///< The same for kPost and kCollect.
};

/// A core's steps that wait to be scheduled.
struct Backlog : Steps {
  std::size_t next_step = 0;
  std::size_t next_transfer = 0;
  std::size_t next_signal = 0;

  [[nodiscard]] std::size_t size() const { return steps.size() - next_step; }
  /// Whether the next step waits for one of another core that is not scheduled yet.
  [[nodiscard]] bool is_held() {
    return size() > 0 && steps[next_step].kind == StepKind::kCollect && !signals[next_signal]->is_sent();
  }

  /// Drops what is scheduled, and empties `later` onto the end.
  void take(Steps& later) {
    refill(steps, std::exchange(next_step, 0), later.steps);
    refill(transfers, std::exchange(next_transfer, 0), later.transfers);
    refill(signals, std::exchange(next_signal, 0), later.signals);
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
