// Restrictions on files that a process puts on itself and on all it starts. They need no privilege.
#pragma once

#include <sys/types.h>

#include <vector>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// Version 1 forbids every move between folders, which builds need.
inline constexpr int kLeastLandlockVersion = 2;
inline constexpr int kLandlockTruncateVersion = 3;
inline constexpr int kLandlockScopeVersion = 6;

/// The version that the policy gets from this kernel; 0 if it has none.
[[nodiscard]] int landlock_version(const Policy& policy);

/// Denies every file that the policy does not allow, and access to other processes. Throws InternalError.
void restrict_files(const Policy& policy);

/// Where mounts already limit the files: denies only /proc/PID/mem and its like. Throws InternalError.
void restrict_process_files(const Policy& policy);

/// Rules on /proc/PID last only while the kernel caches those entries. Someone must hold these for as long.
[[nodiscard]] std::vector<Descriptor> pin_process_files(pid_t process);

}  // namespace cairn::sandbox
