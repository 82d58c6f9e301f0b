#include "eval/isolation.h"

#include <algorithm>

#include "sandbox/gaps.h"
#include "sandbox/landlock.h"

namespace cairn::eval {
namespace {

using sandbox::Mechanism;

Json describe_caps(const sandbox::Caps& caps, double seconds) {
  Json described = {{"seconds", number_to_json(seconds)}};
  for (const sandbox::Cap cap : sandbox::kCaps) described[std::string(sandbox::cap_name(cap))] = caps[cap];
  return described;
}

}  // namespace

Confinement for_submission(Confinement confinement, const Settings& settings, const task::Suite& suite) {
  std::vector<fs::path> hidden = {settings.tasks, settings.out, settings.private_folder, suite.root};
  for (const task::Task& task : suite.tasks) {
    if (!task.is_model()) hidden.push_back(task.folder);
  }
  for (const fs::path& path : hidden) {
    if (!path.empty()) confinement.policy.hidden.push_back(fs::weakly_canonical(fs::absolute(path)));
  }
  confinement.policy.caps = confinement.policy.caps.overridden_by(settings.caps);
  return confinement;
}

Submission without_tasks(Submission submission, const Settings& settings, const task::Suite& suite) {
  if (settings.tasks.empty() || std::ranges::any_of(suite.tasks, &task::Task::is_model)) return submission;
  std::vector<fs::path> folders = {fs::canonical(settings.tasks)};
  for (const task::Task& task : suite.tasks) folders.push_back(fs::canonical(task.folder));
  std::erase_if(folders, [&](const fs::path& folder) { return is_within(submission.folder, folder); });
  std::erase_if(submission.files, [&](const auto& file) {
    const fs::path path = submission.folder / file.first;
    return std::ranges::any_of(folders, [&](const fs::path& folder) { return is_within(path, folder); });
  });
  return submission;
}

Json describe_isolation(sandbox::Policy policy, const Settings& settings, Workers workers) {
  policy.serves_jobs = workers == Workers::kOneForEachCase;
  const Mechanism between_cases = policy.serves_jobs ? sandbox::job_mechanism(policy) : Mechanism::kNone;
  const bool is_confined = policy.mechanism != Mechanism::kNone;
  const int version = sandbox::landlock_version(policy);
  const bool uses_landlock = version >= sandbox::kLeastLandlockVersion &&
                             (policy.mechanism == Mechanism::kLandlock || between_cases != Mechanism::kNone);
  std::vector<std::string> gaps = sandbox::unenforced(policy);
  if (!policy.serves_jobs) gaps.emplace_back("Cases share a worker and its folders.");

  sandbox::Caps case_caps = policy.caps;
  if (policy.serves_jobs) case_caps[sandbox::Cap::kMemory] = settings.memory_bytes;
  return {{"mechanism", sandbox::mechanism_name(policy.mechanism)},
          {"filter", is_confined ? "seccomp" : "none"},
          {"landlock_version", uses_landlock ? Json(version) : Json()},
          {"between_cases",
           between_cases == Mechanism::kBubblewrap ? "namespaces" : sandbox::mechanism_name(between_cases)},
          {"build_caps", describe_caps(policy.caps, settings.build_timeout_seconds)},
          {"case_caps", describe_caps(case_caps, settings.case_timeout_seconds)},
          {"not_enforced", gaps}};
}

}  // namespace cairn::eval
