#include "sandbox/gaps.h"

#include "sandbox/broker.h"
#include "sandbox/landlock.h"
#include "sandbox/sandbox.h"

namespace cairn::sandbox {

std::vector<std::string> unenforced(const Policy& policy) {
  if (policy.mechanism == Mechanism::kNone) {
    return {"It can use the network, and all your files and processes.", "It can evade the caps."};
  }
  std::vector<std::string> gaps;
  const auto note = [&](bool is_open, const char* sentence) {
    if (is_open) gaps.emplace_back(sentence);
  };
  const int version = landlock_version(policy);
  const bool is_landlock = policy.mechanism == Mechanism::kLandlock;
  const Mechanism jobs = policy.serves_jobs ? job_mechanism(policy) : policy.mechanism;
  const bool lacks_broker = jobs == Mechanism::kLandlock && !can_broker();

  note(is_landlock, "It can see the names and sizes of files that it cannot read, and the numbers of processes.");
  note(is_landlock && !policy.devices.empty(), "It shares /dev/shm and System V memory with the machine.");
  note(lacks_broker, "It can change the modes and times of files, and the priority of processes, outside its own.");
  note(lacks_broker && version < kLandlockTruncateVersion, "It can truncate files outside its own.");
  note(lacks_broker && version < kLandlockScopeVersion, "It can signal processes outside its own.");
  note(jobs == Mechanism::kNone, "Cases that run at once can reach each other's files and processes.");
  note(!policy.devices.empty() || version < kLeastLandlockVersion, "It can read its own memory through /proc.");
  return gaps;
}

}  // namespace cairn::sandbox
