// Passing descriptors between processes.
#pragma once

#include <span>
#include <vector>

#include "base/descriptor.h"

namespace cairn::sandbox {

/// Connected sockets that keep messages apart. Throws InternalError.
struct SocketPair {
  SocketPair();
  Descriptor ours;
  Descriptor theirs;
};

/// Sends up to 16 as one message. False if the other side is gone.
[[nodiscard]] bool send_descriptors(int socket, std::span<const int> descriptors);

/// Waits for that message. Empty if the other side closes first. They are inherited by what the receiver runs.
[[nodiscard]] std::vector<Descriptor> receive_descriptors(int socket);

}  // namespace cairn::sandbox
