// Confining a command to a list of files, with no network, and within caps.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sandbox/policy.h"
#include "sandbox/process.h"

namespace cairn::sandbox {

[[nodiscard]] std::string_view mechanism_name(Mechanism mechanism);

/// "auto" gives the strongest that works here, which may be kNone.
/// Throws InputError for an unknown name, and NotSupportedError for one that does not work here.
[[nodiscard]] Mechanism choose_mechanism(std::string_view name);

/// How a job server under this policy keeps its jobs apart. kBubblewrap stands for namespaces of their own.
[[nodiscard]] Mechanism job_mechanism(const Policy& server);

/// The command, confined and with no standard input. Whatever the mechanism, everything it starts ends
/// when it does, when it is stopped, when it passes a cap, and when this process dies.
/// If `channel` is the number of one of its `descriptors`, that socket gets the Ending of keeper.h.
/// Otherwise a cap that it passed is named on its standard error.
[[nodiscard]] Command confine(Command command, const Policy& policy, int channel = -1);

struct ConfinedCompletion : Completion {
  std::optional<Cap> exceeded;  ///< The cap that it passed; it has then not succeeded.
};

/// Throws InternalError if the sandbox cannot be set up.
[[nodiscard]] ConfinedCompletion run_confined(Command command, const Policy& policy, Deadline deadline);

/// The kernel refuses a descriptor past the cap, so only a failure's own words can tell of it.
[[nodiscard]] bool blames_descriptor_cap(std::string_view messages);

}  // namespace cairn::sandbox
