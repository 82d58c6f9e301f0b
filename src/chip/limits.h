// The hardware limit of a traced reference on a chip. docs/limits.md states the method.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "chip/chip.h"
#include "chip/graph.h"

namespace cairn::limits {

enum class Unit : std::uint8_t { kCube, kVector, kMte1, kMte2, kMte3, kFixpipe };
inline constexpr std::array<std::string_view, 6> kUnitNames = {"cube", "vector", "mte1", "mte2", "mte3", "fixpipe"};

/// The official limit is never lower.
inline constexpr double kLeastLimitUs = 1;

/// All times are modelled.
struct Limits {
  std::array<double, kUnitNames.size()> unit_us{};  ///< Each unit's work over its peak, in the order of Unit.
  Unit bottleneck = Unit::kMte2;
  double limit_us = 0;       ///< In the official style: the bottleneck's time, and at least kLeastLimitUs.
  double floor_us = 0;       ///< No kernel is faster, if L2 holds none of the inputs at its start.
  double warm_floor_us = 0;  ///< No kernel is faster, whatever L2 holds.
  double unfused_us = 0;     ///< One kernel for each operator, with no cap.
  std::set<std::string> unknown_operators;

  [[nodiscard]] std::string_view bottleneck_name() const { return kUnitNames.at(static_cast<std::size_t>(bottleneck)); }
};

/// Throws InputError if an operator's arguments do not fit its name.
[[nodiscard]] Limits find_limits(const Graph& graph, const Chip& chip);

}  // namespace cairn::limits
