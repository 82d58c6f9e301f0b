#include "report/summary.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

#include "base/installation.h"
#include "base/text.h"
#include "eval/guards/policy.h"
#include "eval/score.h"
#include "eval/silicon/statistics.h"

namespace cairn::report {
namespace {

using eval::CaseResult;
using eval::OperatorResult;
using eval::RunResult;

/// The chosen standard first. Strict and cann-bench are always shown.
std::vector<std::string> other_standards(const RunResult& run) {
  std::vector<std::string> names = {"strict", "cann-bench"};
  std::erase(names, run.standard);
  return names;
}

std::size_t count_passes(const OperatorResult& result, const std::string& standard) {
  return std::ranges::count_if(result.cases, [&](const CaseResult& one) {
    return one.outcome != eval::Outcome::kHostComputation && one.standards.contains(standard) &&
           one.standards.at(standard);
  });
}

std::string fraction(std::size_t part, std::size_t whole) { return fmt::format("{}/{}", part, whole); }

std::string verdict_under(const CaseResult& result, const std::string& standard) {
  if (!result.standards.contains(standard)) return "-";
  return result.standards.at(standard) ? "pass" : "fail";
}

/// "Exp cases 1, 2; Gelu case 7", cut short after a few operators.
std::string name_cases(const RunResult& run, const std::function<bool(const CaseResult&)>& is_meant) {
  constexpr std::size_t kMostNamed = 6;
  const auto join_some = [](std::vector<std::string> names, std::string_view separator) {
    if (names.size() > kMostNamed) {
      names.resize(kMostNamed);
      names.emplace_back("...");
    }
    return join(names, separator);
  };
  std::vector<std::string> parts;
  for (const OperatorResult& result : run.operators) {
    std::vector<std::string> ids;
    for (const CaseResult& one : result.cases) {
      if (is_meant(one)) ids.push_back(std::to_string(one.id));
    }
    if (ids.empty()) continue;
    parts.push_back(fmt::format("{} case{} {}", result.name, ids.size() > 1 ? "s" : "", join_some(ids, ", ")));
  }
  return join_some(parts, "; ");
}

void add_anchor_caveats(const RunResult& run, std::vector<std::string>& sentences) {
  if (const std::string cases = name_cases(run, eval::is_under_floor); !cases.empty()) {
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
                                    name_cases(run, [&](const CaseResult& one) { return problem_of(one) == problem; }),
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
                                    name_cases(run, has_remark), first.second));
  }
}

