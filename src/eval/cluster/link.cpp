#include "eval/cluster/link.h"

#include "base/error.h"
#include "eval/python.h"
#include "sandbox/interrupt.h"

namespace cairn::eval::cluster {

Link::Link(const Settings& settings)
    : driver_({.arguments = {find_python().program, "-m", "cairn.cluster.driver"}, .folder = "/usr"}),
      listener_(std::bind_front(&Link::listen, this)) {
  const auto& [address, most_workers, worker_cpus] = settings.cluster;
  lanes_ = call({{"join",
                  {{"address", address},
                   {"target", settings.target},
                   {"most_workers", most_workers},
                   {"worker_cpus", worker_cpus}}}},
                {});
}

Json Link::set_up(Stage stage, const Json& request, const Announce& announce) {
  return call({{"stage", stage}, {"request", request}}, announce);
}

Json Link::work(const Json& request) { return call({{"request", request}}, {}); }

Json Link::call(Json message, const Announce& announce) {
  std::unique_lock lock(mutex_);
  const std::uint64_t id = ++calls_;
  message["id"] = id;
  steps_.clear();
  lock.unlock();
  driver_.channel().send(message);
  for (lock.lock(); !replies_.contains(id); news_.wait_for(lock, std::chrono::milliseconds(100))) {
    sandbox::throw_if_interrupted();
    if (has_ended_)
      throw InternalError("the connection to the Ray cluster was lost. The same command resumes the run.");
    for (const std::string& step : std::exchange(steps_, {})) {
      if (announce) announce(step);
    }
  }
  Json reply = std::move(replies_.extract(id).mapped());
  if (reply.contains("error")) throw Error(reply.at("code").get<ExitCode>(), reply["error"].get<std::string>());
  return std::move(reply["value"]);
}

void Link::listen(const std::stop_token& stop) {
  sandbox::Channel& channel = driver_.channel();
  try {
    while (!stop.stop_requested() && !channel.has_ended()) {
      std::optional<Json> message = channel.receive(sandbox::seconds_from_now(0.05));
      if (!message) continue;
      const std::lock_guard lock(mutex_);
      if (message->contains("step")) {
        steps_.push_back(message->at("step"));
      } else {
        const std::uint64_t id = message->at("id");
        replies_[id] = std::move(*message);
      }
      news_.notify_all();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): each caller reports the interrupt or the loss.
  }
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
}

}  // namespace cairn::eval::cluster
