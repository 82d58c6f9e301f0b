#include "sandbox/broker.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "base/text.h"
#include "sandbox/landlock.h"
#include "sandbox/tree.h"

namespace cairn::sandbox {
namespace {

constexpr int kAbsent = -1;
/// fchmodat2, of Linux 6.6. It and later calls add ways to change a file, and callers still cope without them.
constexpr int kFirstRecentCall = 452;

enum class Change : std::uint8_t { kMode, kOwner, kTimes, kSize };

/// Which of its arguments a call has where. The new value follows the path, or else the descriptor.
struct FileCall {
  const char* name;
  Change change;
  int descriptor;
  int path;
  int flags = kAbsent;
  bool follows_link = true;
};

constexpr auto kFileCalls = std::to_array<FileCall>({
    {"chmod", Change::kMode, kAbsent, 0},
    {"fchmod", Change::kMode, 0, kAbsent},
    {"fchmodat", Change::kMode, 0, 1},
    {"chown", Change::kOwner, kAbsent, 0},
    {"lchown", Change::kOwner, kAbsent, 0, kAbsent, false},
    {"fchown", Change::kOwner, 0, kAbsent},
    {"fchownat", Change::kOwner, 0, 1, 4},
    {"utimensat", Change::kTimes, 0, 1, 3},
    {"truncate", Change::kSize, kAbsent, 0},
});

// The first argument of each is a process or a thread.
constexpr const char* kSchedulingCalls = "sched_setaffinity sched_setscheduler sched_setparam sched_setattr";
constexpr const char* kSignalCalls = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo";
// The first says whether the second is one.
constexpr const char* kPriorityCalls = "setpriority ioprio_set";

int number_of(const std::string& name) { return seccomp_syscall_resolve_name(name.c_str()); }

bool is_among(int call, const char* names) {
  return std::ranges::any_of(split(names, ' '), [&](const std::string& name) { return number_of(name) == call; });
}

/// Written out, as libseccomp can neither name a range of calls nor say why it failed.
/// The filter of filter.h, loaded before it, has refused other architectures.
class Program {
 public:
  void add(std::string_view names, std::uint32_t action) {
    for (const std::string& name : split(names, ' ')) {
      if (const int call = number_of(name); call >= 0) add(BPF_JEQ, call, action);
    }
  }

  void add(std::uint16_t comparison, std::uint32_t call, std::uint32_t action) {
    steps_.push_back({.code = static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K), .jf = 1, .k = call});
    steps_.push_back({.code = BPF_RET | BPF_K, .k = action});
  }

  Descriptor load() {
    steps_.push_back({.code = BPF_RET | BPF_K, .k = SECCOMP_RET_ALLOW});
    const sock_fprog program{static_cast<unsigned short>(steps_.size()), steps_.data()};
    // Once the broker has a call, only a fatal signal interrupts it. Linux has had this as long as Landlock 2.
    constexpr unsigned kWaitKillable = 1U << 5;
    return Descriptor(static_cast<int>(
        ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | kWaitKillable, &program)));
  }

 private:
  std::vector<sock_filter> steps_ = {{.code = BPF_LD | BPF_W | BPF_ABS, .k = offsetof(seccomp_data, nr)}};
};

/// One waiting call. The broker acts on its own copy of the arguments, so the caller cannot swap them after the check.
class Caller {
 public:
  explicit Caller(const seccomp_notif& call) : call_(call), folder_(fmt::format("/proc/{}", call.pid)) {}

  [[nodiscard]] std::uint64_t argument(int index) const { return call_.data.args[index]; }

