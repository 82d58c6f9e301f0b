// What a policy asks for and this machine cannot enforce.
#pragma once

#include <string>
#include <vector>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// A sentence for each. With `serves_jobs`, it covers what keeps the jobs apart too.
[[nodiscard]] std::vector<std::string> unenforced(const Policy& policy);

}  // namespace cairn::sandbox
