// What this machine's executors share: the built package, and which of its functions serves each task.
#pragma once

#include <map>

#include "eval/build.h"
#include "eval/case_runner.h"
#include "eval/executor.h"

namespace cairn::eval {

class LocalExecutor : public Executor {
 public:
  explicit LocalExecutor(OpenSuite& tasks) : tasks_(tasks) {}

  [[nodiscard]] Loaded load(const Workload& workload) final;
  [[nodiscard]] std::uint64_t memory_bytes(const task::Task& task, const task::Case& full) const final;

 protected:
  /// Fills `package_`, starts the workers, and sets the build, isolation, device and identity of `loaded`.
  virtual void build(const Workload& workload, Loaded& loaded) = 0;
  /// Imports the package, or that file of it. Throws Failure.
  [[nodiscard]] virtual Exports describe(const std::string& entry) = 0;
  [[nodiscard]] virtual std::uint64_t working_bytes(const Operator& op, const task::Case& form) const = 0;

  /// Python and Cairn, for the submission's code. `home` names a folder in the scratch folder.
  [[nodiscard]] Confinement confinement(const char* home) const;
  [[nodiscard]] BuildRequest build_request(const Workload& workload, Confinement builder, std::string identity) const;
  [[nodiscard]] fs::path objects_folder(const Workload& workload) const;
  [[nodiscard]] const Operator& operator_of(const task::Task& task) const { return operators_.at(&task); }

  OpenSuite& tasks_;
  const Settings& settings_ = tasks_.settings();
  sandbox::Mechanism mechanism_ = tasks_.mechanism();
  const Python& python_ = tasks_.python();
  TempDir scratch_;
  fs::path package_ = scratch_.path() / "package";

 private:
  class Importer;

  std::map<const task::Task*, Operator> operators_;
};

}  // namespace cairn::eval
