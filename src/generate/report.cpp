// A generation in words: report.md, and the terminal.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "generate/performance.h"
#include "generate/records.h"
#include "generate/summary.h"
#include "report/markdown.h"
#include "report/terminal.h"

namespace cairn::generate {
namespace {

using report::format_number;
using report::markdown_text;
using report::Table;

constexpr std::size_t kMostDetailLines = 30;

/// A sentence on where PyTorch's times came from, if there are any.
std::string baseline_sources(const Result& result) {
  std::set<std::string> sources;
  for (const TaskResult& task : result.tasks) {
    for (const CaseTrial& one : task.last.cases) {
      if (one.baseline_us > 0) sources.insert(one.baseline_source);
    }
  }
  return sources.empty() ? "" : fmt::format(" PyTorch's are {}.", join({sources.begin(), sources.end()}, " or "));
}

std::string headline(const Result& result) {
  const auto passed = std::ranges::count_if(result.tasks, [](const TaskResult& task) { return !task.failure; });
  return fmt::format("{} of {} task{} passed, in {} on {}{}. Times are {}.{}", passed, result.tasks.size(),
                     result.tasks.size() == 1 ? "" : "s",
                     result.settings.language == sketch::Language::kTriton ? "Triton" : "Ascend C",
                     result.settings.evaluation.target, result.chip.empty() ? "" : " (" + result.chip + ")",
                     result.time_kind(), baseline_sources(result));
}

std::string status_of(const TaskResult& task) {
  if (!task.failure) return "passed";
  const bool is_refused = task.failure->code == ExitCode::kNotSupported;
  return fmt::format("{} in {}", is_refused ? "refused" : "failed", phase_name(task.failure->phase));
}

std::string title_of(const TaskResult& task) { return task.name.empty() ? "(unreadable)" : task.name; }

std::string time_column(const Result& result) {
  return result.time_kind() == "modelled" ? "Modelled us" : "Measured us";
}

Table task_table(const Result& result) {
  Table table{.columns = {{"Task"},
                          {"Result"},
                          {"Cases", true},
                          {time_column(result), true},
                          {"Tuning gain", true},
                          {"vs PyTorch", true}}};
  for (const TaskResult& task : result.tasks) {
    const auto passed = std::ranges::count_if(task.last.cases, &CaseTrial::passed);
    table.rows.push_back({title_of(task), status_of(task),
                          task.last.cases.empty() ? "-" : fmt::format("{}/{}", passed, task.last.cases.size()),
                          format_number(task.last.mean_us(), 2), format_number(speedup(task.first, task.last), 4),
                          format_number(speedup_vs_torch(task.last), 4)});
  }
  return table;
}

Table case_table(const Result& result, const Trial& trial) {
  Table table{
      .columns = {
          {"Case", true}, {"Inputs"}, {"Result"}, {time_column(result), true}, {"PyTorch us", true}, {"Source"}}};
  for (const CaseTrial& one : trial.without_hidden().cases) {
    table.rows.push_back({std::to_string(one.id), one.inputs, one.outcome, report::format_time(one.time_us),
                          report::format_time(one.baseline_us), one.baseline_us > 0 ? one.baseline_source : "-"});
  }
  return table;
}

Table history_table(const Result& result, const History& history) {
  Table table{.columns = {{"Id", true},
                          {"Generation", true},
                          {"Parents"},
                          {"By"},
                          {"Change"},
                          {"Result"},
                          {time_column(result), true}}};
  for (std::size_t place = 0; place < history.size(); ++place) {
    const Individual& one = history[place];
    table.rows.push_back({std::to_string(place), std::to_string(one.generation),
                          fmt::format("{}", fmt::join(one.parents, ", ")), one.operation, one.change,
                          to_json(history, place)["status"],
                          report::format_time(one.tried.trial.passed() ? one.time_us() : 0)});
  }
  return table;
}

/// A sentence each.
std::vector<std::string> remarks(const Result& result) {
  std::vector<std::string> all = result.notes;
  const Budget& budget = result.budget;
  if (const auto ratio = result.tasks.empty() ? std::nullopt : over_gpu(result, result.tasks[0].last)) {
    all.push_back(fmt::format("The GPU took {:.2f} us, by your gpu_perf.csv. The {} time is {:.2f} times that.",
                              *result.gpu->time_us, result.time_kind(), *ratio));
  }
  if (!result.model.empty()) {
    all.push_back(fmt::format("{} answered {} requests, {} of them in an earlier run: {}{} tokens in and {} out.",
                              result.model, budget.requests, budget.resumed_requests,
                              budget.are_tokens_estimated ? "about " : "", budget.input_tokens, budget.output_tokens));
  }
  if (!result.spent.empty())
    all.push_back(
        fmt::format("The budget of {} ran out. With a larger one, the same command goes on from here.", result.spent));
  if (result.new_lessons > 0)
    all.push_back(fmt::format("New lessons in {}: {}.", result.settings.lessons.string(), result.new_lessons));
  return all;
}

std::string list_of(const std::string& title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : fmt::format("### {}\n\n", title);
  for (const std::string& item : items) text += fmt::format("- {}\n", markdown_text(item));
  return items.empty() ? text : text + "\n";
}

std::string task_section(const Result& result, const TaskResult& task) {
  std::string text = fmt::format("## {}\n\n", markdown_text(title_of(task)));
  if (task.failure) {
    text += fmt::format("It {}{}: {}\n\n", task.failure->code == ExitCode::kNotSupported ? "was " : "", status_of(task),
                        markdown_text(task.failure->reason));
    if (task.failure->details != task.failure->reason && !task.failure->details.empty())
      text += report::markdown_code(last_lines(task.failure->details, kMostDetailLines));
  }
  std::vector<std::string> kernels;
  std::vector<std::string> steps;
  std::vector<std::string> advice;
  for (const sketch::KernelReview& kernel : task.review.kernels) {
    kernels.push_back(describe(kernel));
    for (const sketch::Breach& breach : kernel.breaches) advice.push_back(task.review.format(breach));
  }
  if (task.improvement) {
    for (const Step& step : task.improvement->progress.steps) steps.push_back(describe(step, result.time_kind()));
    for (const Advice& one : task.improvement->progress.advice)
      advice.push_back(fmt::format("Point {}, {}: {}. {}", one.number, one.point, one.evidence, one.note));
  }
  if (task.solution) {
    text += fmt::format("The code's origin is `{}`. Generation took {} iteration{}.\n\n", task.origin, task.iterations,
                        task.iterations == 1 ? "" : "s");
  }
  text += list_of("Kernels", kernels) + list_of("Tuning", steps) + list_of("Advice", advice);
  if (task.improvement && task.improvement->diagnosis)
    text += "### The last diagnosis\n\n" + report::markdown_code(task.improvement->diagnosis->text());
  if (task.improvement && !task.improvement->history.empty())
    text += "### Search\n\n" + render_markdown(history_table(result, task.improvement->history));
  if (!task.last.cases.empty()) text += "### Listed cases\n\n" + render_markdown(case_table(result, task.last));
  return text;
}

}  // namespace

std::string render_report(const Result& result) {
  const Settings& settings = result.settings;
  std::string text = fmt::format("# Cairn generation\n\n**{}**\n\n", markdown_text(headline(result)));
  text += render_markdown(task_table(result));
  text += fmt::format(
      "Times and ratios are geometric means over the passed cases.{} The target is {} times PyTorch's speed.\n\n",
      settings.evaluation.size == eval::Size::kSmall ? " The cases were reduced (`--size small`)." : "",
      settings.target_speedup);
  for (const std::string& remark : remarks(result)) text += markdown_text(remark) + "\n\n";
  for (const TaskResult& task : result.tasks) text += task_section(result, task);
  return report::printable(text);
}

std::string render_terminal(const Result& result) {
  std::string text = report::render_terminal(task_table(result)) + "\n";
  for (const TaskResult& task : result.tasks) {
    if (task.failure) text += fmt::format("{}: {}\n", title_of(task), task.failure->reason);
  }
  for (const std::string& remark : remarks(result)) text += remark + "\n";
  return report::printable(text + headline(result) + "\n");
}

}  // namespace cairn::generate
