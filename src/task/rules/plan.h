// What each case of a round is to cover, before any rule is read.
#pragma once

#include <string_view>
#include <vector>

#include "task/rules/draws.h"

namespace cairn::task::rules {

inline constexpr int kRoundCases = 20;

struct Slot {
  double scale = 0;  ///< Where its size lies between the task's least and most elements, from 0 to 1 in logarithms.
  ValueKind kind = ValueKind::kOrdinary;
  bool aligned = false;
};

/// kRoundCases slots in a random order.
[[nodiscard]] std::vector<Slot> plan_round(const Chance& chance);

/// "small", "medium" or "large".
[[nodiscard]] std::string_view size_class(double scale);

}  // namespace cairn::task::rules
