// The judge's side of cairn.worker.server: one confined Python that forks a disposable worker for each job.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "emu/events.h"
#include "eval/confinement.h"
#include "sandbox/memory.h"

namespace cairn::eval {

struct WorkerLimits {
  double seconds = 0;
  std::uint64_t memory_bytes = 0;
};

/// All of it but `status` is the worker's own word, to be checked before use.
struct WorkerResult {
  sandbox::ExitStatus status;
  bool over_memory_limit = false;
  bool took_server_down = false;
  Json reply;  ///< Null unless the worker finished and left a JSON object.
  std::string log;
  std::vector<emu::Event> events;
  bool too_many_events = false;
  std::unique_ptr<sandbox::SharedMemory> outputs;  ///< Sealed.
};

class ForkServer {
 public:
  /// Returns at once, while Python loads. `role` is a module of cairn.worker.
  ForkServer(const Python& python, const Confinement& confinement, const std::string& role);
  ~ForkServer();

  /// Runs one job in a new worker; several threads may call it. Nothing that the worker does makes it throw.
  /// Throws InternalError if the server does not start.
  [[nodiscard]] WorkerResult run(const Json& request, const sandbox::SharedMemory& inputs, const WorkerLimits& limits);

 private:
  class Instance;

  /// The running server, started anew if it is `lost`.
  std::shared_ptr<Instance> instance(const std::shared_ptr<Instance>& lost);

  sandbox::Command command_;
  std::mutex mutex_;
  std::shared_ptr<Instance> instance_;
  std::shared_mutex jobs_;
};

}  // namespace cairn::eval
