// Restrictions that a process puts on itself and on all it starts. They need no privilege.
#pragma once

#include <vector>

#include "base/files.h"

namespace cairn::sandbox {

/// Denies every file outside the two lists, by Landlock. Throws InternalError if the kernel lacks it.
void restrict_files(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable);

/// Denies all sockets but local streams, connecting, and tracing of other processes, by seccomp.
void restrict_system_calls();

}  // namespace cairn::sandbox
