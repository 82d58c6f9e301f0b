// cairn-confine OWNER_PID [--read PATH | --write PATH]... -- COMMAND...
//
// Runs the command, under Landlock if any path is given, and ends all that it started when it ends, when
// SIGTERM arrives or when the owner dies. It watches from outside the sandbox, so a spinning command cannot stall it.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>

#include "base/error.h"
#include "sandbox/process.h"
#include "sandbox/restrict.h"

namespace cairn::sandbox {
namespace {

struct Request {
  pid_t owner = 0;
  std::vector<fs::path> readable;
  std::vector<fs::path> writable;
  std::vector<std::string> command;
};

Request parse(const std::vector<std::string>& arguments) {
  Request request{.owner = std::stoi(arguments.at(0))};
  std::size_t at = 1;
  for (; arguments.at(at) != "--"; at += 2) {
    (arguments[at] == "--write" ? request.writable : request.readable).emplace_back(arguments.at(at + 1));
  }
  request.command.assign(arguments.begin() + at + 1, arguments.end());
  return request;
}

[[noreturn]] void start_command(const Request& request) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (!request.readable.empty()) {
    restrict_files(request.readable, request.writable);
    restrict_system_calls();
  }
  replace_process(request.command);
}

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
    std::string status;  // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    std::getline(std::ifstream(entry.path() / "stat"), status, '\0');
    const std::size_t name_end = status.rfind(") ");
    if (name_end != std::string::npos && std::strtol(status.c_str() + name_end + 3, nullptr, 10) == ::getpid()) {
      children.push_back(std::stoi(status));
    }
  }
  return children;
}

/// Orphans become our children, so this reaches even those that left the process group.
void end_descendants() {
  while (::waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (const pid_t child : own_children()) ::kill(child, SIGKILL);
    ::waitpid(-1, nullptr, 0);
  }
}

int supervise(const Request& request) {
  ::setsid();  // Away from the terminal: only the owner decides what Ctrl-C does.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const rlimit no_core_files{};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  sigprocmask(SIG_BLOCK, &awaited, &original);

  const pid_t child = ::fork();
  if (child < 0) throw InternalError("cannot fork: " + errno_text());
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &original, nullptr);
    start_command(request);
  }
  ::close_range(STDERR_FILENO + 1, ~0U, 0);  // So that the owner sees its pipes end with the command.

  ExitStatus status{.signal = SIGTERM};
  const timespec owner_check{.tv_nsec = 200'000'000};
  while (::getppid() == request.owner && ::sigtimedwait(&awaited, nullptr, &owner_check) != SIGTERM) {
    int wait_status = 0;
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, &wait_status, WNOHANG)) > 0 && ended != child) continue;
    if (ended == child) {
      status = ExitStatus::from_wait_status(wait_status);
      break;
    }
  }
  end_descendants();
  return status.signal != 0 ? 128 + status.signal : status.code;
}

}  // namespace
}  // namespace cairn::sandbox

int main(int argc, char** argv) {
  try {
    return cairn::sandbox::supervise(cairn::sandbox::parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn-confine: %s\n", error.what());
    return 126;
  }
}
