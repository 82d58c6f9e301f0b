#include "sandbox/landlock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/error.h"

namespace cairn::sandbox {
namespace {

// Newer than the kernel headers of some supported systems.
constexpr std::uint64_t kRefer = 1U << 13;
constexpr std::uint64_t kTruncate = 1U << 14;
constexpr std::uint64_t kScopeSocketsAndSignals = 0b11;
struct RulesetAttributes {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scoped;
};

constexpr std::uint64_t kRead = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kWrite = ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK);
constexpr std::uint64_t kUse = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr std::uint64_t kForFiles = kUse & ~LANDLOCK_ACCESS_FS_READ_DIR;

constexpr std::array kMachineFiles = {"cpuinfo", "meminfo", "stat", "loadavg", "uptime", "version", "filesystems",
                                      "devices", "modules", "misc", "driver",  "sys",    "vmstat"};
constexpr std::array kProcessFiles = {"maps", "smaps",  "status", "stat",   "statm",     "cmdline",
                                      "comm", "limits", "cgroup", "mounts", "mountinfo", "auxv"};

class Ruleset {
 public:
  explicit Ruleset(int version)
      : handled_{.files = (kRefer - 1) | kRefer | (version >= kLandlockTruncateVersion ? kTruncate : 0),
                 .scoped = version >= kLandlockScopeVersion ? kScopeSocketsAndSignals : 0} {
    if (version < kLeastLandlockVersion) throw InternalError("this kernel lacks Landlock version 2 (Linux 5.19)");
    file_ = Descriptor(static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled_, sizeof(handled_), 0)));
    if (!file_.is_open()) throw InternalError("Landlock refused the rules: " + errno_text());
  }

  /// Passes over a path that is gone.
  void allow(const fs::path& path, std::uint64_t rights) {
    const Descriptor target(::open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status{};
    if (::fstat(target.get(), &status) != 0) return;
    const landlock_path_beneath_attr rule{
        .allowed_access = rights & handled_.files & (S_ISDIR(status.st_mode) ? kWrite : kForFiles),
        .parent_fd = target.get()};
    if (::syscall(SYS_landlock_add_rule, file_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
      throw InternalError(fmt::format("Landlock cannot allow {}: {}", path.string(), errno_text()));
    }
  }

  /// Landlock has no exceptions, so a folder with a hidden path in it is allowed entry by entry.
  void allow_reading(const fs::path& real, const std::set<fs::path>& hidden) {
    if (hidden.contains(real)) return;
    const auto next = hidden.upper_bound(real);
    if (next == hidden.end() || !is_within(*next, real)) return allow(real, kRead);
    allow(real, LANDLOCK_ACCESS_FS_READ_DIR);  // Python lists the folders that it imports from.
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(real, unreadable)) {
      if (!entry.is_symlink(unreadable)) allow_reading(entry.path(), hidden);
    }
  }

  /// Of processes only this one, since the command lines of others hold seeds and secrets.
  void allow_process_files(const Policy& policy) {
    if (policy.serves_jobs) allow("/proc", kUse);
    if (!policy.devices.empty()) allow("/proc/self", kUse);
    allow("/proc", LANDLOCK_ACCESS_FS_READ_DIR);
    for (const char* name : kMachineFiles) allow(fs::path("/proc") / name, kRead);
    for (const char* name : kProcessFiles) allow(fs::path("/proc/self") / name, kRead);
  }

  void enforce() const {
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::syscall(SYS_landlock_restrict_self, file_.get(), 0) != 0) {
      throw InternalError("Landlock refused the rules: " + errno_text());
    }
  }

 private:
  RulesetAttributes handled_;
  Descriptor file_;
};

}  // namespace

int landlock_version(const Policy& policy) {
  const auto version =
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION));
  return std::clamp(version, 0, policy.landlock_version_limit != 0 ? policy.landlock_version_limit : INT32_MAX);
}

void restrict_files(const Policy& policy) {
  Ruleset rules(landlock_version(policy));
  const View view(policy);
  for (const fs::path& path : view.readable) rules.allow_reading(fs::canonical(path), view.hidden);
  for (const fs::path& path : existing(policy.writable)) rules.allow(path, kWrite);
  for (const fs::path& path : existing(policy.devices)) rules.allow(path, kUse);
  for (const char* path : {"/dev/null", "/dev/zero", "/dev/full", "/dev/urandom", "/dev/random"}) {
    rules.allow(path, kUse);
  }
  if (!policy.devices.empty()) rules.allow("/dev/shm", kWrite);
  rules.allow_process_files(policy);
  rules.enforce();
}

void restrict_process_files(const Policy& policy) {
  Ruleset rules(landlock_version(policy));
  rules.allow("/", LANDLOCK_ACCESS_FS_READ_DIR);
  for (const auto& entry : fs::directory_iterator("/")) {
    if (entry.path() != "/proc") rules.allow(entry.path(), kWrite);
  }
  rules.allow_process_files(policy);
  rules.enforce();
}

std::vector<Descriptor> pin_process_files(pid_t process) {
  std::vector<Descriptor> pins;
  pins.reserve(kProcessFiles.size());
  for (const char* name : kProcessFiles) {
    pins.emplace_back(::open(fmt::format("/proc/{}/{}", process, name).c_str(), O_PATH | O_CLOEXEC));
  }
  return pins;
}

}  // namespace cairn::sandbox
