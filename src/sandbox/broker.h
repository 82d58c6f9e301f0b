// What Landlock leaves open, decided call by call by the keeper: changing a file's mode, owner, times or attributes,
// rescheduling another process, and on older kernels truncating a file and signalling.
#pragma once

#include <vector>

#include "sandbox/policy.h"

namespace cairn::sandbox {

/// From now on those calls, by this process and all it starts, wait for a Broker on the descriptor returned.
/// It is not open if the kernel refuses, as under a container runtime that brokers calls itself.
[[nodiscard]] Descriptor hand_calls_to_broker(const Policy& policy);

/// False where `hand_calls_to_broker` would be refused.
[[nodiscard]] bool can_broker();

/// Allows changes to files in the policy's writable folders only, and to this process's descendants only.
class Broker {
 public:
  Broker(const Policy& policy, Descriptor calls);

  [[nodiscard]] int descriptor() const { return calls_.get(); }

  /// Answers one call that waits.
  void answer() const;

 private:
  std::vector<fs::path> writable_;
  Descriptor calls_;
};

}  // namespace cairn::sandbox
