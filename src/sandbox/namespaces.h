// Namespaces of its own for one job, inside the bubblewrap sandbox of its server.
#pragma once

#include <sys/types.h>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// As fork(), but the child is process 1 of new process, mount, network and IPC namespaces.
/// The caller must have no other thread: no fork handler runs.
[[nodiscard]] pid_t fork_into_namespaces();

/// For that child: a /proc, /tmp and /dev/shm of its own, and of the folders beside `own` none. Throws InternalError.
void mount_job_folders(const fs::path& own);

}  // namespace cairn::sandbox
