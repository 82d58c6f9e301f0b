// What a confined command may see, change and use.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "sandbox/caps.h"

namespace cairn::sandbox {

enum class Mechanism {
  kBubblewrap,  ///< Its own mount, process and network namespaces, and seccomp.
  kLandlock,    ///< Where namespaces are forbidden, as in most containers: Landlock for files, seccomp for the rest.
  kNone,        ///< Only the caps.
};

/// Paths are the same inside and outside. The system's programs and libraries are always readable.
struct Policy {
  Mechanism mechanism = Mechanism::kNone;
  std::vector<fs::path> readable;  ///< Missing ones are passed over.
  std::vector<fs::path> writable;
  /// Device nodes, or folders of them, to open and ioctl. With any, it also gets what drivers need: /sys to read,
  /// /dev/shm, System V memory, and its threads' names in /proc.
  std::vector<fs::path> devices;
  /// Unreadable even where they are, or lie in, a readable path. A readable path below one stays readable.
  std::vector<fs::path> hidden;
  Caps caps;
  /// Set for a trusted job server, which keeps what it needs to confine its jobs further: see jobs.h.
  bool serves_jobs = false;
  /// Uses no more of Landlock than this version has, as on an older kernel. 0: all that there is.
  int landlock_version_limit = 0;
};

/// The form in which a policy crosses to the process that applies it.
[[nodiscard]] std::vector<std::string> to_words(const Policy& policy);
[[nodiscard]] Policy policy_from_words(std::span<const std::string> words);

/// Those that exist, sorted so that a folder comes before what is in it.
[[nodiscard]] std::set<fs::path> existing(const std::vector<fs::path>& paths);

/// A policy's paths as they are on this machine now.
struct View {
  explicit View(const Policy& policy);

  std::set<fs::path> readable;  ///< With the system's. None is hidden, nor redundant.
  std::set<fs::path> hidden;    ///< Canonical.
};

}  // namespace cairn::sandbox
