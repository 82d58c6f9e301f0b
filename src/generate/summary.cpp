#include "generate/summary.h"

#include <algorithm>

#include "base/installation.h"
#include "generate/performance.h"
#include "generate/records.h"

namespace cairn::generate {
namespace {

/// The fields that one task and the whole run both have.
Json outcome_json(std::span<const TaskResult> tasks, const Result& result) {
  Trial first;
  Trial last;
  std::size_t iterations = 0;
  std::size_t evaluations = 0;
  const Failure* failure = nullptr;
  for (const TaskResult& task : tasks) {
    std::ranges::copy(task.first.cases, std::back_inserter(first.cases));
    std::ranges::copy(task.last.cases, std::back_inserter(last.cases));
    iterations = std::max(iterations, task.iterations);
    evaluations += task.improvement ? task.improvement->progress.evaluations : 0;
    // The one that gives the exit code, if it is among them.
    if (task.failure && (failure == nullptr || failure->code != result.exit_code())) failure = &*task.failure;
  }
  Json performance = performance_json(first, last, result.time_kind());
  if (const std::optional<double> ratio = over_gpu(result, last)) {
    performance.update({{"gpu_reference_ms", *result.gpu->time_us / kUsPerMs}, {"ascend_vs_gpu_ratio", *ratio}});
  }
  const bool has_class = failure != nullptr && failure->kind;
  return {{"success", failure == nullptr},
          {"failure_phase", failure != nullptr ? Json(phase_name(failure->phase)) : Json()},
          {"failure_reason", failure != nullptr ? Json(failure->reason) : Json()},
          {"last_error", failure != nullptr ? Json(failure->details) : Json()},
          {"failure_class", has_class ? Json(std::string(1, static_cast<char>(*failure->kind))) : Json()},
          {"exit_code", static_cast<int>(failure != nullptr ? failure->code : ExitCode::kPassed)},
          {"gen_iterations", iterations},
          {"opt_iterations", evaluations},
          {"optimized", std::ranges::any_of(tasks, &TaskResult::is_optimised)},
          {"best_speedup", or_null(speedup_vs_torch(last))},
          {"target_reached", failure == nullptr && speedup_vs_torch(last) >= result.settings.target_speedup},
          {"perf_data", performance}};
}

Json task_json(const TaskResult& task, const Result& result) {
  Json object = {{"name", task.name}, {"rel_path", task.rel_path}};
  object.update(outcome_json({&task, 1}, result));
  const bool has_sketch = task.solution && task.solution->sketch;
  object.update({{"origin", task.origin.empty() ? Json() : Json(task.origin)},
                 {"patterns", task.patterns},
                 {"sketch", has_sketch ? Json(task.solution->sketch->name + ".sketch") : Json()},
                 {"kernels", to_json(task.review)},
                 {"diagnosis", nullptr}});
  for (const char* list : {"files", "tuned_on", "steps", "advice", "individuals"}) object[list] = Json::array();
  for (const auto& [name, text] : task.files()) object["files"].push_back(name);
  if (!task.improvement) return object;
  const Progress& progress = task.improvement->progress;
  if (progress.evaluations > 0) object["tuned_on"] = progress.sample;
  if (task.improvement->diagnosis) object["diagnosis"] = task.improvement->diagnosis->json();
  for (const Step& step : progress.steps) {
    object["steps"].push_back(to_json(step));
    object["steps"].back()["time_kind"] = result.time_kind();
  }
  for (const Advice& advice : progress.advice) object["advice"].push_back(to_json(advice));
  for (std::size_t place = 0; place < task.improvement->history.size(); ++place)
    object["individuals"].push_back(to_json(task.improvement->history, place));
  return object;
}

}  // namespace

std::optional<double> over_gpu(const Result& result, const Trial& trial) {
  if (!result.gpu || !result.gpu->time_us || !trial.passed() || !trial.mean_us()) return std::nullopt;
  return *trial.mean_us() / *result.gpu->time_us;
}

Json settings_json(const Result& result) {
  const Settings& settings = result.settings;
  const eval::Settings& evaluation = settings.evaluation;
  return {{"cairn_version", version()},
          {"language", language_name(settings.language)},
          {"target", evaluation.target},
          {"arch", result.chip.empty() ? Json() : Json(result.chip)},
          {"size", evaluation.size == eval::Size::kSmall ? "small" : "full"},
          {"standard", verify::standard_name(evaluation.standard)},
          {"seed", evaluation.seed},
          {"hidden_cases", evaluation.selection.hidden_count},
          {"hidden_seed", evaluation.selection.hidden_count > 0 ? evaluation.selection.hidden_seed : 0},
          {"budget", settings.improvement.budget},
          {"model", result.model.empty() ? Json() : Json(result.model)},
          {"search", search_name(settings.improvement.search.kind)},
          {"gpu_mode", result.gpu.has_value()},
          {"target_speedup", settings.target_speedup},
          {"perf_method", result.time_kind()}};
}

std::string render_summary(const Result& result) {
  const Budget& budget = result.budget;
  Json summary = {{"format_version", kSummaryVersion}};
  summary.update(settings_json(result));
  summary["measured_run_seconds"] = result.seconds;
  summary["spending"] = {{"evaluations", budget.evaluations},
                         {"requests", budget.requests},
                         {"input_tokens", budget.input_tokens},
                         {"output_tokens", budget.output_tokens},
                         {"tokens_estimated", budget.are_tokens_estimated},
                         {"resumed_requests", budget.resumed_requests},
                         {"resumed_cases", result.resumed_cases},
                         {"ran_out", result.spent.empty() ? Json() : Json(result.spent)}};
  summary.update({{"new_lessons", result.new_lessons}, {"notes", result.notes}});
  summary.update(outcome_json(result.tasks, result));
  if (result.tasks.size() > 1 && summary["perf_data"].is_object()) summary["perf_data"].erase("per_shape_results");
  summary["tasks"] = Json::array();
  for (const TaskResult& task : result.tasks) summary["tasks"].push_back(task_json(task, result));
  return dump_json(summary, 2) + "\n";
}

}  // namespace cairn::generate