void add_measurement_caveats(const RunResult& run, std::vector<std::string>& sentences) {
  using eval::silicon::Measurement;
  constexpr double kWideSpread = 0.1;
  const auto add = [&](std::string_view start, const std::function<bool(const Measurement&)>& is_meant,
                       std::string_view cause = "") {
    const std::string cases =
        name_cases(run, [&](const CaseResult& one) { return one.measurement && is_meant(*one.measurement); });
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

/// After the column of times.
void add_spread_columns(const OperatorResult& result, Table& table) {
  constexpr std::size_t kPlace = 5;
  table.columns.insert(table.columns.begin() + kPlace, {{"Spread", true}, {"Calls", true}, {"PyTorch us", true}});
  for (std::size_t at = 0; at < result.cases.size(); ++at) {
    std::vector<std::string> cells(3, "-");
    if (const auto& measurement = result.cases[at].measurement) {
      const std::vector<double>& samples_us = measurement->submission.samples_us;
      cells = {fmt::format("{:.1f}%", 100 * eval::silicon::spread(samples_us)), std::to_string(samples_us.size()),
               format_time(measurement->baseline ? measurement->baseline->median_us() : 0)};
    }
    table.rows[at].insert(table.rows[at].begin() + kPlace, cells.begin(), cells.end());
  }
}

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

std::string hidden_passes(const eval::Tally& tally) { return fraction(tally.hidden_passed, tally.hidden_cases); }
std::string public_passes(const eval::Tally& tally) { return fraction(tally.public_passed(), tally.public_cases()); }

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

std::string format_number(std::optional<double> value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string format_time(double time_us) { return time_us > 0 ? format_number(time_us, 2) : "-"; }

std::string printable(std::string_view text) {
  auto clean = Json::parse(dump_json(text)).get<std::string>();
  std::ranges::replace_if(clean, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7F; }, '?');
  return clean;
}

Table score_table(const RunResult& run) {
  const std::vector<std::string> others = other_standards(run);
  Table table{.columns = {{"Operator"}, {"Level", true}, {run.standard, true}}};
  for (const std::string& name : others) table.columns.push_back({name, true});
  const bool has_hidden = run.hidden_count > 0;
  if (has_hidden) table.columns.insert(table.columns.end(), {{"Public", true}, {"Hidden", true}});
  for (const char* title : {"Speedup", "HAP", "Compile", "Function", "Performance", "Score"}) {
    table.columns.push_back({title, true});
  }
  for (const OperatorResult& result : run.operators) {
    const eval::OperatorScore score = eval::score_operator(result);
    auto& row = table.rows.emplace_back();
    row = {result.name, std::to_string(result.level), fraction(score.passed, score.cases)};
    for (const std::string& name : others) row.push_back(fraction(count_passes(result, name), score.cases));
    if (has_hidden)
      row.insert(row.end(), {public_passes(eval::tally_of(result)), hidden_passes(eval::tally_of(result))});
    row.insert(row.end(), {format_number(score.mean_speedup, 2), format_number(score.mean_hap, 3),
                           format_number(score.compilation, 1), format_number(score.function, 1),
                           format_number(score.performance, 1), format_number(score.total(), 1)});
  }

  const auto add_sum = [&](const std::string& label, std::optional<int> level, const eval::Tally& tally) {
    auto& row = table.rows.emplace_back();
    row = {label, level ? std::to_string(*level) : "", fraction(tally.passed, tally.cases)};
    for (const std::string& name : others) {
      std::size_t passes = 0;
      for (const OperatorResult& result : run.operators) {
        passes += !level || result.level == level ? count_passes(result, name) : 0;
      }
      row.push_back(fraction(passes, tally.cases));
    }
    if (has_hidden) row.insert(row.end(), {public_passes(tally), hidden_passes(tally)});
    row.resize(table.columns.size() - 1);
    row.push_back(format_number(tally.score, 1));
  };
  const eval::RunScore total = eval::score_run(run);
  if (run.operators.size() > 1) {
    for (const auto& [level, tally] : total.levels) add_sum(fmt::format("Level {}", level), level, tally);
    add_sum("Total", std::nullopt, total.overall);
  }
  return table;
}

Table case_table(const RunResult& run, const OperatorResult& result) {
  Table table{.columns = {{"Case", true},
                          {"Result"},
                          {"strict"},
                          {"cann-bench"},
                          {run.device ? "Measured us" : "Modelled us", true},
                          {"Baseline us", true},
                          {"Limit us", true},
                          {"Floor us", true},
                          {"Bottleneck"},
                          {"HAP", true},
                          {"Inputs"}}};
  for (const CaseResult& one : result.cases) {
    const task::Anchors& anchors = one.anchors;
    table.rows.push_back(
        {fmt::format("{}{}", one.is_hidden ? "hidden " : "", one.id),
         replace_all(eval::outcome_name(one.outcome), "_", " ") +
             (eval::is_under_floor(one) ? ", under the floor" : ""),
         verdict_under(one, "strict"), verdict_under(one, "cann-bench"), format_number(one.time_us(), 2),
         format_time(anchors.baseline.time_us), format_time(anchors.t_hw.time_us), format_time(anchors.floor_us),
         anchors.bottleneck.empty() ? "-" : anchors.bottleneck, format_number(eval::hap(one), 3), one.inputs});
  }
  if (run.device) add_spread_columns(result, table);
  return table;
}

std::string headline(const RunResult& run) {
  const eval::RunScore score = eval::score_run(run);
  const eval::Tally& all = score.overall;
  const std::string apart =
      run.hidden_count > 0 ? fmt::format(" ({} public, {} hidden)", public_passes(all), hidden_passes(all)) : "";
  return fmt::format("{} of {} cases passed{}. Score {:.1f} of {} ({}{}).", all.passed, all.cases, apart, all.score,
                     100 * all.operators, run.time_kind(), score.not_comparable.empty() ? "" : ", not comparable");
}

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
  for (const OperatorResult& result : run.operators) {
    if (const std::string code = eval::score_operator(result).error_code; !code.empty()) {
      sentences.push_back(fmt::format("{} scores 0: {}.", result.name, code));
    }
  }
  if (!run.not_exported.empty()) {
    sentences.push_back(
        run.not_exported.size() <= 8
            ? fmt::format("Not in the submission, so not scored: {}.", join(run.not_exported, ", "))
            : fmt::format("{} operators are not in the submission, so not scored.", run.not_exported.size()));
  }
  if (run.resumed_cases > 0)
    sentences.push_back(fmt::format("{} cases came from an interrupted run.", run.resumed_cases));
  if (run.sandbox == "none") sentences.emplace_back("The submission ran without a sandbox.");
  return sentences;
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
      std::vector<std::string> ids;
      for (const CaseResult& one : result.cases) {
        if (failure_key(one) == key) ids.push_back(std::to_string(one.id));
      }
      problems.push_back(
          {fmt::format("{} case{} {}: {}", result.name, ids.size() > 1 ? "s" : "", join(ids, ", "), first.message),
           fmt::format("case {}: {}\n{}", first.id, first.inputs, explain_failure(first))});
    }
  }
  return problems;
}

}  // namespace cairn::report
