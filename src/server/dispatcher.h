// Takes submissions off the queue, gives each to a judge, and stores what comes of it.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "sandbox/stream.h"
#include "server/contest.h"

namespace cairn::server {

class Dispatcher {
 public:
  /// Queues again what an earlier server left running. Its threads work until the process is interrupted.
  Dispatcher(const Settings& settings, const Contest& contest, store::Store& store);
  ~Dispatcher();

  /// Call it when something was queued.
  void wake() { queued_.notify_all(); }

  /// "step", and once cases run "done" and "total". Null unless the submission is running.
  [[nodiscard]] Json progress_of(const std::string& id);

  /// Why nothing can be scored just now, or "".
  [[nodiscard]] std::string trouble();

  struct Counts {
    std::uint64_t attempts = 0;
    std::uint64_t setbacks = 0;
    double judging_seconds = 0;
  };
  /// Since the server started.
  [[nodiscard]] Counts counts();

 private:
  /// A submission that waits, for a cause that is not its own, while those behind it get their turn.
  struct Hold {
    std::string cause;
    double seconds = 1;  ///< It doubles each time.
    sandbox::Deadline until;
  };

  void keep_judging();
  [[nodiscard]] std::optional<store::Claim> claim();
  /// Forgets the folders and the holds of submissions that have ended.
  void sweep();
  /// The judge's last message, or one in its form.
  [[nodiscard]] Json attempt(const store::Claim& claim);
  void conclude(const store::Claim& claim, const Json& ending);
  [[nodiscard]] fs::path folder_of(const store::Claim& claim) const { return work_ / claim.id; }

  const Settings& settings_;
  const Contest& contest_;
  store::Store& store_;
  fs::path work_;

  std::mutex sweeping_;
  std::mutex mutex_;
  std::condition_variable queued_;
  std::map<std::string, Json> progress_;
  std::map<std::string, std::size_t> furthest_;  ///< The most cases that any attempt at a submission has ended.
  std::map<std::string, Hold> holds_;
  Counts counts_;
  std::vector<std::jthread> threads_;
};

}  // namespace cairn::server
