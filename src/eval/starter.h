// A new submission with one operator, for a user to start from.
#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "task/task.h"

namespace cairn::eval {

struct Starter {
  fs::path kernel_file;  ///< The one to edit.
  fs::path plugin_file;
  bool has_maths = false;  ///< False if there was no example, so the kernel only passes its first tensor through.
};

/// Fills `folder`, which must be absent or empty. A task gets the example that has its name and parameters, or else a
/// project made from its schema. A Model task gets a ModelNew with the Model's constructor.
/// Throws InputError or NotSupportedError before it writes anything.
[[nodiscard]] Starter write_starter(const task::Task& task, const fs::path& folder);

/// True if it can name an operator's function, in C++, Python and paths.
[[nodiscard]] bool is_function_name(const std::string& name);

using Files = std::map<fs::path, std::string>;

/// Throws InputError unless `folder` is absent or empty.
void write_into(const fs::path& folder, const Files& files);

}  // namespace cairn::eval
