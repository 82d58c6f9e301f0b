// Confining a command to a list of files, with no network.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/process.h"

namespace cairn::sandbox {

enum class Mechanism {
  kBubblewrap,  ///< Its own mount, process and network namespaces.
  kLandlock,    ///< Where namespaces are forbidden, as in most containers: Landlock for files, seccomp for sockets.
  kNone,
};

[[nodiscard]] std::string_view mechanism_name(Mechanism mechanism);

/// "auto" gives the strongest that works here, which may be kNone.
/// Throws InputError for an unknown name, and NotSupportedError for one that does not work here.
[[nodiscard]] Mechanism choose_mechanism(std::string_view name);

/// Paths are the same inside and outside. The system's programs and libraries are always readable.
struct Policy {
  Mechanism mechanism = Mechanism::kNone;
  std::vector<fs::path> readable;  ///< Missing ones are passed over.
  std::vector<fs::path> writable;
  /// Device nodes, or folders of them, to open and ioctl. With any, it also gets what drivers need: /sys to read,
  /// /dev/shm, and its threads' names in /proc.
  std::vector<fs::path> devices;
};

/// The command, confined and with no standard input. Whatever the mechanism, everything it starts ends
/// when it does, when it is stopped, and when this process dies.
[[nodiscard]] Command confine(Command command, const Policy& policy);

}  // namespace cairn::sandbox
