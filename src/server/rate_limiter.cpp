#include "server/rate_limiter.h"

#include <arpa/inet.h>

#include <algorithm>

namespace cairn::server {
namespace {

std::string network_of(const std::string& address) {
  in6_addr parsed{};
  if (::inet_pton(AF_INET6, address.c_str(), &parsed) != 1 || IN6_IS_ADDR_V4MAPPED(&parsed)) return address;
  return {reinterpret_cast<const char*>(parsed.s6_addr), sizeof(parsed.s6_addr) / 2};
}

}  // namespace

double RateLimiter::charge(const std::string& address, double cost, sandbox::Clock::time_point now) {
  if (capacity_ == 0) return 0;
  constexpr std::chrono::minutes kMinute(1);
  const std::lock_guard lock(mutex_);
  if (now - swept_at_ > kMinute) {
    std::erase_if(buckets_, [&](const auto& entry) { return now - entry.second.at > kMinute; });
    swept_at_ = now;
  }
  Bucket& bucket = buckets_[network_of(address)];
  const double each_second = capacity_ / 60;
  bucket = {std::max(0.0, bucket.spent - each_second * std::chrono::duration<double>(now - bucket.at).count()), now};
  cost = std::min(cost, capacity_);
  if (bucket.spent + cost > capacity_) return (bucket.spent + cost - capacity_) / each_second;
  bucket.spent += cost;
  return 0;
}

}  // namespace cairn::server
