// Model tasks whose expected values were recorded, and are not computed.
#pragma once

#include "base/files.h"

namespace cairn::task {

/// True if it is a Python file that declares `STORED_OUTPUTS = True` at its top level. Such a task has no other inputs
/// and no other size. None of its code runs. Throws InputError if the file cannot be read.
[[nodiscard]] bool has_stored_outputs(const fs::path& task);

}  // namespace cairn::task
