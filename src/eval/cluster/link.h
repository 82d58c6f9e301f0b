// Calls to a cluster's workers. python/cairn/cluster/driver.py is the other side, and describes the messages.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "eval/announce.h"
#include "eval/settings.h"
#include "sandbox/channel.h"

namespace cairn::eval::cluster {

/// What every worker must have done, in this order, before it gets a case. Each undoes those after it.
enum class Stage : std::uint8_t { kOpen, kLoad, kDismiss };

class Link {
 public:
  /// Joins the cluster and asks it for workers.
  explicit Link(const Settings& settings);

  /// How many cases its workers take at once.
  [[nodiscard]] unsigned lanes() const { return lanes_; }

  /// For all workers, and for any that joins later. The first to finish answers. Throws the Error that they met.
  Json set_up(Stage stage, const Json& request, const Announce& announce);

  /// For one worker, and for another if that one is lost. Null if several were. Several threads may call it.
  [[nodiscard]] Json work(const Json& request);

 private:
  Json call(Json message, const Announce& announce);
  void listen(const std::stop_token& stop);

  sandbox::Child driver_;
  unsigned lanes_ = 1;
  std::mutex mutex_;
  std::condition_variable news_;
  std::uint64_t calls_ = 0;
  std::map<std::uint64_t, Json> replies_;
  std::vector<std::string> steps_;  ///< Not yet announced.
  bool has_ended_ = false;
  std::jthread listener_;
};

}  // namespace cairn::eval::cluster
