// Compiling one source with clang: launches rewritten, PyTorch precompiled, kernels instrumented, the object cached.
#pragma once

#include <optional>

#include "toolchain/invocation.h"
#include "toolchain/object_cache.h"

namespace cairn::toolchain {

struct Compilation {
  std::optional<CompiledObject> object;  ///< Empty if it failed.
  std::string messages;
};

[[nodiscard]] Compilation compile(const Source& source, const Invocation& invocation);

/// Runs clang with the invocation's own goal (-E, -S and the like), on this process's standard output.
[[nodiscard]] sandbox::Completion run_uncached(const Source& source, const Invocation& invocation);

}  // namespace cairn::toolchain
