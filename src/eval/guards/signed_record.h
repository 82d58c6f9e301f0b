// W6: the launches and outputs that a worker reports are those that the emulator signed for.
#pragma once

#include <vector>

#include "emu/host/call_record.h"
#include "eval/arguments.h"
#include "eval/fork_server.h"

namespace cairn::eval::guards {

/// The record in the reply of a worker that finished its call. It has an entry for each output that has bytes, in
/// order. Throws Failure if anything differs from it.
[[nodiscard]] emu::CallRecord verify_record(const WorkerResult& worker, const std::vector<ResultTensor>& outputs);

}  // namespace cairn::eval::guards
