// What builds, candidates and references may each see. None inherits the user's variables or files.
#pragma once

#include <vector>

#include "eval/python.h"
#include "sandbox/sandbox.h"

namespace cairn::eval {

struct Confinement {
  sandbox::Policy policy;
  sandbox::Environment environment;

  [[nodiscard]] sandbox::Command command(std::vector<std::string> arguments, const fs::path& folder) const;
};

/// Python and Cairn, and `home` to write in.
[[nodiscard]] Confinement confine_python(const Python& python, sandbox::Mechanism mechanism, const fs::path& home);

/// Adds the toolkit, the emulated device and the cache of `objects`, for a submission's build script and its workers.
[[nodiscard]] Confinement with_toolkit(Confinement confinement, const std::string& chip, const fs::path& objects);

}  // namespace cairn::eval
