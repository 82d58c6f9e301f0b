#include "eval/silicon/device_worker.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "eval/failure.h"
#include "sandbox/keeper.h"
#include "sandbox/socket.h"
#include "toolchain/diagnostics.h"

namespace cairn::eval::silicon {
namespace {

using sandbox::Capture;
using sandbox::Clock;
using sandbox::SharedMemory;

constexpr int kControlFd = 3;
constexpr int kKeeperFd = 4;
constexpr std::size_t kLogBytes = 64 * kKiB;
constexpr std::size_t kReplyBytes = 16 * kMiB;
constexpr int kReplyDepth = 32;
/// For commands that run none of the submission's code. Reading a profile can take minutes.
constexpr double kHarnessSeconds = 600;

double now_us() { return std::chrono::duration<double, std::micro>(Clock::now().time_since_epoch()).count(); }

Json parse_reply(std::string_view text) {
  if (text.size() > kReplyBytes) return nullptr;
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= kReplyDepth; };
  return Json::parse(text, is_shallow, /*allow_exceptions=*/false);
}

std::string text_of(const Json& reply, const char* key) {
  return reply.contains(key) && reply[key].is_string() ? reply[key].get<std::string>() : "";
}

bool is_set(const Json& reply, const char* key) { return reply.contains(key) && reply[key] == true; }

std::vector<std::string> names_in(const Json& reply, const char* key) {
  std::vector<std::string> names;
  for (const Json& name : reply.value(key, Json::array())) {
    if (name.is_string()) names.push_back(name);
  }
  return names;
}

}  // namespace

class DeviceWorker::Instance {
 public:
  explicit Instance(const Setup& setup) : Instance(setup, {}, {}, {}) {}

  /// Empty once the worker has answered; else how it ended. What it prints is added to `log`.
  std::optional<sandbox::Ending> run(std::span<const int> descriptors, double seconds, std::string& log) {
    Capture answer(Descriptor(::fcntl(control_.get(), F_DUPFD_CLOEXEC, 0)), kKiB);
    Capture printed(Descriptor(::fcntl(output_.get(), F_DUPFD_CLOEXEC, 0)), kLogBytes);
    const sandbox::Deadline deadline = sandbox::seconds_from_now(seconds);
    const bool is_sent = sandbox::send_descriptors(control_.get(), descriptors);
    while (is_sent && answer.text().empty() && !answer.has_ended() && Clock::now() < deadline && !process_.poll())
      sandbox::pump({&answer, &printed});

    std::optional<sandbox::Ending> ending;
    if (answer.text().empty()) {
      const bool timed_out = Clock::now() >= deadline;
      const sandbox::ExitStatus keepers =
          process_.wait(printed, sandbox::seconds_from_now(timed_out ? 0 : kExitSeconds));
      keeper_.drain();
      ending = sandbox::parse_ending(keeper_.text()).value_or(sandbox::Ending{keepers});
      ending->status.timed_out = timed_out;
    }
    if (log.size() < kLogBytes) log += printed.text();
    return ending;
  }

 private:
  static constexpr double kExitSeconds = 5;

  Instance(const Setup& setup, sandbox::SocketPair control, sandbox::SocketPair keeper, sandbox::Pipe output)
      // From a folder that workers cannot write, as -m puts the current one on the path.
      : process_(sandbox::confine({.arguments = {setup.python.program, "-m", "cairn.silicon"},
                                   .folder = "/usr",
                                   .environment = setup.confinement.environment,
                                   .descriptors = {{STDOUT_FILENO, output.write_end.get()},
                                                   {STDERR_FILENO, output.write_end.get()},
                                                   {kControlFd, control.theirs.get()},
                                                   {kKeeperFd, keeper.theirs.get()}}},
                                  setup.confinement.policy, kKeeperFd)),
        control_(std::move(control.ours)),
        output_(std::move(output.read_end)),
        keeper_(std::move(keeper.ours), 4 * kKiB) {}

  sandbox::Process process_;
  Descriptor control_;
  Descriptor output_;
  Capture keeper_;
};

DeviceWorker::DeviceWorker(Setup setup) : setup_(std::move(setup)), instance_(std::make_unique<Instance>(setup_)) {}

DeviceWorker::~DeviceWorker() = default;

void DeviceWorker::discard() {
  instance_.reset();
  facts_ = nullptr;
}

std::string DeviceWorker::take_log() { return as_users_text(std::exchange(log_, "")); }

std::string DeviceWorker::as_users_text(std::string_view text) const {
  std::string plain = toolchain::strip_colours(text);
  if (setup_.package.empty()) return plain;
  return replace_all(plain, (setup_.package / "").native(), (setup_.shown / "").native());
}

