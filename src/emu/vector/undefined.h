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

  /// Calls `move(shadow)`, which must give the shadow of all that the instruction writes.
  template <class Move>
  void move_shadow(const Move& move) const {
    move(shadow_of_operands());
    settle_shadow();
  }

 private:
  [[nodiscard]] std::byte* shadow_of_operands() const;
  void settle_shadow() const;

  Core& core_;
  Definedness& definedness_;
  std::optional<Origin> origin_;
};

/// For an instruction that only moves bytes: calls `move(memory)` for UB, and if need be for its shadow.
template <class Move>
void move_with_shadow(Core& core, std::byte* ub, const Move& move) {
  if (const UndefinedFlow flow(core); flow) flow.move_shadow(move);
  move(ub);
}

/// Adds the kernel's scratch to what the instruction writes, and leaves it undefined.
void overwrite_scratch(Core& core, const LocalRef& scratch, std::size_t bytes);

}  // namespace cairn::emu::vec
