// The untyped operands of high-level calls.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

/// Elements in a row.
struct Span {
  LocalRef ref;
  Element element = Element::kOther;
  int64_t count = 0;

  Span first(int64_t length) const { return {ref, element, length}; }
  Span part(int64_t offset, int64_t length) const {
    Span moved = first(length);
    moved.ref.address += offset * element_bits(element) / 8;
    return moved;
  }
  /// The same bytes as another type.
  Span as(Element other) const { return {ref, other, count * element_bits(element) / element_bits(other)}; }
  int64_t bytes() const { return (count * element_bits(element) + 7) / 8; }
};

/// The memory that a high-level call may overwrite.
struct Scratch {
  LocalRef ref;
  int64_t bytes = 0;
  bool is_stack =
      false;  ///< The kernel passed none, so this is what its TPipe has left. Without one, it has no memory.
};

}  // namespace cairn::sdk
