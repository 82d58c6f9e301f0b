// The worked examples that solve whole operators, for what the designer cannot trace or does slowly.
#pragma once

#include <optional>

#include "generate/solution.h"
#include "task/task.h"

namespace cairn::generate {

/// The model-written Ascend C for a function of this name and these parameters, if there is any. Like any other draft
/// it counts only once it has been verified.
[[nodiscard]] std::optional<Solution> worked_example_for(const task::Task& task);

}  // namespace cairn::generate
