// An Ascend C file has a build for each kind of core, and one for the host. This makes only those that differ in a
// way that matters, and joins them into one module.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "toolchain/device_code.h"
#include "toolchain/invocation.h"

namespace cairn::toolchain {

struct BuildPlan {
  Build first = Build::kVector;     ///< A guess at the one that will do alone.
  bool is_first_the_only = false;   ///< The command line names a kind of core.
  bool tests_core_kind = false;     ///< The source may hide a cube core's work from the vector core's build.
  bool has_host_branches = false;   ///< The host may need other code than the device sees.
  bool links_across_files = false;  ///< -dc
  SourceNames names;
};

/// Gives a build's IR, and throws if the file does not compile. It may give nothing for the host, whose code then comes
/// from the first build.
using EmitIr = std::function<std::optional<std::string>(Build build, bool is_optimised)>;

/// The instrumented IR of the whole file.
[[nodiscard]] std::string join_builds(const BuildPlan& plan, const EmitIr& emit);

}  // namespace cairn::toolchain
