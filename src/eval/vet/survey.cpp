#include "eval/vet/survey.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "base/text.h"
#include "eval/case_runner.h"
#include "eval/failure.h"
#include "eval/scheduler.h"
#include "sandbox/interrupt.h"
#include "task/inputs.h"

namespace cairn::eval::vet {
namespace {

constexpr const char* kDoesNotRun = "does_not_run";

/// A check holds more results at once than an evaluation does.
std::uint64_t memory_bytes(const task::Case& of) { return estimate_memory_bytes(of) / 2 * 3; }

/// Nothing, or why `body` failed through a fault of the task or for want of room.
std::optional<Remark> attempt(const std::function<void()>& body) try {
  body();
  return std::nullopt;
} catch (const sandbox::Interrupted&) {
  throw;
} catch (const Failure& failure) {
  if (failure.outcome == Outcome::kCairnFailed) throw InternalError(failure.what());
  if (failure.outcome != Outcome::kTaskError)
    return Remark{Severity::kSkipped, std::string(outcome_name(failure.outcome)), failure.what()};
  return Remark{Severity::kError, kDoesNotRun,
                std::string(trim(fmt::format("{}\n{}", failure.what(), failure.details)))};
} catch (const NotSupportedError& error) {
  return Remark{Severity::kSkipped, "not_supported", error.what()};
} catch (const InputError& error) {
  return Remark{Severity::kError, kDoesNotRun, error.what()};
}

std::vector<Remark> test_case(const Settings& settings, const Subject& subject, const task::Case& full,
                              const CaseTest& test) {
  std::vector<Remark> remarks;
  for (const task::Case& form : case_forms(full, settings.size)) {
    const std::optional<Remark> failure = attempt([&] {
      if (!form.unsupported.empty()) throw NotSupportedError(form.unsupported);
      check_fits_memory(form, subject.interface.can_split, settings);
      remarks = test(form, task::case_seed(subject.task, form, settings.seed));
    });
    if (failure) remarks = {*failure};
    if (!failure || failure->kind != kDoesNotRun)
      break;  // Otherwise the reduced shapes may break a rule of the operator.
  }
  for (Remark& remark : remarks) remark.case_id = full.id;
  return remarks;
}

TaskRemarks survey_task(OpenSuite& tasks, const task::Task& task, const TestMaker& make_test) {
  const Settings& settings = tasks.settings();
  TaskRemarks result{.name = task.name, .cases = task.cases.size()};
  TaskInterface interface;
  const Subject subject{tasks.reference(), task, interface};
  CaseTest test;
  if (const std::optional<Remark> failure = attempt([&] {
        interface = subject.reference.describe(task);
        test = make_test(subject);
      })) {
    result.remarks = {*failure};
    return result;
  }

  std::vector<std::uint64_t> costs;
  costs.reserve(task.cases.size());
  for (const task::Case& full : task.cases) costs.push_back(memory_bytes(case_forms(full, settings.size).front()));
  std::vector<std::vector<Remark>> remarks(costs.size());
  std::vector<double> seconds(costs.size());
  run_within_budget(costs, settings.memory_bytes / 2, thread_count(), [&](std::size_t at) {
    const sandbox::Clock::time_point started = sandbox::Clock::now();
    remarks[at] = test_case(settings, subject, task.cases[at], test);
    seconds[at] = sandbox::seconds_since(started);
  });
  for (std::size_t at = 0; at < remarks.size(); ++at) {
    result.remarks.insert(result.remarks.end(), remarks[at].begin(), remarks[at].end());
    result.seconds += seconds[at];
  }
  return result;
}

}  // namespace

std::vector<TaskRemarks> survey(OpenSuite& tasks, const TestMaker& make_test, const TaskEnded& ended) {
  std::vector<TaskRemarks> all;
  for (const std::string& error : tasks.suite().unreadable) {
    ended(
        all.emplace_back(TaskRemarks{.name = "(unreadable)", .remarks = {{Severity::kError, "does_not_load", error}}}));
  }
  for (const task::Task& task : tasks.suite().tasks) ended(all.emplace_back(survey_task(tasks, task, make_test)));
  return all;
}

}  // namespace cairn::eval::vet
