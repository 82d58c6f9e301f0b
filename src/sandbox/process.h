// Starting programs, never through a shell.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "sandbox/stream.h"

namespace cairn::sandbox {

using Environment = std::map<std::string, std::string>;

[[nodiscard]] Environment current_environment();

/// The variable's value in this process, or "".
[[nodiscard]] std::string environment_value(const char* name);

/// The first executable of that name on this process's PATH.
[[nodiscard]] std::optional<fs::path> find_program(const std::string& name);

struct Command {
  std::vector<std::string> arguments;  ///< The first is the program; a bare name is sought on this process's PATH.
  fs::path folder;                     ///< Empty: the current one.
  Environment environment = current_environment();
  std::map<int, int> descriptors;  ///< The child's number for each of ours. 0, 1 and 2 are inherited unless listed.
  bool closes_others = false;      ///< Those that this process inherited, as from the user's shell.

  [[nodiscard]] int first_unlisted_descriptor() const;
};

struct ExitStatus {
  int code = 0;
  int signal = 0;  ///< Not 0 if a signal ended the process.
  bool timed_out = false;

  [[nodiscard]] static ExitStatus from_wait_status(int status);
  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0 && !timed_out; }
  /// "exited with code 2", "was killed by SIGSEGV", "ran past its time limit".
  [[nodiscard]] std::string describe() const;
};

/// A running child. Destruction stops it.
class Process {
 public:
  /// Throws InternalError if the program cannot be started.
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Empty while the child runs.
  [[nodiscard]] std::optional<ExitStatus> poll();

  /// Drains `output` until the child ends, stopping it at the deadline or past `most_output_bytes`, unless that is 0.
  /// Throws Interrupted.
  ExitStatus wait(Capture& output, Deadline deadline, std::uint64_t most_output_bytes = 0);

  /// Sends SIGTERM, and SIGKILL if that has not worked in two seconds.
  void stop();

 private:
  pid_t pid_ = 0;
  std::optional<ExitStatus> status_;
};

struct Completion {
  ExitStatus status;
  std::string output;              ///< Standard output and error together, but for those that the command redirects.
  std::uint64_t output_bytes = 0;  ///< With those that were left out.
};

[[nodiscard]] Completion run(Command command, Deadline deadline = kNever, std::uint64_t most_output_bytes = 0);

/// Runs the command in place of this process. It returns only by throwing InternalError.
[[noreturn]] void replace_process(const std::vector<std::string>& arguments);

}  // namespace cairn::sandbox
