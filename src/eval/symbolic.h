// A task's reference as a graph that holds for any rank, shape, dtype and attribute. docs/designer.md has the format.
#pragma once

#include <string>

#include "eval/open_suite.h"

namespace cairn::eval {

/// The trace as JSON, for sketch::design. That of a Model also has "model_new", the text of its ai_op.py.
/// Throws NotSupportedError, naming what cannot be traced, or InputError if the task's own code cannot be loaded.
[[nodiscard]] std::string trace_symbolically(OpenSuite& suite, const task::Task& task, std::string_view language);

}  // namespace cairn::eval
