// What one IR instruction asks of the scalar unit, in the classes of CairnScalarWork.
#pragma once

#include <cstdint>

#include "toolchain/ir_reader.h"

namespace cairn::toolchain {

struct ScalarCost {
  std::uint64_t simple = 0;
  std::uint64_t floating = 0;
  std::uint64_t slow = 0;
  std::uint64_t branches = 0;
  std::uint64_t library = 0;

  ScalarCost& operator+=(const ScalarCost& more);
  [[nodiscard]] std::uint64_t total() const { return simple + floating + slow + branches + library; }
};

/// Loads, stores, changes of an integer's width and calls of the emulator are nothing here.
/// An instruction on a vector counts once for each lane. An unknown opcode is an InternalError.
[[nodiscard]] ScalarCost scalar_cost(const ir::Instruction& instruction, const ir::Module& module);

}  // namespace cairn::toolchain
