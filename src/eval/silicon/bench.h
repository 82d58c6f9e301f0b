// A run's real devices, each with one worker at a time: first the submission's, and then the baseline's.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "eval/case_runner.h"
#include "eval/silicon/device_worker.h"
#include "eval/silicon/survey.h"

namespace cairn::eval::silicon {

class Bench {
 public:
  struct Setup {
    const Settings& settings;  ///< With `memory_bytes` filled in.
    const Chip& chip;
    const Target& target;
    const Survey& survey;
    const Python& python;
    Reference& reference;
    Confinement for_submission;  ///< Both with the devices.
    Confinement for_baseline;
    fs::path package;
    fs::path shown;
  };

  /// Returns at once, while the workers load.
  explicit Bench(Setup setup);

  /// As Candidate::describe.
  [[nodiscard]] Exports describe(const std::string& entry);

  /// How many cases to run at once: one has a device while the one before it is still being judged.
  [[nodiscard]] unsigned lanes() const { return 2 * stations_.size(); }

  /// The most of the host's memory that the case takes.
  [[nodiscard]] std::uint64_t memory_bytes(const Operator& op, const task::Case& form) const;

  /// As CaseRunner::run. A passed case awaits its baseline.
  [[nodiscard]] CaseResult run(const Operator& op, const task::Case& full);

  /// Ends all that the submission started, so that nothing of it can slow a baseline. No case may run afterwards.
  void dismiss_submission();

  /// Only Interrupted is thrown. Several threads may call it.
  void add_baseline(const Operator& op, const task::Case& full, CaseResult& result);

 private:
  struct Station {
    Station(const Setup& setup, int device);

    std::mutex turn;
    DeviceWorker submission;
    DeviceWorker baseline;
  };

  void measure(const Operator& op, const task::Case& form, std::size_t round, CaseResult& result);
  [[nodiscard]] Timing measure_baseline(const Operator& op, const task::Case& form, int device);
  [[nodiscard]] task::Anchors find_anchors(const Operator& op, const task::Case& form) const;
  /// How many calls' inputs are made ahead, and how many calls may wait for their verdict.
  [[nodiscard]] std::size_t depth(const Operator& op, const task::Case& form) const;

  Setup setup_;
  std::deque<Station> stations_;
  std::atomic<std::size_t> turns_ = 0;
};

}  // namespace cairn::eval::silicon
