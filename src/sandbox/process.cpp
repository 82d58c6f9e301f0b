#include "sandbox/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/interrupt.h"

namespace cairn::sandbox {
namespace {

using std::chrono::milliseconds;

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Whoever started this process may have left SIGCHLD ignored. The kernel then drops the status of every child, and
/// the children inherit that.
void keep_exit_statuses() {
  struct sigaction action{};
  if (::sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) ::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<fs::path> find_program(const std::string& name) {
  for (const std::string& folder : split(environment_value("PATH"), ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (candidate.is_absolute() && ::access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

int Command::first_unlisted_descriptor() const {
  return std::max(descriptors.empty() ? 0 : descriptors.rbegin()->first, STDERR_FILENO) + 1;
}

ExitStatus ExitStatus::from_wait_status(int status) {
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)} : ExitStatus{.code = WEXITSTATUS(status)};
}

std::string ExitStatus::describe() const {
  if (timed_out) return "ran past its time limit";
  if (signal == 0) return fmt::format("exited with code {}", code);
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("was killed by SIG{}", name) : fmt::format("was killed by signal {}", signal);
}

Process::Process(const Command& command) {
  keep_exit_statuses();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  std::vector<Descriptor> staged;  // Moved clear of the numbers they take, so that none overwrites another.
  for (const auto& [theirs, ours] : command.descriptors) {
    staged.emplace_back(::fcntl(ours, F_DUPFD_CLOEXEC, command.descriptors.rbegin()->first + 1));
    posix_spawn_file_actions_adddup2(&actions, staged.back().get(), theirs);
  }
  if (command.closes_others) {
    const int first_unlisted = command.first_unlisted_descriptor();
    for (int fd = STDERR_FILENO + 1; fd < first_unlisted; ++fd) {
      if (!command.descriptors.contains(fd)) posix_spawn_file_actions_addclose(&actions, fd);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, first_unlisted);
  }
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  std::vector<std::string> variables;
  variables.reserve(command.environment.size());
  for (const auto& [name, value] : command.environment) variables.push_back(name + "=" + value);

  errno = posix_spawnp(&pid_, command.arguments.front().c_str(), &actions, nullptr, c_strings(command.arguments).data(),
                       c_strings(variables).data());
  const std::string cause = errno != 0 ? errno_text() : "";
  posix_spawn_file_actions_destroy(&actions);
  if (!cause.empty()) throw InternalError(fmt::format("cannot start {}: {}", command.arguments.front(), cause));
}

Process::~Process() { stop(); }

std::optional<ExitStatus> Process::poll() {
  int status = 0;
  if (!status_ && ::waitpid(pid_, &status, WNOHANG) != 0) status_ = ExitStatus::from_wait_status(status);
  return status_;
}

ExitStatus Process::wait(Capture& output, Deadline deadline, std::uint64_t most_output_bytes) {
  while (!poll()) {
    if (Clock::now() >= deadline) {
      stop();
      status_->timed_out = true;
    } else if (most_output_bytes != 0 && output.total_bytes() > most_output_bytes) {
      stop();
    } else if (output.has_ended()) {
      throw_if_interrupted();
      std::this_thread::sleep_for(milliseconds(1));
    } else {
      pump({&output});
    }
  }
  output.drain();
  throw_if_interrupted();  // Ctrl-C may have reached the child first.
  return *status_;
}

void Process::stop() {
  if (poll()) return;
  ::kill(pid_, SIGTERM);
  for (const Deadline patience = seconds_from_now(2); !poll(); std::this_thread::sleep_for(milliseconds(1))) {
    if (Clock::now() >= patience) ::kill(pid_, SIGKILL);
  }
}

Completion run(Command command, Deadline deadline, std::uint64_t most_output_bytes) {
  Pipe pipe;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) command.descriptors.emplace(stream, pipe.write_end.get());
  Process process(command);
  pipe.write_end.close();
  Capture output(std::move(pipe.read_end), 4 * kMiB);
  const ExitStatus status = process.wait(output, deadline, most_output_bytes);
  return {status, output.text(), output.total_bytes()};
}

void replace_process(const std::vector<std::string>& arguments) {
  ::execvp(arguments.front().c_str(), c_strings(arguments).data());
  throw InternalError(fmt::format("cannot start {}: {}", arguments.front(), errno_text()));
}

}  // namespace cairn::sandbox
