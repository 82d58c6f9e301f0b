#include "sandbox/jobs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/keeper.h"
#include "sandbox/memory.h"
#include "sandbox/namespaces.h"
#include "sandbox/socket.h"
#include "sandbox/tree.h"

namespace cairn::sandbox {

bool submit_job(int control, int channel, const Policy& policy, const std::vector<int>& descriptors) {
  const SharedMemory words;
  if (!write_all(words.fd(), join(to_words(policy), {"\0", 1}))) {
    throw InternalError("cannot write a job: " + errno_text());
  }
  std::vector<int> all = descriptors;
  all.insert(all.end(), {words.fd(), channel});
  return send_descriptors(control, all);
}

std::vector<Descriptor> serve_jobs(int control) {
  ::signal(SIGCHLD, SIG_IGN);  // Keepers report for themselves.
  const std::uint64_t shared_bytes = own_resident_bytes();
  while (true) {
    std::vector<Descriptor> descriptors = receive_descriptors(control);
    if (descriptors.empty()) return {};
    const Descriptor channel = std::move(descriptors.back());
    descriptors.pop_back();
    const Policy policy =
        policy_from_words(split(read_file(fmt::format("/proc/self/fd/{}", descriptors.back().get())), '\0'));
    descriptors.pop_back();

    const bool nests = policy.mechanism == Mechanism::kBubblewrap;
    const pid_t keeper = nests ? fork_into_namespaces() : ::fork();
    if (keeper < 0) exit_unconfined(channel.get(), "cannot fork: " + errno_text());
    if (keeper > 0) continue;
    try {
      ::close(control);
      if (nests) mount_job_folders(policy.writable.at(0));
      fork_under_keeper(policy, {.channel = channel.get(), .free_memory_bytes = shared_bytes, .is_job = true});
    } catch (const std::exception& error) {
      exit_unconfined(channel.get(), error.what());
    }
    return descriptors;
  }
}

}  // namespace cairn::sandbox
