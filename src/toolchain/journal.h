// The compile and link commands of a build, recorded so that an edit can replay just those it affects.
#pragma once

#include <string>
#include <vector>

#include "sandbox/process.h"

namespace cairn::toolchain {

/// Names the folder that the driver records into. Unset, nothing is recorded.
inline constexpr const char* kJournalVariable = "CAIRN_BUILD_JOURNAL";

struct BuildStep {
  fs::path folder;
  std::vector<std::string> arguments;
  sandbox::Environment search_paths;  ///< The variables that tell the compiler where to look.
  std::vector<fs::path> sources;      ///< Sources and headers that it read, within the build root.
  std::vector<fs::path> objects;      ///< Objects and libraries that it linked, within the build root.
  fs::path output;
};

/// Replaces an earlier record of the same command.
void record_step(const fs::path& journal, const BuildStep& step);

/// Throws InputError if an entry is damaged.
[[nodiscard]] std::vector<BuildStep> read_journal(const fs::path& journal);

}  // namespace cairn::toolchain
