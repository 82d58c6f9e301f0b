#include "sandbox/filter.h"

#include <linux/capability.h>
#include <linux/falloc.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/broker.h"

namespace cairn::sandbox {
namespace {

constexpr const char* kNeverNeeded =
    "ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd bpf perf_event_open userfaultfd "
    "fanotify_init add_key keyctl request_key open_by_handle_at chroot pivot_root setns unshare umount2 fsopen fspick "
    "fsmount open_tree move_mount mount_setattr syslog acct quotactl swapon swapoff reboot kexec_load kexec_file_load "
    "init_module finit_module delete_module settimeofday clock_settime sethostname setdomainname iopl ioperm";
/// Their arguments lie in memory, where a filter cannot look. Callers fall back to older calls.
constexpr const char* kPretendedAbsent = "clone3 io_uring_setup memfd_secret";
/// Objects that outlive their process, hold memory that none is charged for, and may be the user's.
constexpr const char* kSystemV = "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl";
constexpr const char* kMessageQueues = "mq_open mq_unlink";

scmp_arg_cmp has_bits(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {.arg = argument, .op = SCMP_CMP_MASKED_EQ, .datum_a = mask, .datum_b = value};
}
scmp_arg_cmp equals(unsigned argument, std::uint32_t value) { return has_bits(argument, UINT32_MAX, value); }
scmp_arg_cmp differs(unsigned argument, std::uint64_t value) {
  return {.arg = argument, .op = SCMP_CMP_NE, .datum_a = value};
}

class Filter {
 public:
  /// Passes over calls that this architecture lacks.
  void add(std::uint32_t action, std::string_view names, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const std::string& name : split(names, ' '))
      add(action, seccomp_syscall_resolve_name(name.c_str()), conditions);
  }

  void add(std::uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    if (call >= 0 && seccomp_rule_add_array(context_.get(), action, call, conditions.size(), conditions.begin()) != 0) {
      throw InternalError("libseccomp refused the rule for system call " + std::to_string(call));
    }
  }

  void load() const {
    if (seccomp_load(context_.get()) != 0) throw InternalError("this kernel refused the seccomp filter");
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
};

void deny_network(Filter& filter, bool has_own_network) {
  const std::uint32_t refuse = SCMP_ACT_ERRNO(EACCES);
  if (has_own_network) {
    // A network namespace does not hold the other families in: AF_VSOCK reaches the machine's host.
    filter.add(refuse, "socket socketpair", {{.arg = 0, .op = SCMP_CMP_GT, .datum_a = AF_NETLINK}});
    for (int family = 0; family < AF_NETLINK; ++family) {
      if (family != AF_UNIX && family != AF_INET && family != AF_INET6) {
        filter.add(refuse, "socket socketpair", {{.arg = 0, .op = SCMP_CMP_EQ, .datum_a = scmp_datum_t(family)}});
      }
    }
    return;
  }
  // CUDA does not start without a socket to listen on. SOCK_DGRAM and SOCK_RAW could send without connecting.
  filter.add(refuse, "connect");
  filter.add(refuse, "socket socketpair", {differs(0, AF_UNIX)});
  filter.add(refuse, "socket socketpair", {has_bits(1, 0xe, SOCK_DGRAM)});
}

}  // namespace

void drop_capabilities() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, 2> sets{};
  const bool is_known = ::syscall(SYS_capget, &header, sets.data()) == 0;
  const std::uint32_t kept = sets[0].permitted & (1U << CAP_DAC_OVERRIDE);
  sets = {{{.effective = kept, .permitted = kept}}};
  if (!is_known || ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::syscall(SYS_capset, &header, sets.data()) != 0) {
    throw InternalError("cannot drop capabilities: " + errno_text());
  }
}

Descriptor restrict_system_calls(const Policy& policy) {
  const std::uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
  Filter filter;
  filter.add(refuse, kNeverNeeded);
  filter.add(SCMP_ACT_ERRNO(ENOSYS), kPretendedAbsent);
  filter.add(refuse, kMessageQueues);
  if (policy.devices.empty()) filter.add(refuse, kSystemV);
  deny_network(filter, policy.mechanism == Mechanism::kBubblewrap);
  filter.add(refuse, "clone", {has_bits(0, CLONE_NEWUSER, CLONE_NEWUSER)});  // The others need a capability.
  filter.add(refuse, "prlimit64", {differs(0, 0), differs(2, 0)});
  // It could take a whole disk between two looks. The C library falls back to writing.
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), "fallocate", {has_bits(1, FALLOC_FL_PUNCH_HOLE, 0)});
  if (!policy.serves_jobs) {
    filter.add(refuse, "mount");
    filter.add(refuse, "prctl", {equals(0, PR_SET_DUMPABLE), equals(1, 0)});  // It would hide its files from the caps.
  }
  filter.load();
  return policy.mechanism == Mechanism::kLandlock && !policy.serves_jobs ? hand_calls_to_broker(policy) : Descriptor();
}

}  // namespace cairn::sandbox
