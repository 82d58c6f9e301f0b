// What every route works with.
#pragma once

#include "http/listener.h"
#include "server/contest.h"
#include "server/dispatcher.h"
#include "store/tokens.h"

namespace cairn::server {

/// A request that gets a status other than success. The message is for whoever sent it.
struct Refusal : std::runtime_error {
  Refusal(int http_status, const std::string& message, std::int64_t seconds = 0)
      : std::runtime_error(message), status(http_status), retry_seconds(seconds) {}

  int status;
  std::int64_t retry_seconds;
};

struct Site {
  const Settings& settings;
  const Contest& contest;
  store::Store& store;
  Dispatcher& dispatcher;
};

/// A request that has been matched to a route, and is allowed.
struct Call {
  const Site& site;
  const http::Request& request;
  std::vector<std::string> names;  ///< What stood at each * of the route.
  std::optional<store::Holder> holder;
};

}  // namespace cairn::server
