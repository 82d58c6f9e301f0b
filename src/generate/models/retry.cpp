#include "generate/models/retry.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

namespace cairn::generate::models {
namespace {

constexpr double kLongestBackoffSeconds = 60;

std::optional<double> duration_in(const std::string& text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != 0 || !std::isfinite(number) || number < 0) return std::nullopt;
  return number;
}

/// Between 0.75 and 1, so that runs that share a limit do not return together.
double jitter() { return 1 - 0.25 * std::random_device()() / std::random_device::max(); }

}  // namespace

std::optional<double> requested_wait_seconds(const http::Headers& headers) {
  if (const auto found = headers.find("retry-after-ms"); found != headers.end()) {
    if (const std::optional<double> milliseconds = duration_in(found->second)) return *milliseconds / 1000;
  }
  const auto found = headers.find("retry-after");
  if (found == headers.end()) return std::nullopt;
  if (const std::optional<double> seconds = duration_in(found->second)) return seconds;
  const double seconds = http::seconds_until(found->second);
  return seconds >= 0 ? std::optional(seconds) : std::nullopt;
}

std::optional<double> Backoff::after(const Failure& failure) {
  const bool is_unreachable = failure.kind == Failure::Kind::kUnreachable;
  ++failures_;
  failures_to_connect_ = is_unreachable ? failures_to_connect_ + 1 : 0;
  if (failure.kind != Failure::Kind::kPassing && !is_unreachable) return std::nullopt;
  if (failures_ >= kMostAttempts || failures_to_connect_ >= kMostAttemptsToConnect) return std::nullopt;
  if (failure.wait_seconds > 0) return failure.wait_seconds;
  const int doublings = (is_unreachable ? failures_to_connect_ : failures_) - 1;
  return std::min(std::ldexp(1.0, doublings), kLongestBackoffSeconds) * jitter();
}

}  // namespace cairn::generate::models
