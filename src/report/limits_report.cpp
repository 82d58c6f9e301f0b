#include "report/limits_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "report/table.h"
#include "report/text.h"

namespace cairn::report {
namespace {

using eval::Agreement;
using eval::CaseLimits;
using eval::ChipLimits;
using eval::TaskLimits;

constexpr int kFormatVersion = 1;
constexpr double kNearFactor = 1.25;
constexpr double kFarFactor = 2;

std::set<int> levels_of(const ChipLimits& found) {
  std::set<int> levels;
  for (const TaskLimits& task : found.tasks) levels.insert(task.level);
  return levels;
}

std::string source_of(const task::Anchor& anchor, const Chip& chip) {
  const std::string source(task::anchor_source_name(anchor.source));
  const bool is_borrowed = !anchor.hardware.empty() && anchor.hardware != chip.anchor_label;
  return is_borrowed ? fmt::format("{} for {}", source, anchor.hardware) : source;
}

Table limit_table(const TaskLimits& task, const Chip& chip) {
  const auto is_published = [&](const CaseLimits& one) { return one.published.t_hw.hardware == chip.anchor_label; };
  const bool compares = std::ranges::any_of(task.cases, is_published);
  Table table{.columns = {{"Case", true}}};
  for (const std::string_view unit : limits::kUnitNames) table.columns.push_back({std::string(unit), true});
  table.columns.insert(table.columns.end(), {{"Bottleneck"}, {"Limit", true}});
  if (compares) table.columns.insert(table.columns.end(), {{"Published", true}, {"Error", true}});
  table.columns.insert(table.columns.end(), {{"Floor", true}, {"Baseline", true}, {"Baseline's source"}});
  for (const CaseLimits& one : task.cases) {
    auto& row = table.rows.emplace_back(std::vector{std::to_string(one.id)});
    for (std::size_t unit = 0; unit < limits::kUnitNames.size(); ++unit) {
      row.push_back(format_time(one.limits ? one.limits->unit_us.at(unit) : 0));
    }
    row.insert(row.end(), {one.limits ? one.modelled.bottleneck : "-", format_time(one.modelled.t_hw.time_us)});
    if (compares) {
      const double published_us = is_published(one) ? one.published.t_hw.time_us : 0;
      const bool has_both = one.limits && published_us > 0;
      row.push_back(format_time(published_us));
      row.push_back(has_both ? fmt::format("{:+.0f}%", 100 * ((one.modelled.t_hw.time_us / published_us) - 1)) : "-");
    }
    row.insert(row.end(), {format_time(one.modelled.floor_us), format_time(one.scored.baseline.time_us),
                           source_of(one.scored.baseline, chip)});
  }
  return table;
}

std::string notes(const TaskLimits& task) {
  std::map<std::string, std::vector<std::int64_t>> problems;
  std::set<std::string> unknown;
  for (const CaseLimits& one : task.cases) {
    if (one.limits) {
      unknown.insert(one.limits->unknown_operators.begin(), one.limits->unknown_operators.end());
    } else {
      problems[one.problem].push_back(one.id);
    }
  }
  std::string text;
  for (const auto& [problem, ids] : problems) {
    text += fmt::format("{}: no limit: {}\n", name_cases(task.name, ids), problem);
  }
  if (!unknown.empty()) {
    text += fmt::format("{}: no rule for {}; counted as one vector step an element.\n", task.name,
                        join({unknown.begin(), unknown.end()}, ", "));
  }
  return text;
}

std::string share(std::size_t part, std::size_t whole) {
  if (whole == 0) return "-";
  return fmt::format("{} ({:.1f}%)", part, 100 * static_cast<double>(part) / static_cast<double>(whole));
}

Table agreement_table(const ChipLimits& found) {
  Table table{.columns = {{"Level"}}};
  for (const char* title : {"Limits", "Within 10%", "Within 1%", "Measured baselines", "Median ratio", "Median factor",
                            "Within 1.25x", "Within 2x", "Under floor"}) {
    table.columns.push_back({title, true});
  }
  const auto add_row = [&](const std::string& label, const Agreement& of) {
    const std::size_t baselines = of.baseline_ratios.size();
    table.rows.push_back({label, std::to_string(of.limits), share(of.limits_within_10_percent, of.limits),
                          share(of.limits_within_1_percent, of.limits), std::to_string(baselines),
                          baselines > 0 ? format_number(of.median_baseline_ratio(), 2) : "-",
                          baselines > 0 ? format_number(of.median_baseline_factor(), 2) : "-",
                          share(of.baselines_within(kNearFactor), baselines),
                          share(of.baselines_within(kFarFactor), baselines), std::to_string(of.baselines_under_floor)});
  };
  if (const std::set<int> levels = levels_of(found); levels.size() > 1) {
    for (const int level : levels) add_row(std::to_string(level), eval::find_agreement(found, level));
  }
  add_row("All", eval::find_agreement(found));
  return table;
}

Json time_json(double time_us) { return time_us > 0 ? Json(time_us) : Json(); }

Json case_json(const CaseLimits& one) {
  const auto anchors_json = [](const task::Anchors& anchors) {
    return Json{{"t_hw_us", time_json(anchors.t_hw.time_us)},
                {"baseline_perf_us", time_json(anchors.baseline.time_us)},
                {"baseline_source", task::anchor_source_name(anchors.baseline.source)},
                {"hardware", anchors.t_hw.hardware}};
  };
  const bool is_published = one.published.t_hw.time_us > 0 || one.published.baseline.time_us > 0;
  Json json = {{"case", one.id},
               {"inputs", one.inputs},
               {"problem", one.limits ? Json() : Json(one.problem)},
               {"published", is_published ? anchors_json(one.published) : Json()}};
  if (!one.limits) return json;
  for (std::size_t unit = 0; unit < limits::kUnitNames.size(); ++unit) {
    json["unit_us"][limits::kUnitNames.at(unit)] = one.limits->unit_us.at(unit);
  }
  json.update({{"bottleneck", one.modelled.bottleneck},
               {"limit_us", one.modelled.t_hw.time_us},
               {"floor_us", one.modelled.floor_us},
               {"warm_floor_us", one.limits->warm_floor_us},
               {"unfused_us", one.limits->unfused_us},
               {"modelled_baseline_us", one.modelled.baseline.time_us},
               {"baseline_us", one.scored.baseline.time_us},
               {"baseline_source", task::anchor_source_name(one.scored.baseline.source)},
               {"unknown_operators", one.limits->unknown_operators}});
  return json;
}

Json agreement_json(const Agreement& of) {
  const bool has_baselines = !of.baseline_ratios.empty();
  return {{"limits", of.limits},
          {"limits_within_10_percent", of.limits_within_10_percent},
          {"limits_within_1_percent", of.limits_within_1_percent},
          {"measured_baselines", of.baseline_ratios.size()},
          {"median_baseline_ratio", has_baselines ? Json(of.median_baseline_ratio()) : Json()},
          {"median_baseline_factor", has_baselines ? Json(of.median_baseline_factor()) : Json()},
          {"baselines_within_25_percent", of.baselines_within(kNearFactor)},
          {"baselines_within_factor_2", of.baselines_within(kFarFactor)},
          {"baselines_under_floor", of.baselines_under_floor}};
}

Json chip_json(const ChipLimits& found) {
  Json json = {{"chip", found.chip.name},
               {"written", found.written.empty() ? Json() : Json(found.written.string())},
               {"agreement", agreement_json(eval::find_agreement(found))}};
  for (const int level : levels_of(found)) {
    json["agreement"]["levels"][std::to_string(level)] = agreement_json(eval::find_agreement(found, level));
  }
  for (const TaskLimits& task : found.tasks) {
    Json cases = Json::array();
    for (const CaseLimits& one : task.cases) cases.push_back(case_json(one));
    json["tasks"].push_back(
        {{"name", task.name}, {"rel_path", task.rel_path}, {"level", task.level}, {"cases", cases}});
  }
  return json;
}

}  // namespace

std::string render_terminal(const ChipLimits& found, bool every_case) {
  std::string text;
  std::size_t cases = 0;
  std::map<std::string, std::size_t> bottlenecks;
  for (const TaskLimits& task : found.tasks) {
    if (every_case) text += fmt::format("{}\n{}", task.name, render_terminal(limit_table(task, found.chip)));
    text += notes(task) + (every_case ? "\n" : "");
    cases += task.cases.size();
    for (const CaseLimits& one : task.cases) ++bottlenecks[one.limits ? one.modelled.bottleneck : "unknown"];
  }
  std::vector<std::string> counts;
  counts.reserve(bottlenecks.size());
  for (const auto& [unit, count] : bottlenecks) counts.push_back(fmt::format("{} {}", count, unit));
  text += fmt::format("{} on the {}. Bottlenecks: {}.\nTimes are in us, and modelled unless called published.\n",
                      counted(cases, "case"), found.chip.name, join(counts, ", "));
  if (const Agreement all = eval::find_agreement(found); all.limits > 0 || !all.baseline_ratios.empty()) {
    text += "\nThe model against the published figures:\n" + render_terminal(agreement_table(found));
  }
  if (!found.written.empty()) text += fmt::format("Wrote {}\n", found.written.string());
  return printable(text);
}

Json render_json(std::span<const ChipLimits> found) {
  Json json = {{"format_version", kFormatVersion}, {"time_kind", "modelled"}};
  for (const ChipLimits& one : found) json["chips"].push_back(chip_json(one));
  return json;
}

}  // namespace cairn::report
