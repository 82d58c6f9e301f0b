#include "eval/executor.h"

#include "eval/cluster/cluster_executor.h"
#include "eval/emulating_executor.h"
#include "eval/silicon/measuring_executor.h"

namespace cairn::eval {

std::unique_ptr<Executor> open_executor(std::optional<OpenSuite>& tasks, const Announce& announce) {
  if (tasks->settings().cluster.is_set()) return cluster::open_cluster_executor(tasks, announce);
  if (tasks->settings().target == "emu") return open_emulating_executor(*tasks);
  return silicon::open_measuring_executor(tasks, announce);
}

}  // namespace cairn::eval
