// A task's own code, run in workers that no submission shares.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "eval/arguments.h"
#include "eval/fork_server.h"
#include "eval/result_cache.h"

namespace cairn::eval {

/// What only the task's Python can tell.
struct TaskInterface {
  /// With the reference's defaults filled in. The key is the text of the attrs that a case gives.
  std::map<std::string, Json> attributes;
  bool has_input_hook = false;
  bool can_split = false;  ///< It has `split_axes`.

  /// Those of a case of the task, or of one of its small forms.
  [[nodiscard]] Json attributes_of(const task::Case& of) const;
  /// The attributes and the inputs, by name.
  [[nodiscard]] Json arguments(const task::Case& of, const Inputs& inputs) const;
};

struct Expected {
  std::unique_ptr<sandbox::SharedMemory> memory;
  std::vector<ResultTensor> golden;
  std::optional<std::vector<ResultTensor>> native;
  std::vector<std::string> changed_inputs;  ///< The names of those that the reference wrote to.
};

struct Computation {
  bool narrow_golden = false;  ///< float64 results come back as float32.
  bool may_cache = false;      ///< Not for inputs that will never come again.
};

/// Each call throws Failure if the task's code fails or does not fit this machine. Several threads may call.
class Reference {
 public:
  Reference(const Python& python, const Confinement& confinement, WorkerLimits limits);

  [[nodiscard]] TaskInterface describe(const task::Task& task);

  /// Drawn and then rewritten by the task's `get_input`, or else made from the case's recipe.
  [[nodiscard]] Inputs make_inputs(const task::Task& task, const TaskInterface& interface, const task::Case& of,
                                   std::uint32_t seed);

  [[nodiscard]] Expected compute(const task::Task& task, const Json& arguments, const Inputs& inputs,
                                 const Computation& how);

  /// Runs the module of cairn.worker.jobs that `request["job"]` names.
  [[nodiscard]] WorkerResult run(const task::Task& task, Json request, const sandbox::SharedMemory& inputs);

 private:
  /// Empty if the task has not been described.
  [[nodiscard]] std::string identity_of(const task::Task& task);

  ResultCache cache_ = ResultCache::of_references();
  std::mutex mutex_;
  std::map<fs::path, std::string> identities_;  ///< By reference file: of all the code that computes its results.
  ForkServer server_;
  WorkerLimits limits_;
};

}  // namespace cairn::eval
