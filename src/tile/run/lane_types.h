// From a type of the IR to the C++ type of its lanes.
#pragma once

#include <cstdint>

#include "tile/type.h"

namespace cairn::tile {

/// Calls `visit` with a zero of that type.
template <class Visit>
void with_lane_type(const Type& type, const Visit& visit) {
  if (type.is_pointer || type.element == DType::kUInt64) return visit(std::uint64_t{});
  if (type.is_float()) return visit(float{});
  if (type.element == DType::kInt64) return visit(std::int64_t{});
  if (type.element == DType::kUInt32) return visit(std::uint32_t{});
  visit(std::int32_t{});
}

}  // namespace cairn::tile
