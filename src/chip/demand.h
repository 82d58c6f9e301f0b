// What flows backward through a graph: how much of each result the outputs depend on.
#pragma once

#include <vector>

#include "chip/flow.h"

namespace cairn::limits {

struct Demand {
  std::vector<double> node_shares;  ///< Of each node's results; 0 for dead code.
  double input_bytes = 0;           ///< Each byte counts once.
};

/// `flow` must be for the same estimate. A scattered read takes at least `least_read_bytes`.
[[nodiscard]] Demand find_demand(const Graph& graph, const Flow& flow, Estimate estimate, double least_read_bytes);

}  // namespace cairn::limits
