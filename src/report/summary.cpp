#include "report/summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/installation.h"
#include "eval/guards/policy.h"
#include "eval/score.h"

namespace cairn::report {
namespace {

using eval::CaseResult;
using eval::OperatorResult;
using eval::RunResult;

std::string describe_device(const RunResult& run) {
  if (!run.device) return fmt::format("{} on {}", run.chip, run.target);
  const eval::silicon::DeviceFacts& device = *run.device;
  const std::string limits =
      run.chip.empty() ? fmt::format("measured {:.0f} GB/s, and {:.0f} and {:.0f} TFLOP/s in float16 and float32",
                                     device.rates.bytes_per_second / 1e9, device.rates.narrow_flops / 1e12,
                                     device.rates.wide_flops / 1e12)
                       : "limits of the " + run.chip;
  return fmt::format("{} as {}:{}; {}; {}", device.name, run.target, fmt::join(device.indices, ","), device.software,
                     limits);
}

std::vector<emu::Finding> errors_of(const CaseResult& result) {
  std::vector<emu::Finding> errors = fold_findings(result.findings);
  std::erase_if(errors, [](const emu::Finding& finding) { return finding.severity != emu::Severity::kError; });
  return errors;
}

/// Two races may have the same words, and differ in their other line.
std::string failure_key(const CaseResult& result) {
  std::string key = result.message;
  for (const emu::Finding& error : errors_of(result)) key += "\n" + fold_key(error);
  return key;
}

/// A fault's details are those of its first error, and a launch may have several.
std::string explain_failure(const CaseResult& result) {
  constexpr std::size_t kMostErrors = 8;
  const std::vector<emu::Finding> errors = errors_of(result);
  if (result.outcome != eval::Outcome::kDeviceFault || errors.empty()) return result.details;
  std::string text;
  for (std::size_t at = 0; at < std::min(errors.size(), kMostErrors); ++at) text += format_finding(errors[at]);
  if (errors.size() > kMostErrors) text += fmt::format("... and {} more in report.json\n", errors.size() - kMostErrors);
  return text;
}

}  // namespace

std::string headline(const RunResult& run) {
  const eval::RunScore score = eval::score_run(run);
  const eval::Tally& all = score.overall;
  const std::string apart =
      run.hidden_count > 0 ? fmt::format(" ({} public, {} hidden)", fraction(all.public_passed(), all.public_cases()),
                                         fraction(all.hidden_passed, all.hidden_cases))
                           : "";
  return fmt::format("{} of {} cases passed{}. Score {:.1f} of {} ({}{}).", all.passed, all.cases, apart, all.score,
                     100 * all.operators, run.time_kind(), score.not_comparable.empty() ? "" : ", not comparable");
}

std::vector<std::pair<std::string, std::string>> setup_facts(const RunResult& run) {
  return {
      {"Submission", fmt::format("{} (digest {})", run.submission, run.submission_digest)},
      {"Tasks",
       fmt::format("{} {}, {} size, seed {}", run.suite, run.tasks_version, run.is_small ? "small" : "full", run.seed)},
      {"Device", describe_device(run)},
      {"Standard", run.standard},
      {"Call policy", eval::guards::describe_policy(run.target)},
      {"Build", fmt::format("{}, {:.1f} s measured", eval::method_name(run.build.method), run.build.seconds)},
      {"Sandbox", run.sandbox},
      {"Software", fmt::format("Cairn {}, Python {}, PyTorch {}", version(), run.python_version, run.torch_version)},
      {"Run", fmt::format("{}, {:.1f} s measured", run.timestamp, run.seconds)},
  };
}

std::vector<Problem> failures(const RunResult& run) {
  if (run.build.outcome != eval::Outcome::kPassed)
    return {{(run.build.outcome == eval::Outcome::kBuildFailed ? "The build failed: " : "") + run.build.message,
             run.build.details}};
  std::vector<Problem> problems;
  for (const OperatorResult& result : run.operators) {
    std::set<std::string> told;
    for (const CaseResult& first : result.cases) {
      const std::string key = failure_key(first);
      if (first.passed() || !told.insert(key).second) continue;
      std::vector<std::int64_t> ids;
      for (const CaseResult& one : result.cases) {
        if (failure_key(one) == key) ids.push_back(one.id);
      }
      problems.push_back({fmt::format("{}: {}", name_cases(result.name, ids), first.message),
                          fmt::format("case {}: {}\n{}", first.id, first.inputs, explain_failure(first))});
    }
  }
  return problems;
}

}  // namespace cairn::report
