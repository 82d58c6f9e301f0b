// A real target on this machine.
#pragma once

#include "eval/executor.h"

namespace cairn::eval::silicon {

/// As open_executor. The devices are reserved for as long as it lives.
[[nodiscard]] std::unique_ptr<Executor> open_measuring_executor(std::optional<OpenSuite>& tasks,
                                                                const Announce& announce);

}  // namespace cairn::eval::silicon
