// The verdict on each call of a case on a real device: the first, and then each timed one.
#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <set>

#include "eval/case_runner.h"
#include "eval/silicon/device_worker.h"

namespace cairn::eval::silicon {

struct Call {
  std::size_t number = 0;  ///< 0 has the case's own values and is not timed.
  std::uint32_t seed = 0;
  Inputs inputs;
  Json arguments;
};

/// Judges calls on other threads, so that the device need not wait, and gives the verdicts in the calls' order.
class CallJudge {
 public:
  /// Up to `backlog` calls may wait for their verdict. The first call's accuracy goes to `result`, as does a wrong
  /// one's.
  CallJudge(const Settings& settings, Reference& reference, const Operator& op, const task::Case& form,
            std::size_t backlog, CaseResult& result);

  /// Each of these throws Failure, or an Error, for the first call that is wrong. None is judged after it.
  void add(Call call, Answer answer);
  void finish();

  /// Of the first call's outputs. Known after finish().
  [[nodiscard]] std::uint64_t output_bytes() const { return output_bytes_; }

 private:
  struct Ruling {
    std::size_t number = 0;
    std::uint32_t seed = 0;
    std::string output_digest;
    std::uint64_t output_bytes = 0;
    CaseResult verdict;
    std::optional<Failure> failure;
  };

  [[nodiscard]] Ruling rule_on(const Call& call, Answer answer) const;
  void take_oldest();
  [[nodiscard]] Failure as_timed_calls(const Failure& failure, const Ruling& ruling) const;

  const Settings& settings_;
  Reference& reference_;
  const Operator& op_;
  const task::Case& form_;
  std::size_t backlog_;
  CaseResult& result_;
  std::uint64_t output_bytes_ = 0;
  std::set<std::string> output_digests_;
  std::deque<std::future<Ruling>> pending_;
};

}  // namespace cairn::eval::silicon
