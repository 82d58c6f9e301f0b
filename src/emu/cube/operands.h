// The operands of the cube core's instructions: where they may lie, and how undefined data passes between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "emu/check/calls.h"
#include "emu/core.h"

namespace cairn::emu::cube {

struct Operand {
  std::byte* data = nullptr;
  std::uint64_t flat_address = 0;
};

/// Faults, as "wrong-memory", unless the tensor is in one of `memories`.
void require_memory(Core& core, const LocalRef& tensor, const char* role, std::initializer_list<Memory> memories);

/// As Core's own, with the alignment of the tensor's memory. These instructions move whole fractals, so working kernels
/// pass the sizes that they declare: it is an error only to leave the memory, or to write into another buffer.
Operand read(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint);
Operand write(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint);
/// For a part that starts inside a row.
Operand read_unaligned(Core& core, const LocalRef& tensor, const char* role, const Footprint& footprint);

[[nodiscard]] inline LocalRef moved(LocalRef tensor, std::int64_t bytes) {
  tensor.address += bytes;
  return tensor;
}

/// The shadows of an instruction that reads undefined bytes. A shadow has a 1 for each undefined bit.
class Shadows {
 public:
  /// Empty in the usual case, in which all that the instruction writes is defined. Call it once the operands are known.
  [[nodiscard]] static std::optional<Shadows> of(Core& core);
  /// For undefined bytes that come from outside the core.
  Shadows(Core& core, Origin origin);

  [[nodiscard]] std::byte* at(const Operand& operand) const { return bits_ + operand.flat_address; }
  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// The shadows of all local operands that the instruction writes have been filled in.
  void finish() const;

 private:
  Core* core_;
  std::byte* bits_;
  Origin origin_;
};

/// Calls `move(to, from)` on the data, and on the shadows if they matter.
template <class Move>
void move_with_shadows(Core& core, const Operand& to, const Operand& from, const Move& move) {
  move(to.data, from.data);
  if (const std::optional<Shadows> shadows = Shadows::of(core)) {
    move(shadows->at(to), shadows->at(from));
    shadows->finish();
  }
}

}  // namespace cairn::emu::cube
