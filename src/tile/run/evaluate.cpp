#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

/// The argument that all of the pointers come from, or 0.
std::uintptr_t common_anchor(const Call& call) {
  const Tile* first = nullptr;
  for (const Tile* operand : call.operands) {
    if (!operand->type->is_pointer) continue;
    if (first != nullptr && first->anchor != operand->anchor) return 0;
    first = operand;
  }
  return first != nullptr ? first->anchor : 0;
}

}  // namespace

void evaluate(const Call& call, Tile& result) {
  if (result.type->is_pointer) result.anchor = common_anchor(call);
  if (derive_formula(call, result)) return;
  if (call.op == Op::kCast || call.op == Op::kBitcast) return convert(call, result);
  if (is_elementwise(call.op)) return compute_elementwise(call, result);
  if (is_rearrangement(call.op)) return rearrange(call, result);
  call.op == Op::kDot ? multiply_matrices(call, result) : fold(call, result);
}

}  // namespace cairn::tile
