#include "eval/fork_server.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace cairn::eval {
namespace {

using sandbox::Capture;
using sandbox::Clock;
using sandbox::SharedMemory;

constexpr int kControlFd = 3;
constexpr std::size_t kLogBytes = 64 * kKiB;
constexpr std::size_t kEventBytes = 64 * kMiB;
constexpr std::size_t kReplyBytes = 16 * kMiB;
constexpr int kReplyDepth = 32;
constexpr double kStartSeconds = 300;
constexpr double kKillSeconds = 10;

struct SocketPair {
  SocketPair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw InternalError("cannot create a socket pair: " + errno_text());
    }
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
  }
  Descriptor ours;
  Descriptor theirs;
};

bool send_descriptors(int socket, std::string text, std::span<const int> descriptors) {
  std::vector<char> control(CMSG_SPACE(descriptors.size_bytes()));
  iovec data{text.data(), text.size()};
  const msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {.cmsg_len = CMSG_LEN(descriptors.size_bytes()), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), descriptors.data(), descriptors.size_bytes());
  return ::sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

Json parse_reply(std::string_view text) {
  if (text.size() > kReplyBytes) return nullptr;
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= kReplyDepth; };
  Json reply = Json::parse(text, is_shallow, /*allow_exceptions=*/false);
  return reply.is_object() ? reply : Json();
}

}  // namespace

class ForkServer::Instance {
 public:
  explicit Instance(const sandbox::Command& command) : Instance(command, SocketPair(), sandbox::Pipe()) {}

  void wait_until_ready() {
    for (const auto deadline = sandbox::seconds_from_now(kStartSeconds); control_.text().empty();) {
      if (control_.has_ended() || Clock::now() > deadline) {
        (void)process_.wait(log_, sandbox::seconds_from_now(1));
        throw InternalError(fmt::format("a worker's Python did not start:\n{}", trim(log_.text())));
      }
      sandbox::pump({&control_, &log_});
    }
  }

  /// Empty if the server died, or stopped answering, before the job ended.
  std::optional<WorkerResult> run(const Json& request, const SharedMemory& inputs, const WorkerLimits& limits) const {
    const SharedMemory request_file;
    if (!write_all(request_file.fd(), dump_json(request))) throw InternalError("cannot write a job: " + errno_text());
    SharedMemory reply_file;
    WorkerResult result{.outputs = std::make_unique<SharedMemory>()};
    SocketPair channel;
    sandbox::Pipe log_pipe;
    sandbox::Pipe event_pipe;
    // In the order of cairn.worker.server.Job.
    const std::array descriptors = {channel.theirs.get(),     request_file.fd(),          reply_file.fd(),
                                    log_pipe.write_end.get(), event_pipe.write_end.get(), inputs.fd(),
                                    result.outputs->fd()};
    if (!send_descriptors(control_.fd(), std::to_string(limits.memory_bytes), descriptors)) return std::nullopt;
    for (Descriptor* sent : {&channel.theirs, &log_pipe.write_end, &event_pipe.write_end}) sent->close();

    Capture ending(std::move(channel.ours), kKiB);
    Capture log(std::move(log_pipe.read_end), kLogBytes);
    Capture events(std::move(event_pipe.read_end), kEventBytes);
    bool timed_out = false;
    for (auto deadline = sandbox::seconds_from_now(limits.seconds); !ending.has_ended();) {
      if (Clock::now() > deadline) {
        if (timed_out) return std::nullopt;
        timed_out = true;
        ::shutdown(ending.fd(), SHUT_WR);
        deadline = sandbox::seconds_from_now(kKillSeconds);
      }
      sandbox::pump({&ending, &log, &events});
    }
    const Json end = parse_reply(ending.text());
    if (end.is_null()) return std::nullopt;

    result.status = sandbox::ExitStatus::from_wait_status(end.at("wait_status"));
    result.status.timed_out = timed_out;
    // Otherwise only the kernel, short of memory, sends SIGKILL.
    result.over_memory_limit = end.at("over_memory_limit") || (!timed_out && result.status.signal == SIGKILL);
    result.log = log.text();
    result.events = emu::parse_events(events.text());
    result.too_many_events = events.is_cut();
    if (result.status.succeeded() && reply_file.seal() && result.outputs->seal()) {
      result.reply = parse_reply(reply_file.text());
    }
    return result;
  }

 private:
  Instance(sandbox::Command command, SocketPair control, sandbox::Pipe log)
      : process_([&] {
          command.descriptors = {{STDOUT_FILENO, log.write_end.get()},
                                 {STDERR_FILENO, log.write_end.get()},
                                 {kControlFd, control.theirs.get()}};
          return command;
        }()),
        control_(std::move(control.ours), kKiB),
        log_(std::move(log.read_end), kLogBytes) {}

  sandbox::Process process_;
  Capture control_;
  Capture log_;
};

ForkServer::ForkServer(const Python& python, const Confinement& confinement, const std::string& role)
    // From a folder that workers cannot write, as -m puts the current one on the path of a restarted server.
    : command_(confinement.command({python.program, "-m", "cairn.worker.server", role}, "/usr")),
      instance_(std::make_shared<Instance>(command_)) {}

ForkServer::~ForkServer() = default;

std::shared_ptr<ForkServer::Instance> ForkServer::instance(const std::shared_ptr<Instance>& lost) {
  const std::lock_guard lock(mutex_);
  if (instance_ == lost) instance_ = std::make_shared<Instance>(command_);
  instance_->wait_until_ready();
  return instance_;
}

WorkerResult ForkServer::run(const Json& request, const SharedMemory& inputs, const WorkerLimits& limits) {
  std::shared_ptr<Instance> server;
  {
    const std::shared_lock beside_others(jobs_);
    server = instance(nullptr);
    if (auto result = server->run(request, inputs, limits)) return std::move(*result);
    (void)instance(server);
  }
  // Any of the jobs that ran may have killed the server. Alone, only this one can.
  const std::unique_lock alone(jobs_);
  server = instance(nullptr);
  if (auto result = server->run(request, inputs, limits)) return std::move(*result);
  (void)instance(server);
  return {.took_server_down = true};
}

}  // namespace cairn::eval
