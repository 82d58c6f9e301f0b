#include "generate/performance.h"

#include <fmt/core.h>

#include "generate/source_text.h"
#include "report/summary.h"

namespace cairn::generate {
namespace {

Json if_positive(double value) { return value > 0 ? Json(value) : Json(); }

std::optional<double> speedup_vs_torch(const CaseTrial& one) {
  return one.passed() && one.time_us > 0 && one.baseline_us > 0 ? std::optional(one.baseline_us / one.time_us)
                                                                : std::nullopt;
}

Json case_json(const CaseTrial& one) {
  return {{"case_idx", one.id},
          {"hidden", one.is_hidden},
          {"status", one.outcome},
          {"shape_desc", one.inputs},
          {"time_us", if_positive(one.time_us)},
          {"torch_time_us", if_positive(one.baseline_us)},
          {"torch_time_source", one.baseline_source},
          {"speedup_vs_torch", or_null(speedup_vs_torch(one))},
          {"warnings", one.warnings()},
          {"message", one.message}};
}

}  // namespace

std::string_view time_kind_of(const Trial& trial) { return trial.is_measured ? "measured" : "modelled"; }

std::optional<double> speedup_vs_torch(const Trial& trial) {
  std::vector<double> ratios;
  for (const CaseTrial& one : trial.cases) {
    if (const std::optional<double> ratio = speedup_vs_torch(one)) ratios.push_back(*ratio);
  }
  return geometric_mean(ratios);
}

std::optional<double> speedup(const Trial& before, const Trial& after) {
  // A draft may have run on the listed cases alone.
  const std::optional<double> after_us =
      (before.cases.size() < after.cases.size() ? after.without_hidden() : after).mean_us();
  return before.mean_us() && after_us ? std::optional(*before.mean_us() / *after_us) : std::nullopt;
}

std::string describe(const Trial& trial) {
  if (const CaseTrial* failed = trial.failure()) {
    return fmt::format("{} of {} cases pass; {}: {}", trial.passed_cases(), trial.cases.size(), failed->outcome,
                       clipped(failed->message, 300));
  }
  return fmt::format("passes {} cases in {} us ({})", trial.cases.size(), report::format_number(trial.mean_us(), 2),
                     time_kind_of(trial));
}

Json performance_json(const Trial& first, const Trial& last, std::string_view time_kind) {
  if (last.cases.empty()) return {};
  std::size_t passed = 0;
  double total_us = 0;
  Json cases = Json::array();
  for (const CaseTrial& one : last.cases) {
    passed += one.passed() ? 1 : 0;
    total_us += one.time_us;
    cases.push_back(case_json(one));
  }
  return {{"time_kind", time_kind},
          {"avg_latency_ms", passed == 0 ? Json() : Json(total_us / kUsPerMs / static_cast<double>(passed))},
          {"geomean_us", or_null(last.mean_us())},
          {"speedup_vs_torch", or_null(speedup_vs_torch(last))},
          {"speedup_vs_baseline", or_null(speedup(first, last))},
          {"total_cases", last.cases.size()},
          {"passed_cases", passed},
          {"failed_cases", last.cases.size() - passed},
          {"per_shape_results", cases}};
}

Json verification_json(const std::string& task, const Trial& trial) {
  Json result = {{"format_version", kVerificationVersion}, {"op_name", task}, {"passed", trial.passed()}};
  result.update(performance_json(trial, trial, time_kind_of(trial)));
  result.erase("speedup_vs_baseline");
  return result;
}

}  // namespace cairn::generate
