// Spreading a loop over the machine's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace cairn {

/// $CAIRN_THREADS if set, else the number of cores this process may use.
[[nodiscard]] unsigned thread_count();

/// Calls `body` once for each index below `count`, in no fixed order, and rethrows the first exception.
/// Threads last for the call only, so a process may fork afterwards; give each index 100 us of work or more.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace cairn
