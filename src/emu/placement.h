// Which cores a launch runs on, and which of them runs what.
#pragma once

#include <cstdint>
#include <string>

#include "cairn/device.h"
#include "chip/chip.h"
#include "emu/instruction.h"

namespace cairn::emu {

/// Cores by their number in the launch: the vector cores come first, then the cube cores.
struct CoreRange {
  std::uint32_t first = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool holds(std::uint32_t core) const { return core - first < count; }
  auto operator<=>(const CoreRange&) const = default;
};

/// A block runs on a group of cores: one vector core, one cube core, or a cube core with one or two vector cores.
/// Block b runs on group b mod the number of groups. A task is one core's part of a block.
class Placement {
 public:
  Placement() = default;
  /// `most_groups` is 0 for as many as the chip has.
  Placement(const Chip& chip, CairnCoreType type, std::int64_t blocks, std::uint64_t most_groups = 0);

  [[nodiscard]] std::uint32_t blocks() const { return blocks_; }
  [[nodiscard]] std::uint32_t groups() const { return groups_; }
  [[nodiscard]] std::uint32_t per_group(CoreKind kind) const { return kind == CoreKind::kVector ? vectors_ : cubes_; }
  [[nodiscard]] bool is_mixed() const { return vectors_ != 0 && cubes_ != 0; }

  [[nodiscard]] CoreRange all() const { return {0, groups_ * (vectors_ + cubes_)}; }
  [[nodiscard]] CoreRange all(CoreKind kind) const {
    return {kind == CoreKind::kVector ? 0 : groups_ * vectors_, groups_ * per_group(kind)};
  }
  [[nodiscard]] CoreKind kind_of(std::uint32_t core) const {
    return core < groups_ * vectors_ ? CoreKind::kVector : CoreKind::kCube;
  }
  [[nodiscard]] std::uint32_t group_of(std::uint32_t core) const {
    return (core - all(kind_of(core)).first) / per_group(kind_of(core));
  }
  /// The cores of a kind in the same group as `core`.
  [[nodiscard]] CoreRange partners(std::uint32_t core, CoreKind kind) const {
    return {all(kind).first + group_of(core) * per_group(kind), per_group(kind)};
  }
  /// As GetSubBlockIdx gives it.
  [[nodiscard]] std::uint32_t sub_block_of(std::uint32_t core) const {
    return core - partners(core, kind_of(core)).first;
  }

  /// A vector core's task has the number that GetBlockIdx gives. The cube cores' tasks follow.
  [[nodiscard]] std::uint32_t tasks() const { return blocks_ * (vectors_ + cubes_); }
  [[nodiscard]] std::uint32_t task_of(std::uint32_t core, std::uint32_t block) const {
    return kind_of(core) == CoreKind::kVector ? block * vectors_ + sub_block_of(core) : blocks_ * vectors_ + block;
  }
  [[nodiscard]] bool is_cube_task(std::uint32_t task) const { return task >= blocks_ * vectors_; }
  /// What GetBlockIdx gives in a task.
  [[nodiscard]] std::uint32_t index_of(std::uint32_t task) const {
    return is_cube_task(task) ? task - blocks_ * vectors_ : task;
  }
  [[nodiscard]] std::uint32_t core_of(std::uint32_t task) const {
    const CoreRange cores = all(is_cube_task(task) ? CoreKind::kCube : CoreKind::kVector);
    return cores.first + index_of(task) % cores.count;
  }
  /// "core 3" or "cube core 1".
  [[nodiscard]] std::string name_of(std::uint32_t task) const;

 private:
  std::uint32_t blocks_ = 0;
  std::uint32_t vectors_ = 1;
  std::uint32_t cubes_ = 0;
  std::uint32_t groups_ = 0;
};

}  // namespace cairn::emu
