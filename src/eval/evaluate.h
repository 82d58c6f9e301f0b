// `cairn eval`: build a submission, then run and judge its cases.
#pragma once

#include <functional>
#include <memory>

#include "eval/announce.h"
#include "eval/result.h"
#include "eval/settings.h"

namespace cairn::eval {

class OpenSuite;

/// Calls never overlap, though they come from several threads.
struct Observer {
  Announce announce;
  /// `done` of the run's `total` cases have ended.
  std::function<void(const CaseResult& result, std::size_t done, std::size_t total)> case_ended;
  /// Stores the reports in Settings::out. Until it returns, the run can be resumed.
  std::function<void(const RunResult&)> publish;
  /// If set, the first worker that computes with floats leaves its tape there.
  fs::path tape_folder;
};

/// Tasks that state no version are known by their content.
[[nodiscard]] std::string version_of(const task::Suite& suite);

/// "emu", "npu" or "cuda". This machine's devices say nothing of a cluster's, so there "auto" is "emu".
[[nodiscard]] std::string choose_target(const Settings& settings);

/// What the submission does wrong comes back in the result. Bad settings and tasks throw an Error.
[[nodiscard]] RunResult evaluate(Settings settings, const Observer& observer);

/// Evaluates one submission folder again and again while it is edited. The tasks are read once, a real device is
/// reserved and surveyed once, and on `emu` the workers' servers import PyTorch once.
class Session {
 public:
  /// The submission need not exist yet. Throws as `evaluate` does.
  Session(Settings settings, const Announce& announce);
  ~Session();

  [[nodiscard]] OpenSuite& tasks();

  /// Changes with the settings, the device and the parts of Cairn that a case's result depends on.
  [[nodiscard]] std::string identity();

  /// `chosen` are copies of some of those tasks, each with the cases to run.
  [[nodiscard]] RunResult evaluate(std::vector<task::Task> chosen, const Observer& observer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn::eval
