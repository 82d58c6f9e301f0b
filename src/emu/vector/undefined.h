// How undefined bits pass through vector instructions.
#pragma once

#include <optional>

#include "cairn/ascendc/vector_calls.h"
#include "emu/check/definedness.h"
#include "emu/core.h"
#include "emu/vector/execute.h"

namespace cairn::emu::vec {

/// Runs an element-wise instruction on the shadow of UB.
/// Comes after the plan's operands are checked, and before it is executed on `ub`.
void follow_undefined(Core& core, const Call& call, const Plan& plan, const std::byte* ub);

/// For any other instruction, whose own code knows which bytes each result comes from.
/// Make it after the sources are checked. If it is false, they are all defined.
class UndefinedFlow {
 public:
  explicit UndefinedFlow(Core& core);
  explicit operator bool() const { return origin_.has_value(); }

  /// Addresses are in UB, and ranges inside the instruction's operands.
  [[nodiscard]] bool is_undefined(std::size_t address, std::size_t bytes) const;
  /// The lanes of a repeat, among those of `mask`, that are undefined.
  [[nodiscard]] LaneSet undefined_lanes(const Layout& layout, std::size_t repeat, LaneSet mask) const;
  [[nodiscard]] const std::byte* shadow_bits(std::size_t end) const { return definedness_.shadow().bits(end); }
  void spoil(std::size_t address, std::size_t bytes) const;

 private:
  Definedness& definedness_;
  std::optional<Origin> origin_;
};

}  // namespace cairn::emu::vec