const Json& DeviceWorker::open() {
  if (is_open()) return facts_;
  if (!instance_) instance_ = std::make_unique<Instance>(setup_);
  Json request = {{"target", setup_.target.name}, {"device", setup_.device}};
  if (!setup_.package.empty()) request["allowed"] = allowed_operators();
  const std::string earlier_log = std::exchange(log_, "");
  Json reply;
  try {
    reply = exchange("open", request, SharedMemory(), kHarnessSeconds).reply;
  } catch (const Failure& failure) {
    // PyTorch imports a device's plug-in by itself, so a broken one ends Python before the first command.
    throw InternalError(fmt::format("the worker for {}:{} did not start: {}\n{}", setup_.target.name, setup_.device,
                                    failure.what(), failure.details));
  }
  log_ = earlier_log;
  if (reply.contains("exception")) {
    discard();
    const std::string exception = text_of(reply, "exception");
    throw NotSupportedError(fmt::format("cannot open {}:{}: {}", setup_.target.name, setup_.device,
                                        first_line(exception.substr(exception.find(": ") + 2))));
  }
  return facts_ = std::move(reply);
}

Answer DeviceWorker::exchange(const std::string& command, Json request, const SharedMemory& inputs, double seconds) {
  request["command"] = command;
  request["folder"] = setup_.package;
  const SharedMemory request_file;
  if (!write_all(request_file.fd(), dump_json(request))) throw InternalError("cannot write a command: " + errno_text());
  SharedMemory reply_file;
  Answer answer{.outputs = std::make_unique<SharedMemory>()};
  const std::array descriptors = {request_file.fd(), reply_file.fd(), inputs.fd(), answer.outputs->fd()};

  answer.exchange.sent_us = now_us();
  const std::optional<sandbox::Ending> ending = instance_->run(descriptors, seconds, log_);
  answer.exchange.answered_us = now_us();
  if (!ending && reply_file.seal() && answer.outputs->seal()) answer.reply = parse_reply(reply_file.text());
  if (answer.reply.is_object()) return answer;

  discard();
  if (!ending) throw Failure(Outcome::kCrash, "the worker's reply is malformed");
  if (ending->status.timed_out)
    throw Failure(Outcome::kTimeout, fmt::format("still running after {} s (--timeout)", seconds));
  if (ending->exceeded) {
    throw Failure(ending->exceeded == sandbox::Cap::kMemory ? Outcome::kOutOfMemory : Outcome::kOverLimit,
                  "the worker " + setup_.confinement.policy.caps.describe_excess(*ending->exceeded));
  }
  throw Failure(Outcome::kCrash, fmt::format("the worker {} before it gave a result", ending->status.describe()),
                last_lines(as_users_text(log_), 20));
}

Answer DeviceWorker::ask(const std::string& command, Json request, const SharedMemory& inputs) {
  (void)open();
  const bool runs_called_code = command == "call" || command == "describe";
  Answer answer =
      exchange(command, std::move(request), inputs, runs_called_code ? setup_.call_seconds : kHarnessSeconds);
  if (const std::vector<std::string> replaced = names_in(answer.reply, "replaced"); !replaced.empty()) {
    discard();
    throw Failure::refusal("W6", Outcome::kRuleBroken,
                           fmt::format("the submission replaced {:.300}", join(replaced, ", ")));
  }
  if (answer.reply.contains("exception")) fail(answer.reply);
  return answer;
}

void DeviceWorker::fail(const Json& reply) {
  const std::string exception(first_line(as_users_text(text_of(reply, "exception"))));
  const std::string traceback = as_users_text(text_of(reply, "traceback"));
  if (!is_set(reply, "device_works")) {
    discard();
    throw Failure(Outcome::kDeviceFault, exception, traceback);
  }
  const bool is_out_of_memory = is_set(reply, "out_of_device_memory") || is_set(reply, "out_of_memory");
  if (is_set(reply, "in_harness")) {
    discard();
    if (is_out_of_memory) throw Failure(Outcome::kTooLarge, "too large for this device: " + exception, traceback);
    throw Failure(Outcome::kCairnFailed, exception, traceback);
  }
  if (is_out_of_memory) {
    discard();
    throw Failure(Outcome::kOutOfMemory, exception, traceback);
  }
  // The refusal's own words may be lost on their way through C++.
  if (const std::vector<std::string> refused = names_in(reply, "refused"); !refused.empty()) {
    throw Failure::refusal(
        "W10", Outcome::kException,
        fmt::format("{:.100} is a built-in operator. A submission must launch its own kernels.", refused.back()),
        traceback);
  }
  throw Failure(Outcome::kException, exception, traceback);
}

}  // namespace cairn::eval::silicon
