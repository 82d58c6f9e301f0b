// The smaller cases of `--size small`.
#pragma once

#include <vector>

#include "task/task.h"

namespace cairn::task {

/// The forms of a case to try in turn, from the boldest reduction to the most cautious. The last is
/// always `full` itself. Shapes alone do not show every constraint of an operator, so move on to the next if the
/// reference refuses one. A reduced form differs only in its shapes and the ranges of inputs that index them, and it
/// has no anchors.
[[nodiscard]] std::vector<Case> reduced_forms(const Case& full);

}  // namespace cairn::task
