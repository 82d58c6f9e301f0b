#include "generate/records.h"

#include <fmt/core.h>

#include "base/text.h"
#include "generate/performance.h"
#include "report/summary.h"

namespace cairn::generate {

std::string describe(const sketch::KernelReview& kernel) {
  return fmt::format("{}: {}; {} pass{}", kernel.kernel, join(kernel.categories, ", "), kernel.passes,
                     kernel.passes == 1 ? "" : "es");
}

std::string describe(const Step& step, std::string_view time_kind) {
  const std::string what = fmt::format("{}{} ({}): {}", step.number > 0 ? fmt::format("Point {}, ", step.number) : "",
                                       step.point, step.change, replace_all(verdict_name(step.verdict), "_", " "));
  if (!step.reason.empty()) return what + ", " + step.reason;
  return fmt::format("{}, {} to {} us ({})", what, report::format_number(step.before_us, 2),
                     report::format_number(step.after_us, 2), time_kind);
}

Json to_json(const sketch::Review& review) {
  Json kernels = Json::array();
  for (const sketch::KernelReview& kernel : review.kernels) {
    Json findings = Json::array();
    for (const sketch::Breach& breach : kernel.breaches) {
      findings.push_back({{"rule", breach.rule},
                          {"severity", breach.is_error ? "error" : "advice"},
                          {"line", breach.place.line},
                          {"column", breach.place.column},
                          {"message", breach.message},
                          {"fix", breach.fix}});
    }
    kernels.push_back({{"name", kernel.kernel},
                       {"category", kernel.categories.front()},
                       {"categories", kernel.categories},
                       {"passes", kernel.passes},
                       {"findings", findings}});
  }
  return kernels;
}

Json to_json(const Step& step) {
  return {{"point", step.point},
          {"number", step.number > 0 ? Json(step.number) : Json()},
          {"change", step.change},
          {"verdict", verdict_name(step.verdict)},
          {"before_us", or_null(step.before_us)},
          {"after_us", or_null(step.after_us)},
          {"reason", step.reason}};
}

Json to_json(const Advice& advice) {
  return {{"point", advice.point}, {"number", advice.number}, {"evidence", advice.evidence}, {"note", advice.note}};
}

Json to_json(const History& history, std::size_t place) {
  const Individual& one = history[place];
  const Trial& trial = one.tried.trial;
  return {{"id", place},
          {"parents", one.parents},
          {"generation", one.generation},
          {"operation", one.operation},
          {"change", one.change},
          {"status", trial.cases.empty() ? "nothing_new"
                     : trial.passed()    ? "passed"
                                         : trial.failure()->outcome},
          {"time_kind", time_kind_of(history[0].tried.trial)},
          {"time_us", trial.passed() ? or_null(trial.mean_us()) : Json()}};
}

}  // namespace cairn::generate
