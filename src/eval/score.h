// The official scoring rule.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "eval/result.h"

namespace cairn::eval {

/// Hardware-anchored performance: 0.5 at the baseline, 1 at the hardware limit, and not clamped.
/// Empty where the official rule gives no value.
[[nodiscard]] std::optional<double> hap(double time_us, double baseline_us, double t_hw_us);
[[nodiscard]] std::optional<double> hap(const CaseResult& result);

/// The baseline over the time.
[[nodiscard]] std::optional<double> speedup(const CaseResult& result);

/// True if the time is one that no kernel could reach on the chip. Such a case has no HAP and no speedup.
[[nodiscard]] bool is_under_floor(const CaseResult& result);

struct OperatorScore {
  std::size_t cases = 0;
  std::size_t passed = 0;
  std::size_t not_run = 0;  ///< Cases that did not get as far as values to judge.
  double compilation = 0;   ///< Of 20 points.
  double function = 0;      ///< Of 30.
  double performance = 0;   ///< Of 50.
  std::optional<double> mean_speedup;
  std::optional<double> mean_hap;  ///< Over the cases that have one.
  std::string error_code;          ///< Why the whole operator scores 0, if it does.

  [[nodiscard]] double total() const { return compilation + function + performance; }
};

[[nodiscard]] OperatorScore score_operator(const OperatorResult& result);

struct Tally {
  std::size_t operators = 0;
  std::size_t cases = 0;
  std::size_t passed = 0;
  std::size_t unjudged = 0;
  std::size_t hidden_cases = 0;  ///< Among `cases`.
  std::size_t hidden_passed = 0;
  std::size_t without_limit = 0;  ///< Passed, but their time could not be scored.
  double score = 0;               ///< A plain sum, with 100 for each operator at the hardware limit.

  [[nodiscard]] std::size_t public_cases() const { return cases - hidden_cases; }
  [[nodiscard]] std::size_t public_passed() const { return passed - hidden_passed; }
};

[[nodiscard]] Tally tally_of(const OperatorResult& result);

struct RunScore {
  Tally overall;
  std::map<int, Tally> levels;
  /// Why this score cannot stand beside other modelled ones. Empty if it can.
  std::vector<std::string> not_comparable;
};

[[nodiscard]] RunScore score_run(const RunResult& run);

}  // namespace cairn::eval
