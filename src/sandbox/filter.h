// What a confined process may ask of the kernel.
#pragma once

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// Drops every capability but CAP_DAC_OVERRIDE, without which root could not open other accounts' devices and
/// Pythons. Nothing that the process runs regains them. Throws InternalError.
void drop_capabilities();

/// Denies, by seccomp, the network, other processes' memory, new namespaces and the kernel's privileged interfaces.
/// Returns the descriptor on which the calls of broker.h wait for an answer, if the policy needs that.
/// Throws InternalError.
[[nodiscard]] Descriptor restrict_system_calls(const Policy& policy);

}  // namespace cairn::sandbox
