#include "report/caveats.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/text.h"
#include "eval/score.h"
#include "eval/silicon/statistics.h"
#include "report/findings.h"
#include "report/text.h"

namespace cairn::report {
namespace {

using eval::CaseResult;
using eval::OperatorResult;
using eval::RunResult;

/// "Exp cases 1, 2; Gelu case 7". Those of many operators are only counted. Empty if none is meant.
std::string cases_where(const RunResult& run, const std::function<bool(const CaseResult&)>& is_meant) {
  constexpr std::size_t kMostOperators = 3;
  std::vector<std::string> parts;
  std::string first;
  std::size_t count = 0;
  for (const OperatorResult& result : run.operators) {
    std::vector<std::int64_t> ids;
    for (const CaseResult& one : result.cases) {
      if (is_meant(one)) ids.push_back(one.id);
    }
    if (ids.empty()) continue;
    if (parts.empty()) first = name_cases(result.name, {ids.front()});
    parts.push_back(name_cases(result.name, ids));
    count += ids.size();
  }
  if (parts.size() <= kMostOperators) return join(parts, "; ");
  return fmt::format("{} cases of {} operators, starting with {}", count, parts.size(), first);
}

void add_anchor_caveats(const RunResult& run, std::vector<std::string>& sentences) {
  if (const std::string cases = cases_where(run, eval::is_under_floor); !cases.empty()) {
    sentences.push_back(
        fmt::format("Faster than the physical floor, so the time earns nothing (guard W7): {}.", cases));
  }
  std::set<std::pair<std::string, bool>> problems;
  const auto problem_of = [](const CaseResult& one) {
    return std::pair(one.anchors.problem, one.anchors.t_hw.time_us > 0);
  };
  for (const OperatorResult& result : run.operators) {
    for (const CaseResult& one : result.cases) {
      if (!one.anchors.problem.empty()) problems.insert(problem_of(one));
    }
  }
  for (const auto& problem : problems) {
    sentences.push_back(fmt::format("{} for {}, since the reference could not be traced: {}",
                                    problem.second ? "No floor" : "No limit and no performance score",
                                    cases_where(run, [&](const CaseResult& one) { return problem_of(one) == problem; }),
                                    problem.first));
  }
}

/// For each guard with something to say of cases that passed: which cases, and what it said of the first.
void add_guard_caveats(const RunResult& run, std::vector<std::string>& sentences) {
  std::map<std::string, std::string> first_texts;
  for (const OperatorResult& result : run.operators) {
    for (const CaseResult& one : result.cases) {
      if (!one.passed()) continue;
      for (const eval::guards::Remark& remark : one.guards) first_texts.try_emplace(remark.row, remark.text);
    }
  }
  for (const auto& first : first_texts) {
    const auto has_remark = [&](const CaseResult& one) {
      return one.passed() && std::ranges::count(one.guards, first.first, &eval::guards::Remark::row) > 0;
    };
    sentences.push_back(fmt::format("Guard {} has a remark on {} (in the first, {}).", first.first,
                                    cases_where(run, has_remark), first.second));
  }
}

void add_measurement_caveats(const RunResult& run, std::vector<std::string>& sentences) {
  using eval::silicon::Measurement;
  constexpr double kWideSpread = 0.1;
  const auto add = [&](std::string_view start, const std::function<bool(const Measurement&)>& is_meant,
                       std::string_view cause = "") {
    const std::string cases =
        cases_where(run, [&](const CaseResult& one) { return one.measurement && is_meant(*one.measurement); });
    if (!cases.empty()) sentences.push_back(fmt::format("{} {}{}{}", start, cases, cause.empty() ? "." : ": ", cause));
  };
  if (run.target == "npu") sentences.emplace_back("Cairn's npu target has not been tested on Ascend hardware.");
  add("L2 may not have been cold (guard W17) in", [](const Measurement& one) { return !one.submission.is_cache_cold; });
  add("The clocks did not settle before", [](const Measurement& one) { return !one.submission.are_clocks_steady; });
  add("The samples spread by over 10% in",
      [](const Measurement& one) { return eval::silicon::spread(one.submission.samples_us) > kWideSpread; });
  std::set<std::string> problems;
  for (const OperatorResult& result : run.operators) {
    for (const CaseResult& one : result.cases) {
      if (one.measurement && !one.measurement->baseline_problem.empty())
        problems.insert(one.measurement->baseline_problem);
    }
  }
  for (const std::string& problem : problems) {
    add(
        "No baseline was measured for", [&](const Measurement& one) { return one.baseline_problem == problem; },
        problem);
  }
}

std::string anchor_sources(const RunResult& run, task::Anchor task::Anchors::* which) {
  std::map<std::string, std::size_t> counts;
  for (const OperatorResult& result : run.operators) {
    for (const CaseResult& one : result.cases) {
      const task::Anchor& anchor = one.anchors.*which;
      if (run.device && anchor.source == task::AnchorSource::kNone && !one.passed()) continue;
      const std::string source(task::anchor_source_name(anchor.source));
      ++counts[anchor.hardware.empty() ? source : fmt::format("{} for {}", source, anchor.hardware)];
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [source, count] : counts) parts.push_back(fmt::format("{} {}", count, source));
  return parts.empty() ? "none" : join(parts, ", ");
}

void add_zero_scores(const RunResult& run, std::vector<std::string>& sentences) {
  std::map<std::string, std::vector<std::string>> names_by_code;
  for (const OperatorResult& result : run.operators) {
    if (const std::string code = eval::score_operator(result).error_code; !code.empty())
      names_by_code[code].push_back(result.name);
  }
  for (const auto& [code, names] : names_by_code)
    sentences.push_back(fmt::format("{} score{} 0: {}.", join_some(names), names.size() == 1 ? "s" : "", code));
}

}  // namespace

std::vector<std::string> caveats(const RunResult& run) {
  std::vector<std::string> sentences = {
      run.device
          ? fmt::format("Times are measured on an {}, and rank only with others from such a device.", run.device->name)
          : fmt::format("Times are modelled for the {}, not measured, and do not rank with measured ones.", run.chip),
      fmt::format("Baselines: {}. Limits: {}.", anchor_sources(run, &task::Anchors::baseline),
                  anchor_sources(run, &task::Anchors::t_hw))};
  for (std::string& sentence : coverage_of(run).sentences()) sentences.push_back(std::move(sentence));
  if (eval::score_run(run).overall.hidden_cases > 0) {
    sentences.push_back(fmt::format("The same hidden cases are drawn again by --hidden {} --hidden-seed {}.",
                                    run.hidden_count, run.hidden_seed));
  }
  add_anchor_caveats(run, sentences);
  if (run.device) add_measurement_caveats(run, sentences);
  add_guard_caveats(run, sentences);
  for (const std::string& reason : eval::score_run(run).not_comparable) {
    sentences.push_back(fmt::format("The score is not comparable: {}.", reason));
  }
  add_zero_scores(run, sentences);
  if (!run.not_exported.empty()) {
    sentences.push_back(
        run.not_exported.size() <= 8
            ? fmt::format("Not in the submission, so not scored: {}.", join(run.not_exported, ", "))
            : fmt::format("{} operators are not in the submission, so not scored.", run.not_exported.size()));
  }
  if (run.resumed_cases > 0) sentences.push_back(counted(run.resumed_cases, "case") + " came from an interrupted run.");
  if (run.sandbox == "none") sentences.emplace_back("The submission ran without a sandbox.");
  return sentences;
}

}  // namespace cairn::report
