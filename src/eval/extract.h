// `cairn tasks extract`: a self-contained Model task from a user's code.
#pragma once

#include <string>
#include <vector>

#include "eval/settings.h"

namespace cairn::eval {

struct ExtractRequest {
  fs::path source;
  std::string name;                 ///< Of a class or a function in it. Empty: the evident one.
  std::vector<std::string> inputs;  ///< As --input gives them. Empty: as a call in the source shows them.
  std::vector<std::string> init;
  fs::path out;  ///< A Python file or a folder. Empty: a name made from the source's, in the current folder.
  bool overwrite = false;
  Settings settings;  ///< For running the task.
};

struct Extracted {
  std::vector<fs::path> files;  ///< The task's own comes first.
  std::vector<std::string> notes;
  std::size_t cases = 0;  ///< All of them ran.
};

/// Writes nothing unless the task runs. Throws InputError or NotSupportedError.
[[nodiscard]] Extracted extract_task(const ExtractRequest& request);

}  // namespace cairn::eval
