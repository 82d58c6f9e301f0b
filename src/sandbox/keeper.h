// The keeper: the trusted parent of one confined process. It adopts whatever that starts, measures the tree against the
// caps, and ends all of it. It is outside its child's restrictions, so a spinning child cannot stall it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "sandbox/policy.h"
#include "sandbox/process.h"

namespace cairn::sandbox {

struct Keeping {
  pid_t owner = 0;                      ///< If not 0, the tree ends when this is no longer the keeper's parent.
  int channel = -1;                     ///< A socket that gets the Ending. The tree ends when its other side is shut.
  std::uint64_t free_memory_bytes = 0;  ///< Not counted against the cap.
  bool is_job = false;
};

/// Forks, and returns only in the child, which is under the policy; with kBubblewrap the caller has made the mounts.
/// The child must close the channel before it runs untrusted code.
/// The parent exits with the child's code once no descendant is left. SIGTERM ends them too. Throws InternalError.
void fork_under_keeper(const Policy& policy, const Keeping& keeping);

/// Tells the channel that the sandbox could not be set up, and exits.
[[noreturn]] void exit_unconfined(int channel, std::string_view cause);

struct Ending {
  ExitStatus status;
  std::optional<Cap> exceeded;
};

/// Empty if the keeper died. Throws InternalError if the sandbox could not be set up.
[[nodiscard]] std::optional<Ending> parse_ending(std::string_view text);

}  // namespace cairn::sandbox
