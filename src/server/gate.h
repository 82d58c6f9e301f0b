// What every request passes: the rate limit, its route's token check, and the turning of errors into replies.
#pragma once

#include "server/rate_limiter.h"
#include "server/routes.h"

namespace cairn::server {

class Gate {
 public:
  explicit Gate(const Site& site) : site_(site), limiter_(site.settings.requests_a_minute) {}

  /// They call this object, which must outlast them.
  [[nodiscard]] http::Handlers handlers();

 private:
  void admit(const http::Request& request);
  [[nodiscard]] http::Reply respond(const http::Request& request);
  [[nodiscard]] std::pair<const Route*, Call> authorise(const http::Request& request) const;
  /// In a handler of std::exception: the reply for what was caught.
  [[nodiscard]] http::Reply explain_failure(const http::Request& request);
  [[nodiscard]] http::Reply refuse(const http::Request& request, const Refusal& refusal);
  [[nodiscard]] http::Reply finish(http::Reply reply);

  const Site& site_;
  RateLimiter limiter_;
  std::mutex mutex_;
  std::map<int, std::uint64_t> replies_;
};

}  // namespace cairn::server
