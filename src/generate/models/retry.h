// When to try again, and after how long.
#pragma once

#include <optional>

#include "generate/models/failure.h"
#include "http/client.h"

namespace cairn::generate::models {

inline constexpr int kMostAttempts = 9;
/// Few, since a wrong address is the likely cause.
inline constexpr int kMostAttemptsToConnect = 3;

/// From retry-after-ms, or else from Retry-After as seconds or a date.
[[nodiscard]] std::optional<double> requested_wait_seconds(const http::Headers& headers);

/// The retries of one request.
class Backoff {
 public:
  /// The seconds to wait before the next attempt. Empty if there is to be none.
  [[nodiscard]] std::optional<double> after(const Failure& failure);
  [[nodiscard]] int failures() const { return failures_; }

 private:
  int failures_ = 0;
  int failures_to_connect_ = 0;  ///< In a row.
};

}  // namespace cairn::generate::models
