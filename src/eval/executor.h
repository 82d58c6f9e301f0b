// Where a submission is built and its cases run: this machine's emulator, its real devices, or a cluster.
#pragma once

#include <memory>
#include <optional>

#include "eval/announce.h"
#include "eval/failure.h"
#include "eval/open_suite.h"
#include "eval/submission.h"

namespace cairn::eval {

struct Workload {
  const Submission& submission;
  const task::Suite& suite;  ///< Some of the open tasks, each with the cases to run.
  const Announce& announce;
  fs::path tape_folder;  ///< As Observer's.
};

/// What came of building and importing a submission.
struct Loaded {
  struct Task {
    bool is_exported = true;
    std::optional<Failure> failure;  ///< It stands for all the task's cases.
  };

  BuildResult build;
  std::vector<Task> tasks;  ///< As in the workload's suite.
  std::string sandbox;
  Json isolation;
  std::string python_version;
  std::string torch_version;
  std::optional<silicon::DeviceFacts> device;
  std::string identity;  ///< Changes with all of the machine that a case's result depends on.
};

class Executor {
 public:
  virtual ~Executor() = default;

  /// Changes with the device and the Python.
  [[nodiscard]] virtual std::string identity() const = 0;

  /// The workload's suite must last until `unload`. Throws InputError if the submission serves none of its tasks.
  [[nodiscard]] virtual Loaded load(const Workload& workload) = 0;

  /// How many cases to run at once.
  [[nodiscard]] virtual unsigned lanes() const = 0;
  /// The most of this machine's memory that the case takes.
  [[nodiscard]] virtual std::uint64_t memory_bytes(const task::Task& task, const task::Case& full) const = 0;

  /// For a task that loaded. Whatever the submission does becomes the outcome. Several threads may call it.
  [[nodiscard]] virtual CaseResult run(const task::Task& task, const task::Case& full) = 0;

  // On a real device, after the last case: as silicon::Bench's.
  virtual void dismiss_submission() {}
  virtual void add_baseline(const task::Task& /*task*/, const task::Case& /*full*/, CaseResult& /*result*/) {}

  virtual void unload() {}
};

/// The executor that the settings of `tasks` ask for. It reserves the real devices, and opens `tasks` again if they
/// tell the chip, since the anchors depend on that.
[[nodiscard]] std::unique_ptr<Executor> open_executor(std::optional<OpenSuite>& tasks, const Announce& announce);

}  // namespace cairn::eval
