#include "sandbox/restrict.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "base/descriptor.h"
#include "base/error.h"

namespace cairn::sandbox {
namespace {

// Newer than the kernel headers of some supported systems.
constexpr std::uint64_t kRefer = 1U << 13;
constexpr std::uint64_t kTruncate = 1U << 14;
constexpr std::uint64_t kScopeSignal = 1U << 1;
struct RulesetAttributes {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scoped;
};

constexpr std::uint64_t kRead = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kForFiles =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;

void allow(const Descriptor& ruleset, const fs::path& path, std::uint64_t rights) {
  const Descriptor target(::open(path.c_str(), O_PATH | O_CLOEXEC));
  const landlock_path_beneath_attr rule{.allowed_access = fs::is_directory(path) ? rights : rights & kForFiles,
                                        .parent_fd = target.get()};
  if (::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    throw InternalError(fmt::format("Landlock cannot allow {}: {}", path.string(), errno_text()));
  }
}

}  // namespace

void restrict_files(const std::vector<fs::path>& readable, const std::vector<fs::path>& writable) {
  // Version 1 forbids every move between folders, which builds need.
  const long version = ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 2) throw InternalError("this kernel lacks Landlock version 2 (Linux 5.19)");
  const RulesetAttributes handled{.files = (kRefer - 1) | kRefer | (version >= 3 ? kTruncate : 0),
                                  .scoped = version >= 6 ? kScopeSignal : 0};
  const Descriptor ruleset(static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0)));
  if (!ruleset.is_open()) throw InternalError("Landlock refused the rules: " + errno_text());
  for (const fs::path& path : readable) allow(ruleset, path, kRead);
  for (const fs::path& path : writable) {
    allow(ruleset, path, handled.files & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK));
  }
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) {
    throw InternalError("Landlock refused the rules: " + errno_text());
  }
}

void restrict_system_calls() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  bool loaded = filter != nullptr;
  for (const int call : {SCMP_SYS(connect), SCMP_SYS(io_uring_setup), SCMP_SYS(ptrace), SCMP_SYS(process_vm_writev)}) {
    loaded = loaded && seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), call, 0) == 0;
  }
  // CUDA does not start without a socket to listen on. A datagram socket could send without connecting.
  const scmp_arg_cmp not_local{.arg = 0, .op = SCMP_CMP_NE, .datum_a = AF_UNIX};
  const scmp_arg_cmp datagram{.arg = 1, .op = SCMP_CMP_MASKED_EQ, .datum_a = 0xe, .datum_b = SOCK_DGRAM};
  for (const scmp_arg_cmp& kind : {not_local, datagram}) {
    loaded = loaded && seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), 1, &kind) == 0;
  }
  loaded = loaded && seccomp_load(filter) == 0;
  seccomp_release(filter);
  if (!loaded) throw InternalError("this kernel refused the seccomp filter");
}

}  // namespace cairn::sandbox
