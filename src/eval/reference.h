// A task's own code, run in workers that no submission shares.
#pragma once

#include <map>
#include <optional>

#include "eval/arguments.h"
#include "eval/fork_server.h"

namespace cairn::eval {

/// What only the task's Python can tell.
struct TaskInterface {
  std::map<std::int64_t, Json> attributes;  ///< By case id, with the reference's defaults filled in.
  bool has_input_hook = false;
};

struct Expected {
  std::unique_ptr<sandbox::SharedMemory> memory;
  std::vector<ResultTensor> golden;
  std::optional<std::vector<ResultTensor>> native;
};

/// Each call throws Failure if the task's code fails or does not fit this machine.
class Reference {
 public:
  Reference(const Python& python, const Confinement& confinement, WorkerLimits limits);

  [[nodiscard]] TaskInterface describe(const task::Task& task);

  /// The inputs after the task's `get_input`.
  [[nodiscard]] Inputs rewrite_inputs(const task::Task& task, const task::Case& of, const Inputs& drawn);

  /// With `narrow_golden`, float64 results come back as float32.
  [[nodiscard]] Expected compute(const task::Task& task, const Json& arguments, const Inputs& inputs,
                                 bool narrow_golden);

 private:
  WorkerResult run(const task::Task& task, Json request, const sandbox::SharedMemory& inputs);

  ForkServer server_;
  WorkerLimits limits_;
};

}  // namespace cairn::eval
