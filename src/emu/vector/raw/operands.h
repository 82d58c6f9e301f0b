// From the arguments of raw intrinsics to those of the vector instructions.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "cairn/ascendc/intrinsics.h"
#include "cairn/ascendc/ub_address.h"
#include "cairn/ascendc/vector_calls.h"

namespace cairn::sdk::raw {

using arguments::Code;
using arguments::Number;
using arguments::Ub;
using arguments::UbList;

/// A set of types: bit N stands for Element N.
using Types = std::uint32_t;

[[nodiscard]] constexpr Types types_of(std::initializer_list<Element> elements) {
  Types types = 0;
  for (const Element element : elements) types |= 1U << static_cast<unsigned>(element);
  return types;
}

inline constexpr Types kFloats = types_of({Element::kHalf, Element::kFloat});
inline constexpr Types kWords = types_of({Element::kInt16, Element::kUInt16, Element::kInt32, Element::kUInt32});
inline constexpr Types kMovable = kFloats | kWords | types_of({Element::kBFloat16});

/// Faults unless the pointer's type is among `types`. Returns false on a cube core, where the call does nothing.
[[nodiscard]] bool takes(const char* name, const Ub& pointer, Types types);

[[nodiscard]] inline vec::Operand operand(const Ub& pointer, std::int64_t block_stride = 1,
                                          std::int64_t repeat_stride = 8) {
  return {ub_at(pointer.address), pointer.element, block_stride, repeat_stride};
}

/// Intrinsics use the mask that they find.
[[nodiscard]] inline vec::Extent over(std::int64_t repeats) {
  return {.form = vec::Extent::Form::kCurrent, .repeats = repeats};
}

}  // namespace cairn::sdk::raw
