// A new submission with one operator, for a user to start from.
#pragma once

#include "base/files.h"
#include "task/task.h"

namespace cairn::eval {

struct Starter {
  fs::path kernel_file;  ///< The one to edit.
  fs::path plugin_file;
  bool has_maths = false;  ///< False if there was no example, so the kernel only passes its first tensor through.
};

/// Fills `folder`, which must be absent or empty. A task gets the example that has its name and parameters, or else a
/// project made from its schema. Throws InputError or NotSupportedError before it writes anything.
[[nodiscard]] Starter write_starter(const task::Task& task, const fs::path& folder);

}  // namespace cairn::eval
