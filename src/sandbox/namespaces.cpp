#include "sandbox/namespaces.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"

namespace cairn::sandbox {
namespace {

constexpr unsigned long kHarmless = MS_NOSUID | MS_NODEV;

void mount_at(const fs::path& place, const std::string& source, const char* type, unsigned long flags) {
  if (::mount(source.c_str(), place.c_str(), type, flags, nullptr) != 0) {
    throw InternalError(fmt::format("cannot mount {}: {}", place.string(), errno_text()));
  }
}

/// Covers the folder with an empty one, in which the entries that `stays` accepts show as they did.
template <class Predicate>
void cover(const fs::path& folder, Predicate stays) {
  const Descriptor covered(::open(folder.c_str(), O_PATH | O_CLOEXEC));
  mount_at(folder, "tmpfs", "tmpfs", kHarmless);
  for (const auto& entry : fs::directory_iterator(fmt::format("/proc/self/fd/{}", covered.get()))) {
    const fs::path place = folder / entry.path().filename();
    if (!stays(place)) continue;
    if (entry.is_directory()) {
      fs::create_directory(place);
    } else {
      write_file(place, "");
    }
    mount_at(place, entry.path(), nullptr, MS_BIND | MS_REC);
  }
}

}  // namespace

pid_t fork_into_namespaces() {
  // unshare() would leave the caller outside the process namespace, and cost a further copy of a large process.
  constexpr long kFlags = CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | SIGCHLD;
  return static_cast<pid_t>(::syscall(SYS_clone, kFlags, 0, 0, 0, 0));
}

void mount_job_folders(const fs::path& own) {
  mount_at("/", "none", nullptr, MS_REC | MS_PRIVATE);
  mount_at("/proc", "proc", "proc", kHarmless | MS_NOEXEC);
  // Root may write these without any capability.
  for (const fs::path& place : existing({"/proc/sys", "/proc/sysrq-trigger", "/proc/irq", "/proc/bus", "/proc/fs",
                                         "/proc/driver", "/proc/acpi", "/proc/scsi"})) {
    mount_at(place, place, nullptr, MS_BIND | MS_REC);
    mount_at(place, "none", nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kHarmless | MS_NOEXEC);
  }
  // All that the server has in these is what its policy shows there.
  for (const char* folder : {"/tmp", "/dev/shm"}) cover(folder, [](const fs::path&) { return true; });
  cover(own.parent_path(), [&](const fs::path& entry) { return entry == own; });
  mount_at(own.parent_path(), "none", nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY | kHarmless);
}

}  // namespace cairn::sandbox
