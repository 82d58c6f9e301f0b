// `cairn generate`: the orchestrator. It holds all state, and takes tasks through the phases of docs/agent.md.
#pragma once

#include "eval/evaluate.h"
#include "generate/result.h"

namespace cairn::generate {

/// Writes submission/, the reports and the log in Settings::out. What goes wrong with one task is in the result.
/// Bad settings, and a folder with the user's files in the way, throw an Error.
[[nodiscard]] Result generate(Settings settings, const eval::Observer& observer);

}  // namespace cairn::generate
