// The processes below this one, and what they use. It needs no control group.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace cairn::sandbox {

/// Parents come before their children. Complete only if this process adopts orphans.
[[nodiscard]] std::vector<pid_t> descendants();

/// Kills and reaps them all, even those that left the session or keep forking.
void end_descendants();

struct TreeUse {
  std::uint64_t processes = 0;
  std::uint64_t threads = 0;
  std::uint64_t memory_bytes = 0;    ///< With open files that exist in memory only.
  std::uint64_t unlinked_bytes = 0;  ///< Of files that are open but in no folder.
};

enum class Accuracy : std::uint8_t {
  kQuick,  ///< A page counts for each process that maps it, so memory is never too low.
  kExact,  ///< Each page counts once. It takes milliseconds for each GiB.
};

[[nodiscard]] TreeUse measure_descendants(Accuracy accuracy);

[[nodiscard]] std::uint64_t own_resident_bytes();

}  // namespace cairn::sandbox
