#include "eval/score.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cairn::eval {
namespace {

constexpr double kCompilationPoints = 20;
constexpr double kFunctionPoints = 30;
constexpr double kPerformancePoints = 50;

double sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

std::optional<double> mean(const std::vector<double>& values) {
  return values.empty() ? std::nullopt : std::optional(sum(values) / static_cast<double>(values.size()));
}

void add_operator(const OperatorResult& result, Tally& tally) {
  ++tally.operators;
  tally.score += score_operator(result).total();
  for (const CaseResult& one : result.cases) {
    ++tally.cases;
    tally.passed += one.passed() ? 1 : 0;
    tally.unjudged += is_verdict(one.outcome) ? 0 : 1;
    tally.hidden_cases += one.is_hidden ? 1 : 0;
    tally.hidden_passed += one.is_hidden && one.passed() ? 1 : 0;
    tally.without_limit += one.passed() && one.anchors.t_hw.time_us <= 0 ? 1 : 0;
  }
}

}  // namespace

std::optional<double> hap(double time_us, double baseline_us, double t_hw_us) {
  const double denominator = (time_us - t_hw_us) + (baseline_us - t_hw_us);
  if (!(time_us > 0 && t_hw_us > 0 && denominator > 0 && std::isfinite(baseline_us))) return std::nullopt;
  return (baseline_us - t_hw_us) / denominator;
}

std::optional<double> hap(const CaseResult& result) {
  if (is_under_floor(result)) return std::nullopt;
  return hap(result.time_us().value_or(0), result.anchors.baseline.time_us, result.anchors.t_hw.time_us);
}

std::optional<double> speedup(const CaseResult& result) {
  if (is_under_floor(result)) return std::nullopt;
  const double time_us = result.time_us().value_or(0);
  const double baseline_us = result.anchors.baseline.time_us;
  return time_us > 0 && baseline_us > 0 ? std::optional(baseline_us / time_us) : std::nullopt;
}

bool is_under_floor(const CaseResult& result) {
  const double time_us = result.time_us().value_or(0);
  return time_us > 0 && time_us < result.anchors.floor_us;
}

OperatorScore score_operator(const OperatorResult& result) {
  OperatorScore score{.cases = result.cases.size()};
  std::vector<double> haps;
  std::vector<double> speedups;
  for (const CaseResult& one : result.cases) {
    score.passed += one.passed() ? 1 : 0;
    score.not_run += one.passed() || one.outcome == Outcome::kWrongValues ? 0 : 1;
    if (const auto value = hap(one)) haps.push_back(*value);
    if (const auto value = speedup(one)) speedups.push_back(*value);
    if (one.outcome == Outcome::kHostComputation && score.error_code.empty()) {
      const bool launched = !std::ranges::all_of(one.launches, &emu::LaunchEvent::builtin);
      score.error_code = launched ? "cpu_fallback_detected" : "no_npu_kernel_detected";
    }
  }
  score.mean_hap = mean(haps);
  score.mean_speedup = mean(speedups);
  if (score.cases == 0 || !score.error_code.empty()) return score;

  const auto cases = static_cast<double>(score.cases);
  score.compilation = kCompilationPoints * static_cast<double>(score.cases - score.not_run) / cases;
  score.function = kFunctionPoints * static_cast<double>(score.passed) / cases;
  score.performance = kPerformancePoints * sum(haps) / cases;
  return score;
}

Tally tally_of(const OperatorResult& result) {
  Tally tally;
  add_operator(result, tally);
  return tally;
}

RunScore score_run(const RunResult& run) {
  RunScore total;
  for (const OperatorResult& result : run.operators) {
    add_operator(result, total.overall);
    add_operator(result, total.levels[result.level]);
  }
  if (run.is_small) total.not_comparable.emplace_back("the cases were reduced (--size small)");
  if (run.has_chosen_cases) total.not_comparable.emplace_back("only some cases were run (--case)");
  if (total.overall.unjudged > 0) {
    total.not_comparable.push_back(
        fmt::format("{} of {} cases got no verdict and count as 0", total.overall.unjudged, total.overall.cases));
  }
  if (total.overall.without_limit > 0) {
    total.not_comparable.push_back(fmt::format("{} of {} cases have no hardware limit, and their time counts as 0",
                                               total.overall.without_limit, total.overall.cases));
  }
  return total;
}

}  // namespace cairn::eval
