// A submission's code, run in disposable workers, and what their ending says about it.
#pragma once

#include <string>
#include <vector>

#include "emu/host/call_record.h"
#include "eval/arguments.h"
#include "eval/failure.h"
#include "eval/fork_server.h"
#include "eval/result.h"
#include "eval/settings.h"

namespace cairn::eval {

struct Exports {
  std::vector<std::string> functions;
  std::string torch_version;

  /// The function that implements the task, or "". Letter case and underscores are ignored.
  [[nodiscard]] std::string function_for(const task::Task& task) const;
};

struct Actual {
  std::unique_ptr<sandbox::SharedMemory> memory;
  std::vector<ResultTensor> outputs;
  // On `emu`.
  emu::CallRecord record;
  std::size_t running_threads = 0;  ///< That the call started. It is the worker's word, and only explains.
};

/// What a worker's Python exception says about the submission. It may have failed to compile a kernel as it ran.
[[nodiscard]] Failure failure_of_exception(const std::string& exception, const std::string& traceback,
                                           const std::string& log, bool is_out_of_memory);

class Candidate {
 public:
  /// `package` is imported from, and need not be filled yet. Messages show it as `shown`.
  Candidate(const Python& python, const Confinement& confinement, fs::path package, fs::path shown,
            WorkerLimits limits);

  /// Call it when the package has changed, and no job is running.
  void start_over() { server_.start_over(); }

  /// Imports the package. Throws Failure if that fails.
  /// With `entry`, it imports that file of the package instead, which must export ModelNew.
  [[nodiscard]] Exports describe(const std::string& entry = "");

  /// Calls the function once, and puts its launches, findings, log and profile in `result`.
  /// Throws Failure unless it returned plain tensors on the device, and the emulator vouches for them.
  [[nodiscard]] Actual call(const task::Task& task, const std::string& function, const Json& arguments,
                            const Inputs& inputs, Profiling profiling, CaseResult& result);

 private:
  [[nodiscard]] WorkerResult as_users_result(WorkerResult worker) const;
  [[nodiscard]] std::string as_users_text(std::string_view text) const;
  [[nodiscard]] std::string as_users_file(const std::string& file) const;
  void check_ending(const WorkerResult& worker) const;

  ForkServer server_;
  fs::path package_;
  fs::path shown_;
  WorkerLimits limits_;
};

}  // namespace cairn::eval
