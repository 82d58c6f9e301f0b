#include "emu/placement.h"

#include <algorithm>

namespace cairn::emu {

Placement::Placement(const Chip& chip, CairnCoreType type, std::int64_t blocks, std::uint64_t most_groups)
    : blocks_(static_cast<std::uint32_t>(blocks)),
      vectors_(type == CairnCoreType::kCube            ? 0
               : type == CairnCoreType::kMixedOneToTwo ? 2
                                                       : 1),
      cubes_(type == CairnCoreType::kVector ? 0 : 1) {
  std::uint64_t groups = most_groups != 0 ? std::min<std::uint64_t>(blocks_, most_groups) : blocks_;
  if (vectors_ != 0) groups = std::min(groups, chip.vector_cores / vectors_);
  if (cubes_ != 0) groups = std::min(groups, chip.cube_cores);
  groups_ = static_cast<std::uint32_t>(groups);
}

std::string Placement::name_of(std::uint32_t task) const {
  return (is_cube_task(task) ? "cube core " : "core ") + std::to_string(index_of(task));
}

}  // namespace cairn::emu
