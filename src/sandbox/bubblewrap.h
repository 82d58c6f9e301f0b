// A policy as bubblewrap's mounts and namespaces.
#pragma once

#include <string>
#include <vector>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// bwrap and its options. The command that follows becomes process 1. With `lets_nest` it keeps the capabilities,
/// within the sandbox's own user namespace, that `enter_job_namespaces` needs.
[[nodiscard]] std::vector<std::string> bubblewrap_arguments(const Policy& policy, bool lets_nest);

}  // namespace cairn::sandbox
