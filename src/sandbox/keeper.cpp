#include "sandbox/keeper.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

#include "base/error.h"
#include "sandbox/broker.h"
#include "sandbox/filter.h"
#include "sandbox/folders.h"
#include "sandbox/landlock.h"
#include "sandbox/socket.h"
#include "sandbox/tree.h"

namespace cairn::sandbox {
namespace {

using std::chrono::milliseconds;

constexpr std::string_view kUnconfined = "unconfined ";
constexpr int kCannotStart = 126;

/// Spaces a measurement so that it takes a small share of one core, however large the tree or the folders get.
class Pace {
 public:
  explicit Pace(milliseconds period) : period_(period), next_(Clock::now() + period) {}

  template <class Measure>
  std::optional<Cap> when_due(Measure measure) {
    const Deadline started = Clock::now();
    if (started < next_) return std::nullopt;
    const std::optional<Cap> exceeded = measure();
    next_ = Clock::now() + std::clamp<Clock::duration>(4 * (Clock::now() - started), period_, 10 * period_);
    return exceeded;
  }

 private:
  milliseconds period_;
  Deadline next_;
};

class Meter {
 public:
  static constexpr milliseconds kPeriod{20};

  Meter(const Policy& policy, std::uint64_t free_memory_bytes)
      : caps_(policy.caps), free_memory_bytes_(free_memory_bytes) {
    if (caps_[Cap::kFiles] + caps_[Cap::kDisk] + caps_[Cap::kFileSize] == 0) return;
    for (const fs::path& folder : existing(policy.writable)) {
      if (folders_.empty() || !is_within(folder, folders_.back())) folders_.push_back(folder);
    }
    if (policy.mechanism == Mechanism::kBubblewrap) folders_.insert(folders_.end(), {"/tmp", "/dev/shm"});
    at_start_ = measure_folders(folders_);
  }

  [[nodiscard]] bool watches_tree() const {
    return !folders_.empty() || caps_[Cap::kMemory] + caps_[Cap::kProcesses] + caps_[Cap::kThreads] != 0;
  }

  std::optional<Cap> sample() {
    if (!watches_tree()) return std::nullopt;
    const std::optional<Cap> exceeded = tree_pace_.when_due([&] { return check_tree(); });
    return exceeded ? exceeded : folder_pace_.when_due([&] { return check_folders(unlinked_bytes_); });
  }

  [[nodiscard]] std::optional<Cap> check_folders(std::uint64_t unlinked_bytes = 0) const {
    const FolderUse use = measure_folders(folders_);
    if (use.largest_file_bytes > at_start_.largest_file_bytes &&
        caps_.is_passed(Cap::kFileSize, use.largest_file_bytes)) {
      return Cap::kFileSize;
    }
    if (caps_.is_passed(Cap::kFiles, growth(at_start_.files, use.files))) return Cap::kFiles;
    if (caps_.is_passed(Cap::kDisk, growth(at_start_.bytes, use.bytes + unlinked_bytes))) return Cap::kDisk;
    return std::nullopt;
  }

 private:
  static std::uint64_t growth(std::uint64_t from, std::uint64_t to) { return to - std::min(from, to); }

  [[nodiscard]] bool is_over_memory(const TreeUse& use) const {
    return caps_.is_passed(Cap::kMemory, growth(free_memory_bytes_, use.memory_bytes));
  }

  std::optional<Cap> check_tree() {
    const TreeUse use = measure_descendants(Accuracy::kQuick);
    unlinked_bytes_ = use.unlinked_bytes;
    if (caps_.is_passed(Cap::kProcesses, use.processes)) return Cap::kProcesses;
    if (caps_.is_passed(Cap::kThreads, use.threads)) return Cap::kThreads;
    // Twice, as a child shows all its parent's memory for the moment between vfork and exec.
    if (is_over_memory(use) && is_over_memory(measure_descendants(Accuracy::kExact)) &&
        is_over_memory(measure_descendants(Accuracy::kExact))) {
      return Cap::kMemory;
    }
    return std::nullopt;
  }

  Caps caps_;
  std::uint64_t free_memory_bytes_;
  std::vector<fs::path> folders_;
  FolderUse at_start_;
  std::uint64_t unlinked_bytes_ = 0;
  Pace tree_pace_{kPeriod};
  Pace folder_pace_{5 * kPeriod};
};

void set_limit(int resource, rlim_t most) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  ::setrlimit(resource, &limit);
}

/// `to_keeper` gets the broker's descriptor, if there is one.
void restrict_self(const Policy& policy, const Keeping& keeping, const Descriptor& to_keeper) {
  ::prctl(PR_SET_DUMPABLE, 1);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::setsid();
  set_limit(RLIMIT_CORE, 0);
  if (policy.caps[Cap::kDescriptors] != 0) set_limit(RLIMIT_NOFILE, policy.caps[Cap::kDescriptors]);
  if (policy.caps[Cap::kMemory] != 0) {
    // If the machine runs out of memory, the kernel takes this tree and not the judge.
    (void)write_all(Descriptor(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC)).get(), "1000");
  }
  if (policy.mechanism == Mechanism::kNone) return;

