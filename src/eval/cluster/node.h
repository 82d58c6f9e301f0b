// `cairn node`: a cluster's worker. It does on its own machine what a run elsewhere asks of its executor.
#pragma once

namespace cairn::eval::cluster {

/// Answers its parent until that hangs up. Cases at once may take `memory_share` of the machine's memory.
void serve_as_node(double memory_share);

}  // namespace cairn::eval::cluster
