// The hardware limit and the physical floor of a device that has no chip file.
#pragma once

#include "chip/graph.h"
#include "eval/silicon/measurement.h"
#include "task/task.h"

namespace cairn::eval::silicon {

/// The limit takes the measured rates, and the floor rates that no kernel reaches. In both, outputs stay in L2 as far
/// as it holds them. There is no baseline yet. Throws InputError if the graph is malformed.
[[nodiscard]] task::Anchors anchors_from_rates(const limits::Graph& graph, const DeviceFacts& device);

/// Takes PyTorch's measured time as the baseline, under the official cap. With no time, the baseline stays as it is,
/// or else is the cap.
void set_baseline(task::Anchors& anchors, const std::optional<Timing>& timing, const std::string& device_name);

}  // namespace cairn::eval::silicon
