#include "generate/phases/refining.h"

#include <fmt/core.h>

#include <algorithm>

#include "generate/agent/first_kernel.h"

namespace cairn::generate {

void Refiner::refine(Work& work) const {
  TaskResult& result = work.result;
  const Settings& settings = work.settings;
  const bool is_refused = result.failure && result.failure->code != ExitCode::kBadInput;
  if (result.failure && !(asker != nullptr && is_refused)) return;
  Job job(work.desk, {work.desk, knowledge, settings.language, result.patterns, gpu_kernel, settings.knowledge_tokens},
          asker, run.budget, audit);
  Phase phase = Phase::kGeneration;
  try {
    if (result.first.without_hidden().passed() && !result.first.passed()) {
      result.iterations = 1;
      result.failure = failure_of(Phase::kVerification, result.first);
    } else {
      find_passing_code(work, job);
    }
    phase = Phase::kConfirmation;
    if (!result.failure) optimise(work, job);
  } catch (const std::exception&) {
    result.failure = caught_failure(phase);
    work.is_unfinished = true;
  }
  // Alone, code that does not build is left to be looked at. Among others it would take them down.
  const bool is_alone = work.desk.bench.tasks().suite().tasks.size() == 1;
  const bool stays_though_failed =
      result.origin != "model" && !result.last.cases.empty() && (is_alone || result.last.is_built);
  work.is_delivered = result.solution && (!result.failure || stays_though_failed);
  if (!result.failure && settings.has_proposer()) work.lessons = std::move(job.lessons);
}

void Refiner::find_passing_code(Work& work, Job& job) const {
  TaskResult& result = work.result;
  audit.enter(Stage::kGeneration, result.name);
  std::optional<Tried> start;
  if (work.is_delivered) start = {*result.solution, result.first};
  if (start && result.first.passed()) return void(result.iterations = 1);
  if (!start && result.failure->phase == Phase::kRules)
    start = {*result.solution, job.evaluate(*result.solution, "iter")};
  announce("Looking for a kernel that passes " + result.name);
  result.failure.reset();
  Generation made;
  try {
    made = find_first_kernel(job, start, work.settings.iterations);
  } catch (const models::Unavailable& outage) {
    audit.announce("outage", outage.what());
    result.failure = failure_of(Phase::kGeneration, outage);
    result.failure->kind = Suggestion::Class::kB;
    return void(work.is_unfinished = true);
  }
  result.iterations = made.iterations;
  if (made.is_models) result.origin = "model";
  if (made.last && (!start || made.last->solution != start->solution)) {
    work.adopt(made.last->solution);
    result.last = result.first = made.last->trial;
  }
  if (made.last && made.last->trial.passed()) return;
  const std::string spent(run.budget.spent());
  work.is_unfinished |= !spent.empty();
  const bool ends_with_code = made.last && made.suggestion && made.suggestion->subtype != kBadAnswer;
  result.failure = ends_with_code
                       ? failure_of(asker != nullptr ? Phase::kGeneration : Phase::kVerification, made.last->trial)
                       : Failure{Phase::kGeneration, ExitCode::kWrongKernel,
                                 made.suggestion ? made.suggestion->error : "the model gave no code"};
  if (made.suggestion) result.failure->kind = made.suggestion->kind;
  if (!spent.empty())
    result.failure->reason = fmt::format("the budget of {} ran out; {}", spent, result.failure->reason);
}

void Refiner::optimise(Work& work, Job& job) const {
  TaskResult& result = work.result;
  audit.enter(Stage::kOptimisation, result.name);
  if (work.settings.improvement.budget > 0) announce("Tuning " + result.name);
  const Improvement& made = result.improvement.emplace(
      improve(job, {*result.solution, result.first}, work.settings.improvement, points, lessons));
  if (made.progress.is_improved) work.adopt(made.best.solution);
  if (made.is_models) result.origin = "model";
  result.last = made.best.trial;
  if (!result.last.passed()) result.failure = failure_of(Phase::kConfirmation, result.last);
  if (made.outage)
    run.notes.push_back(fmt::format("{}: the model's part ended early: {}", result.name, made.outage->what()));
  work.is_unfinished |= made.outage.has_value();
}

void leave_out_clashes(Works& works, Workbench& bench) {
  std::vector<Entry> together;
  std::vector<Work*> sources;
  for (Work& work : works) {
    if (!work.is_delivered || work.result.failure) continue;
    together.push_back(work.entry());
    if (!work.result.solution->sketch) sources.push_back(&work);
  }
  if (together.size() < 2 || sources.empty() || bench.clash_among(together).empty()) return;
  std::erase_if(together, [](const Entry& entry) { return !entry.solution.sketch; });
  for (Work* work : sources) {
    together.push_back(work->entry());
    const std::string clash = bench.clash_among(together);
    if (clash.empty()) continue;
    together.pop_back();
    work->is_delivered = false;
    work->result.failure =
        failure_of(Phase::kConfirmation, KernelError("it passes alone, but not beside the others: " + clash));
  }
}

}  // namespace cairn::generate
