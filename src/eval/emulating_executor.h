// The `emu` target on this machine.
#pragma once

#include "eval/executor.h"

namespace cairn::eval {

/// Its workers' servers import PyTorch once, however often it loads. `tasks` must outlast it.
[[nodiscard]] std::unique_ptr<Executor> open_emulating_executor(OpenSuite& tasks);

}  // namespace cairn::eval
