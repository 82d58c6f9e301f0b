// A token bucket for each address.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "sandbox/stream.h"

namespace cairn::server {

class RateLimiter {
 public:
  /// A whole minute's worth may come at once. 0 means no limit.
  explicit RateLimiter(std::int64_t each_minute) : capacity_(static_cast<double>(each_minute)) {}

  /// 0 if the request may go ahead; it has then been charged. Otherwise the seconds to wait.
  /// The addresses of one IPv6 /64 count as one.
  [[nodiscard]] double charge(const std::string& address, double cost, sandbox::Clock::time_point now);

 private:
  struct Bucket {
    double spent = 0;
    sandbox::Clock::time_point at;
  };

  double capacity_;
  std::mutex mutex_;
  std::map<std::string, Bucket> buckets_;
  sandbox::Clock::time_point swept_at_;
};

}  // namespace cairn::server
