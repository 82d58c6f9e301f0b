// What builds, candidates and references may each see and use. None inherits the user's variables or files.
#pragma once

#include <vector>

#include "eval/python.h"
#include "sandbox/sandbox.h"

namespace cairn::eval {

/// The user's variable that, as on a chip, lifts the limit on a Triton grid.
inline constexpr const char* kAnyGrid = "TRITON_ALL_BLOCKS_PARALLEL";

struct Confinement {
  sandbox::Policy policy;
  sandbox::Environment environment;
  // All three are writable. A ForkServer gives each job a copy of the first two, and a cache on top of the third.
  fs::path home;
  fs::path package;  ///< May be empty.
  fs::path objects;  ///< May be empty.

  [[nodiscard]] sandbox::Command command(std::vector<std::string> arguments, const fs::path& folder) const;
  [[nodiscard]] sandbox::ConfinedCompletion run(std::vector<std::string> arguments, const fs::path& folder,
                                                sandbox::Deadline deadline) const;
};

/// Python and Cairn, and `home` to write in, within the default caps. Wherever they lie, the user's home, the cache,
/// other runs' scratch folders and Cairn's own tasks and examples are hidden.
[[nodiscard]] Confinement confine_python(const Python& python, sandbox::Mechanism mechanism, const fs::path& home);

/// Adds the toolkit, the emulated device and the cache of `objects`, for a submission's build script and its workers.
[[nodiscard]] Confinement with_toolkit(Confinement confinement, const std::string& chip, const fs::path& objects);

/// Adds the folder that the submission is imported from.
[[nodiscard]] Confinement with_package(Confinement confinement, const fs::path& package);

}  // namespace cairn::eval