  /// The count of bytes that could be read.
  ssize_t read(std::uint64_t address, void* into, std::size_t bytes) const {
    const Descriptor memory(::open((folder_ + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
    return ::pread(memory.get(), into, bytes, static_cast<off_t>(address));
  }

  /// Not open, with errno set, if there is no such file.
  [[nodiscard]] Descriptor find_file(const FileCall& form) const {
    std::array<char, PATH_MAX + 1> text{};
    const bool has_path = form.path != kAbsent && argument(form.path) != 0;
    if (has_path && read(argument(form.path), text.data(), PATH_MAX) <= 0) return {};
    const int start = form.descriptor == kAbsent ? AT_FDCWD : static_cast<int>(argument(form.descriptor));
    const std::uint64_t flags = form.flags == kAbsent ? 0 : argument(form.flags);
    const std::string base = start == AT_FDCWD ? folder_ + "/cwd" : fmt::format("{}/fd/{}", folder_, start);
    Descriptor file(::open(base.c_str(), O_PATH | O_CLOEXEC));
    std::string path = text.data();
    if (!has_path || (path.empty() && (flags & AT_EMPTY_PATH) != 0)) return file;
    // The C library changes the mode of an open file by this name.
    if (constexpr std::string_view kSelf = "/proc/self"; path.starts_with(kSelf))
      path.replace(0, kSelf.size(), folder_);
    const bool follows = form.follows_link && (flags & AT_SYMLINK_NOFOLLOW) == 0;
    return Descriptor(::openat(file.get(), path.c_str(), O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW)));
  }

 private:
  const seccomp_notif& call_;
  std::string folder_;
};

/// Returns errno, or 0.
int change_file(const Caller& caller, const FileCall& form, const std::vector<fs::path>& writable) {
  const Descriptor file = caller.find_file(form);
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) return errno;
  const std::string name = fmt::format("/proc/self/fd/{}", file.get());
  std::error_code too_long;
  const fs::path real = fs::read_symlink(name, too_long);
  const auto holds_it = [&](const fs::path& folder) { return is_within(real, folder); };
  if (!real.native().starts_with("/memfd:") && std::ranges::none_of(writable, holds_it)) return EPERM;

  const int at = std::max(form.descriptor, form.path) + 1;
  const std::uint64_t value = caller.argument(at);
  int result = 0;
  if (form.change == Change::kMode) {
    result = ::chmod(name.c_str(), value & (S_ISDIR(status.st_mode) ? 07777 : 01777));
  } else if (form.change == Change::kSize) {
    result = ::truncate(name.c_str(), static_cast<off_t>(value));
  } else if (form.change == Change::kTimes) {
    std::array<timespec, 2> times{};
    if (value != 0 && caller.read(value, times.data(), sizeof(times)) != sizeof(times)) return EFAULT;
    result = ::utimensat(AT_FDCWD, name.c_str(), value != 0 ? times.data() : nullptr, 0);
  }
  // A change of owner is passed over: tar, as root, counts a refusal as a failure.
  return result == 0 ? 0 : errno;
}

/// `target` is as for kill(), or a thread.
bool is_in_tree(pid_t target) {
  if (target == 0) return true;  // The caller or its group, which lies in the tree's own session.
  return target != -1 && std::ranges::any_of(descendants(), [&](pid_t process) {
           return target < 0 ? -::getpgid(process) == target
                             : ::access(fmt::format("/proc/{}/task/{}", process, target).c_str(), F_OK) == 0;
         });
}

/// Returns errno, or 0 if the call may go on. Its arguments are numbers, which the caller cannot change meanwhile.
int judge_process_call(const seccomp_data& call) {
  auto target = static_cast<pid_t>(call.args[0]);
  if (is_among(call.nr, kPriorityCalls)) {
    constexpr int kIoPriorityOfProcess = 1;
    if (target != (call.nr == SYS_setpriority ? PRIO_PROCESS : kIoPriorityOfProcess)) return EPERM;
    target = static_cast<pid_t>(call.args[1]);
  }
  if (is_in_tree(target)) return 0;
  return ::kill(target, 0) != 0 ? errno : EPERM;
}

}  // namespace

Descriptor hand_calls_to_broker(const Policy& policy) {
  const int version = landlock_version(policy);
  Program program;
  for (const FileCall& call : kFileCalls) {
    if (call.change != Change::kSize || version < kLandlockTruncateVersion) {
      program.add(call.name, SECCOMP_RET_USER_NOTIF);
    }
  }
  program.add(kSchedulingCalls, SECCOMP_RET_USER_NOTIF);
  program.add(kPriorityCalls, SECCOMP_RET_USER_NOTIF);
  if (version < kLandlockScopeVersion) {
    program.add(kSignalCalls, SECCOMP_RET_USER_NOTIF);
    program.add("pidfd_send_signal", SECCOMP_RET_ERRNO | ENOSYS);
  }
  program.add("setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", SECCOMP_RET_ERRNO | EOPNOTSUPP);
  program.add("utime utimes futimesat", SECCOMP_RET_ERRNO | ENOSYS);
  program.add(BPF_JGE, kFirstRecentCall, SECCOMP_RET_ERRNO | ENOSYS);
  return program.load();
}

bool can_broker() {
  static const bool can = [] {
    Program nothing;
    const pid_t child = ::fork();
    if (child == 0) ::_exit(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && nothing.load().is_open() ? 0 : 1);
    int status = 0;
    return child > 0 && ::waitpid(child, &status, 0) == child && status == 0;
  }();
  return can;
}

Broker::Broker(const Policy& policy, Descriptor calls) : calls_(std::move(calls)) {
  for (const fs::path& folder : existing(policy.writable)) writable_.push_back(fs::canonical(folder));
  if (!policy.devices.empty()) writable_.emplace_back("/dev/shm");
}

void Broker::answer() const {
  seccomp_notif call{};
  if (::ioctl(calls_.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
  seccomp_notif_resp reply{.id = call.id};
  const auto form =
      std::ranges::find_if(kFileCalls, [&](const FileCall& known) { return number_of(known.name) == call.data.nr; });
  if (form != kFileCalls.end()) {
    reply.error = -change_file(Caller(call), *form, writable_);
  } else {
    reply.error = -judge_process_call(call.data);
    reply.flags = reply.error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
  }
  ::ioctl(calls_.get(), SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace cairn::sandbox
