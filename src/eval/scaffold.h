// `cairn tasks new`: a task that works as it is, for a user to change.
#pragma once

#include <string>

#include "base/files.h"

namespace cairn::eval {

/// `out` is a Python file, a folder for one, or empty for the current folder. Gives the file.
/// Both throw InputError before they write anything, and neither replaces a file.
fs::path scaffold_model_task(const std::string& name, const fs::path& out);

/// A task in the CANN Bench format, with rules and the cases drawn from them. Gives its folder: `out`, unless empty.
fs::path scaffold_folder_task(const std::string& name, const fs::path& out);

}  // namespace cairn::eval
