// The judge's side of cairn.worker.server: one confined Python that forks a disposable worker for each job.
// A worker can reach neither the server nor another worker, and what it writes is thrown away with it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "base/json.h"
#include "emu/events.h"
#include "emu/profile/records.h"
#include "eval/confinement.h"
#include "eval/job_folders.h"
#include "sandbox/memory.h"

namespace cairn::eval {

/// The other caps are the confinement's.
struct WorkerLimits {
  double seconds = 0;
  std::uint64_t memory_bytes = 0;  ///< Beside the server's.
};

/// `reply`, `log`, `events`, `profile` and `outputs` are the worker's own word, to be checked before use.
struct WorkerResult {
  sandbox::ExitStatus status;
  bool over_memory_limit = false;
  std::string excess;  ///< If it passed another cap: "ran more than 64 processes at once (--cap processes)".
  bool took_server_down = false;
  bool was_killed = false;           ///< By something outside Cairn, such as the kernel when it is short of memory.
  bool is_worth_rehearsing = false;  ///< It ended well, and made files that later jobs would have to make again.
  double seconds = 0;
  Json reply;  ///< Null unless the worker finished and left a JSON object.
  std::string log;
  std::vector<emu::Event> events;
  bool too_many_events = false;
  emu::profile::Profile profile;
  std::unique_ptr<sandbox::SharedMemory> outputs;  ///< Sealed.
};

class ForkServer {
 public:
  /// Returns at once, while Python loads. `role` is a module of cairn.worker, or has a dot and is any module.
  ForkServer(const Python& python, const Confinement& confinement, const std::string& role);
  ~ForkServer();

  /// Runs one job in a new worker; several threads may call it. The request's "folder" is set to the worker's copy of
  /// the package. Nothing that the worker does makes it throw. Throws InternalError if the server does not start.
  [[nodiscard]] WorkerResult run(const Json& request, const sandbox::SharedMemory& inputs, const WorkerLimits& limits,
                                 bool profiles = false);

  /// As `run`, but the inputs are all zeros and every later job starts with the files that this one leaves.
  [[nodiscard]] WorkerResult prepare(const Json& request, std::uint64_t input_bytes, const WorkerLimits& limits);

  /// Repeats a job that `is_worth_rehearsing` by `prepare`, so that a package which compiles on its first call does
  /// not do so in every case. The request must hold no secret. Each `subject` gets only a few.
  void rehearse(const std::string& subject, const Json& request, std::uint64_t input_bytes, WorkerLimits limits,
                const WorkerResult& real);

  /// Forgets what `prepare` and `rehearse` left. No job may be running.
  void start_over() {
    folders_.forget_kept();
    rehearsals_.clear();
  }

 private:
  class Instance;
  struct Job;

  WorkerResult run(const Job& job);
  std::optional<WorkerResult> attempt(const Job& job);

  /// The running server, started anew if it is `lost`.
  std::shared_ptr<Instance> instance(const std::shared_ptr<Instance>& lost);

  JobFolders folders_;
  sandbox::Command command_;
  std::mutex mutex_;
  std::shared_ptr<Instance> instance_;
  std::shared_mutex jobs_;
  std::map<std::string, int> rehearsals_;
};

}  // namespace cairn::eval
