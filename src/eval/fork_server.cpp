#include "eval/fork_server.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "sandbox/folders.h"
#include "sandbox/jobs.h"
#include "sandbox/keeper.h"
#include "sandbox/socket.h"

namespace cairn::eval {
namespace {

using sandbox::Cap;
using sandbox::Capture;
using sandbox::Clock;
using sandbox::SharedMemory;
using sandbox::SocketPair;

constexpr int kControlFd = 3;
constexpr std::size_t kLogBytes = 64 * kKiB;
constexpr std::size_t kEventBytes = 64 * kMiB;
constexpr std::size_t kReplyBytes = 16 * kMiB;
constexpr int kReplyDepth = 32;
constexpr double kStartSeconds = 300;
constexpr double kKillSeconds = 10;
constexpr int kMostRehearsals = 3;  // A package may compile once for each floating type.

Json parse_reply(std::string_view text) {
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= kReplyDepth; };
  Json reply = Json::parse(text, is_shallow, /*allow_exceptions=*/false);
  return reply.is_object() ? reply : Json();
}

/// Most of a small job's time goes into copying and freeing the server's page tables, twice. This about halves them.
Confinement on_huge_pages(Confinement server) {
  server.environment.insert({{"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"}, {"PYTHONMALLOC", "malloc"}});
  return server;
}

/// A sparse file costs its maker nothing, and the judge would map all of it.
bool is_longer(const SharedMemory& file, std::uint64_t bytes) {
  struct stat status{};
  return ::fstat(file.fd(), &status) == 0 && static_cast<std::uint64_t>(status.st_size) > bytes;
}

}  // namespace

struct ForkServer::Job {
  const Json& request;
  const SharedMemory& inputs;
  WorkerLimits limits;
  bool prepares = false;
  bool profiles = false;
};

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

  /// Empty if the server or the job's keeper died, or stopped answering, before the job ended.
  std::optional<WorkerResult> run(const Job& job, const JobFolders::Lease& lease) const {
    const Clock::time_point started = Clock::now();
    const Confinement& own = lease.confinement();
    sandbox::Policy policy = own.policy;
    policy.mechanism = sandbox::job_mechanism(policy);
    policy.caps[Cap::kMemory] = job.limits.memory_bytes;

    Json message = {{"request", job.request}, {"environment", own.environment}};
    if (!own.package.empty()) message["request"]["folder"] = own.package;
    const fs::path profile_folder = own.home / ".cairn-profile";
    if (job.profiles) message["environment"][emu::profile::kVariable] = profile_folder;
    const SharedMemory request_file;
    if (!write_all(request_file.fd(), dump_json(message))) throw InternalError("cannot write a job: " + errno_text());
    SharedMemory reply_file;
    WorkerResult result{.outputs = std::make_unique<SharedMemory>()};
    SocketPair channel;
    sandbox::Pipe log_pipe;
    sandbox::Pipe event_pipe;
    // In the order of cairn.worker.server.Job.
    if (!sandbox::submit_job(control_.fd(), channel.theirs.get(), policy,
                             {request_file.fd(), reply_file.fd(), log_pipe.write_end.get(), event_pipe.write_end.get(),
                              job.inputs.fd(), result.outputs->fd()})) {
      return std::nullopt;
    }
    for (Descriptor* sent : {&channel.theirs, &log_pipe.write_end, &event_pipe.write_end}) sent->close();

    Capture channel_text(std::move(channel.ours), 4 * kKiB);
    Capture log(std::move(log_pipe.read_end), kLogBytes);
    Capture events(std::move(event_pipe.read_end), kEventBytes);
    const auto is_flooding = [&] { return policy.caps.is_passed(Cap::kOutput, log.total_bytes()); };
    bool is_stopping = false;
    bool timed_out = false;
    for (auto deadline = sandbox::seconds_from_now(job.limits.seconds); !channel_text.has_ended();) {
      if (is_stopping && Clock::now() > deadline) return std::nullopt;
      if (!is_stopping && (is_flooding() || Clock::now() > deadline)) {
        is_stopping = true;
        timed_out = !is_flooding();
        ::shutdown(channel_text.fd(), SHUT_WR);
        deadline = sandbox::seconds_from_now(kKillSeconds);
      }
      sandbox::pump({&channel_text, &log, &events});
    }
    std::optional<sandbox::Ending> ending = sandbox::parse_ending(channel_text.text());
    if (!ending) return std::nullopt;

    if (is_flooding()) ending->exceeded = Cap::kOutput;
    result.was_killed = !ending->exceeded && !is_stopping && ending->status.signal == SIGKILL;
    if (result.was_killed) ending->exceeded = Cap::kMemory;
    if (is_longer(*result.outputs, job.limits.memory_bytes)) ending->exceeded = Cap::kMemory;
    result.status = ending->status;
    result.status.timed_out = timed_out;
    result.seconds = sandbox::seconds_since(started);
    result.log = lease.as_shared(log.text());
    result.events = emu::parse_events(events.text());
    for (emu::Event& event : result.events) std::visit([&](auto& known) { relocate(known, lease); }, event);
    result.too_many_events = events.is_cut();
    if (job.profiles) result.profile = take_profile(profile_folder, lease);
    if (!ending->exceeded && result.status.succeeded() && !is_longer(reply_file, kReplyBytes) && reply_file.seal() &&
        result.outputs->seal()) {
      result.reply = parse_reply(lease.as_shared(reply_file.text()));
    }
    const bool has_failed = result.reply.is_null() || result.reply.contains("exception");
    if (has_failed && !ending->exceeded && sandbox::blames_descriptor_cap(result.log + dump_json(result.reply))) {
      ending->exceeded = Cap::kDescriptors;
    }
    result.over_memory_limit = ending->exceeded == Cap::kMemory;
    if (ending->exceeded && !result.over_memory_limit) result.excess = policy.caps.describe_excess(*ending->exceeded);
    result.is_worth_rehearsing = !has_failed && lease.has_news();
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

  template <class Event>
  static void relocate(Event& event, const JobFolders::Lease& lease) {
    if constexpr (requires { event.file; }) event.file = lease.as_shared(event.file);
    if constexpr (requires { event.notes; }) {
      for (emu::Note& note : event.notes) relocate(note, lease);
    }
  }

  /// It removes the folder, which would pass for files that later jobs need.
  static emu::profile::Profile take_profile(const fs::path& folder, const JobFolders::Lease& lease) {
    if (std::error_code absent; fs::canonical(folder, absent) != folder) return {};  // The worker may leave a link.
    emu::profile::Profile profile = read_profile(folder, emu::profile::Processes::kLast);
    sandbox::remove_folder(folder);
    each_place(profile, [&](emu::profile::Place& place) { relocate(place, lease); });
    return profile;
  }

  sandbox::Process process_;
  Capture control_;
  Capture log_;
};

