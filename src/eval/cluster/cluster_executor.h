// `--executor ray`: cases spread over a cluster, by way of cairn.cluster.driver and a `cairn node` on each worker.
#pragma once

#include "eval/executor.h"

namespace cairn::eval::cluster {

/// As open_executor. Throws NotSupportedError without Ray, and InputError if no cluster or no fitting node answers.
[[nodiscard]] std::unique_ptr<Executor> open_cluster_executor(std::optional<OpenSuite>& tasks,
                                                              const Announce& announce);

}  // namespace cairn::eval::cluster