  if (policy.mechanism == Mechanism::kLandlock) {
    restrict_files(policy);
  } else if (keeping.is_job && landlock_version(policy) >= kLeastLandlockVersion) {
    restrict_process_files(policy);
  }
  if (!policy.serves_jobs || policy.mechanism == Mechanism::kLandlock) drop_capabilities();
  if (const Descriptor calls = restrict_system_calls(policy); calls.is_open()) {
    if (!send_descriptors(to_keeper.get(), std::array{calls.get()})) throw InternalError("lost the keeper");
  }
}

/// So that the owner sees its pipes end with the tree.
void close_all_but(std::vector<int> kept) {
  std::ranges::sort(kept);
  int first = STDERR_FILENO + 1;
  for (const int fd : kept) {
    for (; first < fd; ++first) ::close(first);
    first = std::max(first, fd + 1);
  }
  if (::close_range(first, ~0U, 0) != 0) {
    for (long fd = std::min(::sysconf(_SC_OPEN_MAX), 65536L); fd >= first; --fd) ::close(static_cast<int>(fd));
  }
}

/// Returns when the child has ended, has passed a cap, or is to be stopped.
Ending watch(pid_t child, const Keeping& keeping, const Descriptor& signals, Meter& meter, Broker& broker) {
  Ending ending{.status = {.signal = SIGKILL}};
  const int wait_ms = static_cast<int>(Meter::kPeriod.count()) * (meter.watches_tree() ? 1 : 10);
  while (!ending.exceeded && (keeping.owner == 0 || ::getppid() == keeping.owner)) {
    std::array<pollfd, 3> sources = {
        {{signals.get(), POLLIN}, {keeping.channel, POLLIN}, {broker.descriptor(), POLLIN}}};
    ::poll(sources.data(), sources.size(), wait_ms);
    bool is_to_stop = sources[1].revents != 0;
    for (signalfd_siginfo signal{}; ::read(signals.get(), &signal, sizeof(signal)) > 0;) {
      is_to_stop |= signal.ssi_signo == SIGTERM && ::getpid() != 1;  // Only its own tree would ask process 1.
    }
    int wait_status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &wait_status, WNOHANG | __WALL)) > 0;) {
      if (ended == child) return {ExitStatus::from_wait_status(wait_status)};
    }
    if (is_to_stop) break;
    if ((sources[2].revents & POLLIN) != 0) broker.answer();
    ending.exceeded = meter.sample();
  }
  return ending;
}

void report(int channel, const std::string& text) { ::send(channel, text.data(), text.size(), MSG_NOSIGNAL); }

}  // namespace

void fork_under_keeper(const Policy& policy, const Keeping& keeping) {
  ::setsid();  // Away from the terminal: only the owner decides what Ctrl-C does.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_DUMPABLE, 0);  // Closes its memory and descriptors to processes of the same user.
  ::signal(SIGCHLD, SIG_DFL);
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &original);

  Meter meter(policy, keeping.free_memory_bytes);
  SocketPair link;
  const pid_t child = ::fork();
  if (child < 0) throw InternalError("cannot fork: " + errno_text());
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &original, nullptr);
    restrict_self(policy, keeping, link.theirs);
    return;
  }
  link.theirs.close();
  close_all_but({keeping.channel, link.ours.get()});
  const std::vector<Descriptor> pins = pin_process_files(child);
  std::vector<Descriptor> calls = receive_descriptors(link.ours.get());
  Broker broker(policy, calls.empty() ? Descriptor() : std::move(calls.front()));
  const Descriptor signals(::signalfd(-1, &awaited, SFD_NONBLOCK));

  Ending ending = watch(child, keeping, signals, meter, broker);
  end_descendants();
  if (!ending.exceeded) ending.exceeded = meter.check_folders();
  if (ending.exceeded && keeping.channel < 0) {
    (void)write_all(STDERR_FILENO,
                    fmt::format("cairn: stopped, as it {}\n", policy.caps.describe_excess(*ending.exceeded)));
  }
  report(keeping.channel, fmt::format("{} {} {}", ending.status.code, ending.status.signal,
                                      ending.exceeded ? cap_name(*ending.exceeded) : "-"));
  ::close(keeping.channel);  // Exiting takes a while in a copy of a large process.
  ::_exit(ending.status.signal != 0 ? 128 + ending.status.signal : ending.status.code);
}

void exit_unconfined(int channel, std::string_view cause) {
  report(channel, fmt::format("{}{}\n", kUnconfined, cause));
  (void)write_all(STDERR_FILENO, fmt::format("cairn-confine: {}\n", cause));
  ::_exit(kCannotStart);
}

std::optional<Ending> parse_ending(std::string_view text) {
  if (text.starts_with(kUnconfined)) {
    text.remove_prefix(kUnconfined.size());
    throw InternalError(fmt::format("cannot set up the sandbox: {}", text.substr(0, text.find('\n'))));
  }
  Ending ending;
  std::string cap;
  if (!(std::istringstream(std::string(text)) >> ending.status.code >> ending.status.signal >> cap)) {
    return std::nullopt;
  }
  if (cap != "-") ending.exceeded = cap_named(cap);
  return ending;
}

}  // namespace cairn::sandbox