ForkServer::ForkServer(const Python& python, const Confinement& confinement, const std::string& role)
    : folders_(confinement),
      // From a folder that workers cannot write, as -m puts the current one on the path of a restarted server.
      command_(on_huge_pages(folders_.for_server())
                   .command({python.program, "-m", "cairn.worker.server", role,
                             installation_root() / "bin" / "libcairn_jobs.so"},
                            "/usr")),
      instance_(std::make_shared<Instance>(command_)) {}

ForkServer::~ForkServer() = default;

std::shared_ptr<ForkServer::Instance> ForkServer::instance(const std::shared_ptr<Instance>& lost) {
  const std::lock_guard lock(mutex_);
  if (instance_ == lost) instance_ = std::make_shared<Instance>(command_);
  instance_->wait_until_ready();
  return instance_;
}

std::optional<WorkerResult> ForkServer::attempt(const Job& job) {
  const std::shared_ptr<Instance> server = instance(nullptr);
  JobFolders::Lease lease(folders_, job.prepares);
  std::optional<WorkerResult> result = server->run(job, lease);
  if (!result) (void)instance(server);
  // A worker that was stopped may have left half a file.
  if (result && job.prepares && result->reply.is_object() && result->excess.empty()) lease.keep();
  return result;
}

WorkerResult ForkServer::run(const Job& job) {
  {
    const std::shared_lock beside_others(jobs_);
    if (auto result = attempt(job); result && !result->was_killed) return std::move(*result);
  }
  // Any of the jobs that ran may have used up the memory or, without a sandbox, killed the server. Alone, only this
  // can.
  const std::unique_lock alone(jobs_);
  if (auto result = attempt(job)) return std::move(*result);
  return {.took_server_down = true};
}

WorkerResult ForkServer::run(const Json& request, const SharedMemory& inputs, const WorkerLimits& limits,
                             bool profiles) {
  return run({request, inputs, limits, /*prepares=*/false, profiles});
}

WorkerResult ForkServer::prepare(const Json& request, std::uint64_t input_bytes, const WorkerLimits& limits) {
  SharedMemory zeros(input_bytes);
  if (!zeros.seal()) throw InternalError("cannot seal shared memory: " + errno_text());
  return run({request, zeros, limits, /*prepares=*/true});
}

void ForkServer::rehearse(const std::string& subject, const Json& request, std::uint64_t input_bytes,
                          WorkerLimits limits, const WorkerResult& real) {
  if (!real.is_worth_rehearsing) return;
  if (const std::lock_guard lock(mutex_); ++rehearsals_[subject] > kMostRehearsals) return;
  limits.seconds = std::min(limits.seconds, 2 * real.seconds + kKillSeconds);  // A loop may never end on zeros.
  (void)prepare(request, input_bytes, limits);
}

}  // namespace cairn::eval
