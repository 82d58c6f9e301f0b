// cairn-confine OWNER_PID CHANNEL_FD POLICY... -- COMMAND...
//
// Runs the command under the policy, and is its keeper.
//
// cairn-confine --try-namespaces FOLDER
//
// Succeeds if a job server could give a job with that folder namespaces of its own.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/keeper.h"
#include "sandbox/namespaces.h"

namespace cairn::sandbox {
namespace {

int try_namespaces(const fs::path& folder) {
  const pid_t child = fork_into_namespaces();
  if (child == 0) {
    mount_job_folders(folder);
    return 0;
  }
  int status = 0;
  return child > 0 && ::waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}

}  // namespace
}  // namespace cairn::sandbox

int main(int argc, char** argv) {
  using namespace cairn::sandbox;
  const std::vector<std::string> words(argv + 1, argv + argc);
  Keeping keeping;
  try {
    if (words.at(0) == "--try-namespaces") return try_namespaces(words.at(1));
    keeping = {.owner = std::stoi(words.at(0)), .channel = std::stoi(words.at(1))};
    const auto divide = std::ranges::find(words, "--");
    if (words.end() - divide < 2) throw std::invalid_argument("no command");
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    fork_under_keeper(policy_from_words({words.begin() + 2, divide}), keeping);
    ::close(std::exchange(keeping.channel, -1));
    replace_process({divide + 1, words.end()});
  } catch (const std::exception& error) {
    exit_unconfined(keeping.channel, error.what());
  }
}
