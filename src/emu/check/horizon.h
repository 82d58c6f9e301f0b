// What a core knows to be complete on each core of the launch, as a vector clock. Only letters move it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "emu/check/pipe_order.h"

namespace cairn::emu {

class Horizon {
 public:
  struct Reach {
    std::uint32_t task = 0;     ///< The rest is of this task alone.
    std::uint32_t phase = 0;    ///< Its scalar accesses of earlier phases are complete.
    std::uint32_t flushes = 0;  ///< Of its whole data cache.
    Progress pipes;
  };

  explicit Horizon(std::size_t cores) : reaches_(cores) {}

  /// Null if nothing is known of that task.
  [[nodiscard]] const Reach* find(std::uint32_t core, std::uint32_t task) const {
    return reaches_[core].task == task && reaches_[core].phase > 0 ? &reaches_[core] : nullptr;
  }

  void extend(std::uint32_t core, const Reach& further) {
    Reach& reach = reaches_[core];
    if (further.task < reach.task) return;
    if (further.task > reach.task) reach = {.task = further.task};
    reach.phase = std::max(reach.phase, further.phase);
    reach.flushes = std::max(reach.flushes, further.flushes);
    reach.pipes.join(further.pipes);
  }

  void join(const Horizon& other) {
    for (std::uint32_t core = 0; core < reaches_.size(); ++core) {
      if (other.reaches_[core].phase > 0) extend(core, other.reaches_[core]);
    }
  }

 private:
  std::vector<Reach> reaches_;
};

/// Null until the block has collected a letter.
using SharedHorizon = std::shared_ptr<const Horizon>;

}  // namespace cairn::emu
