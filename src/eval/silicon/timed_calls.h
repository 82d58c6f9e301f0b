// The method of measurement, which is the same for a submission and for PyTorch's baseline.
#pragma once

#include <functional>

#include "eval/silicon/call_judge.h"
#include "eval/silicon/measurement.h"

namespace cairn::eval::silicon {

/// Makes the inputs of a case's calls on other threads, a few calls ahead.
class CallSource {
 public:
  /// The timed calls' values differ for each `round`.
  CallSource(const Settings& settings, Reference& reference, const Operator& op, const task::Case& form,
             std::size_t ahead, std::size_t round);

  [[nodiscard]] std::size_t timed_calls() const { return timed_calls_; }

  /// The first call, and then each timed one. Throws as Reference::make_inputs does.
  [[nodiscard]] Call next();

 private:
  void order_more();

  std::function<Call(std::size_t number)> make_;
  std::size_t timed_calls_;
  std::size_t ahead_;
  std::size_t ordered_ = 0;
  std::deque<std::future<Call>> pending_;
};

struct TimedCalls {
  /// One for each timed call.
  std::vector<Window> windows;
  std::vector<Exchange> exchanges;
  /// The most that one call copied, by the profile or by the worker's own count.
  std::uint64_t bytes_to_host = 0;
  std::uint64_t bytes_to_device = 0;
  bool is_cache_cold = true;
  bool are_clocks_steady = false;

  [[nodiscard]] Timing timing() const;
};

/// Makes the first call, warms the device up, and profiles the others. Each call goes to `take` as it ends.
/// `request` says what to call. Throws ProfileError, and what the worker, the source and `take` throw.
[[nodiscard]] TimedCalls time_calls(DeviceWorker& worker, const Landmarks& landmarks, Json request, CallSource& source,
                                    const std::function<void(Call, Answer)>& take);

}  // namespace cairn::eval::silicon
