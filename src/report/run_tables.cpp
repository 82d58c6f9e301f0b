#include "report/run_tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/score.h"
#include "eval/silicon/statistics.h"
#include "report/text.h"

namespace cairn::report {
namespace {

using eval::CaseResult;
using eval::OperatorResult;
using eval::RunResult;

/// Strict and cann-bench are always shown, after the chosen standard.
std::vector<std::string> other_standards(const RunResult& run) {
  std::vector<std::string> names = {"strict", "cann-bench"};
  std::erase(names, run.standard);
  return names;
}

/// Another standard can overturn only the chosen one's ruling on the outputs, and no other failure.
std::size_t count_passes(const RunResult& run, const OperatorResult& result, const std::string& standard) {
  return std::ranges::count_if(result.cases, [&](const CaseResult& one) {
    const auto accepts = [&](const std::string& name) {
      return one.standards.contains(name) && one.standards.at(name);
    };
    const bool is_wrong = one.outcome == eval::Outcome::kWrongValues || one.outcome == eval::Outcome::kWrongOutputs;
    return accepts(standard) && (one.passed() || (is_wrong && !accepts(run.standard)));
  });
}

std::string verdict_under(const CaseResult& result, const std::string& standard) {
  if (!result.standards.contains(standard)) return "-";
  return result.standards.at(standard) ? "pass" : "fail";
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

std::string hidden_passes(const eval::Tally& tally) { return fraction(tally.hidden_passed, tally.hidden_cases); }
std::string public_passes(const eval::Tally& tally) { return fraction(tally.public_passed(), tally.public_cases()); }

}  // namespace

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
    for (const std::string& name : others) row.push_back(fraction(count_passes(run, result, name), score.cases));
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
        passes += !level || result.level == level ? count_passes(run, result, name) : 0;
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
                          {"Limit set by"},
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

}  // namespace cairn::report
