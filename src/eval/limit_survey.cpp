#include "eval/limit_survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "base/text.h"
#include "eval/anchors.h"
#include "eval/case_runner.h"
#include "eval/chip_setting.h"
#include "eval/failure.h"
#include "eval/open_suite.h"
#include "eval/scheduler.h"
#include "eval/silicon/statistics.h"
#include "eval/tracing.h"
#include "sandbox/interrupt.h"
#include "task/metadata.h"

namespace cairn::eval {
namespace {

using Source = task::AnchorSource;

task::Anchors without_modelled(const task::Anchors& anchors) {
  const auto keep = [](const task::Anchor& one) { return one.source == Source::kModelled ? task::Anchor{} : one; };
  if (anchors.t_hw.source == Source::kModelled) return {};
  return {keep(anchors.baseline), keep(anchors.t_hw)};
}

class Survey {
 public:
  Survey(OpenSuite& open, const std::vector<std::string>& chips) : open_(open) {
    for (const std::string& name : chips) {
      ChipLimits& found = found_.emplace_back(ChipLimits{load_chip(resolve_chip_setting(name))});
      metadata_.emplace_back(open.suite().root, found.chip.anchor_label);
      for (const task::Task& task : tasks_) {
        found.tasks.push_back({task.name, task.rel_path, task.level, std::vector<CaseLimits>(task.cases.size())});
      }
    }
  }

  void check_writable() const {
    for (const task::Metadata& metadata : metadata_) metadata.check_writable();
  }

  void trace() {
    Reference& reference = open_.reference();
    std::vector<std::vector<std::size_t>> left(tasks_.size());
    run_within_budget(std::vector<std::uint64_t>(tasks_.size()), 1, thread_count(),
                      [&](std::size_t at) { left[at] = trace_by_shapes(reference, at); });

    std::vector<std::pair<std::size_t, std::size_t>> places;
    std::vector<std::uint64_t> costs;
    for (std::size_t at = 0; at < tasks_.size(); ++at) {
      for (const std::size_t index : left[at]) {
        places.emplace_back(at, index);
        costs.push_back(estimate_memory_bytes(forms(at, index).front()));
      }
    }
    run_within_budget(costs, open_.settings().memory_bytes / 2, thread_count(),
                      [&](std::size_t at) { trace_alone(reference, places[at].first, places[at].second); });
  }

  void write() {
    for (std::size_t chip = 0; chip < found_.size(); ++chip) {
      std::vector<task::Task> modelled = tasks_;
      for (std::size_t at = 0; at < modelled.size(); ++at) {
        for (std::size_t index = 0; index < modelled[at].cases.size(); ++index) {
          modelled[at].cases[index].anchors = found_[chip].tasks[at].cases[index].modelled;
        }
      }
      found_[chip].written = metadata_[chip].write_modelled(modelled);
    }
  }

  [[nodiscard]] std::vector<ChipLimits> found() && { return std::move(found_); }

 private:
  [[nodiscard]] std::vector<task::Case> forms(std::size_t at, std::size_t index) const {
    return case_forms(tasks_[at].cases[index], open_.settings().size);
  }

  /// Returns the cases that it leaves to trace_alone.
  std::vector<std::size_t> trace_by_shapes(Reference& reference, std::size_t at) {
    const task::Task& task = tasks_[at];
    std::vector<task::Case> cases;
    cases.reserve(task.cases.size());
    for (std::size_t index = 0; index < task.cases.size(); ++index) cases.push_back(forms(at, index).front());
    std::vector<std::size_t> left;
    try {
      interfaces_[at] = reference.describe(task);
    } catch (const Failure& failure) {
      for (std::size_t index = 0; index < cases.size(); ++index) {
        record(at, index, cases[index], [&]() -> limits::Graph { throw Failure(failure); });
      }
      return left;
    }
    auto graphs = trace_shapes(reference, task, interfaces_[at], cases);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (std::optional<limits::Graph>& graph = graphs[index]) {
        record(at, index, cases[index], [&] { return std::move(*graph); });
      } else {
        left.push_back(index);
      }
    }
    return left;
  }

  void trace_alone(Reference& reference, std::size_t at, std::size_t index) {
    for (const task::Case& form : forms(at, index)) {
      record(at, index, form, [&] {
        if (const std::uint64_t bytes = form.input_bytes(); bytes > open_.settings().memory_bytes / 2) {
          throw Failure(Outcome::kTooLarge,
                        "too large for this machine: its trace needs a real run, on inputs of " + format_bytes(bytes));
        }
        return trace_case(reference, tasks_[at], interfaces_[at], form);
      });
      // Reduced shapes may break a rule of the operator.
      if (found_.front().tasks[at].cases[index].exit_code != ExitCode::kBadInput) return;
    }
  }

  void record(std::size_t at, std::size_t index, const task::Case& form, const std::function<limits::Graph()>& trace) {
    const task::Task& task = tasks_[at];
    const task::Case& full = task.cases[index];
    const bool is_listed = !task.is_model() && !full.is_hidden && describe_inputs(form) == describe_inputs(full);
    std::vector<CaseLimits> results(found_.size(), {.id = full.id, .inputs = describe_inputs(form)});
    for (std::size_t chip = 0; is_listed && chip < found_.size(); ++chip) {
      results[chip].scored = results[chip].published = without_modelled(metadata_[chip].anchors(task, full.id));
    }
    const auto fail = [&](const char* message, ExitCode code) {
      for (CaseLimits& result : results) {
        result.problem = first_line(message);
        result.exit_code = code;
      }
    };
    try {
      const limits::Graph graph = trace();
      for (std::size_t chip = 0; chip < found_.size(); ++chip) {
        CaseLimits& result = results[chip];
        const limits::Limits& limits = result.limits.emplace(limits::find_limits(graph, found_[chip].chip));
        result.modelled = fill_anchors({}, limits, found_[chip].chip);
        result.scored = fill_anchors(result.published, limits, found_[chip].chip);
      }
    } catch (const sandbox::Interrupted&) {
      throw;
    } catch (const Failure& failure) {
      fail(failure.what(), exit_code_of(failure.outcome));
    } catch (const Error& error) {
      fail(error.what(), error.code());
    }
    for (std::size_t chip = 0; chip < found_.size(); ++chip) found_[chip].tasks[at].cases[index] = results[chip];
  }

  OpenSuite& open_;
  const std::vector<task::Task>& tasks_ = open_.suite().tasks;
  std::vector<TaskInterface> interfaces_ = std::vector<TaskInterface>(tasks_.size());
  std::vector<task::Metadata> metadata_;
  std::vector<ChipLimits> found_;
};

}  // namespace

ExitCode ChipLimits::exit_code() const {
  for (const TaskLimits& task : tasks) {
    for (const CaseLimits& one : task.cases) {
      if (one.exit_code != ExitCode::kPassed) return one.exit_code;
    }
  }
  return ExitCode::kPassed;
}

std::vector<ChipLimits> survey_limits(Settings settings, std::vector<std::string> chips, bool write) {
  const task::Selection& selection = settings.selection;
  if (write && (settings.size == Size::kSmall || selection.hidden_count > 0 || !selection.case_ids.empty())) {
    throw InputError("--write saves all listed cases of a task, at full size. Leave out --case, --hidden and --size.");
  }
  if (chips.empty()) chips.emplace_back();
  settings.chip = chips.front();
  OpenSuite open(std::move(settings));
  Survey survey(open, chips);
  if (write && std::ranges::any_of(open.suite().tasks, &task::Task::is_model)) {
    throw InputError("--write is for folders of tasks. A Model's anchors are modelled whenever it is evaluated.");
  }
  if (write) survey.check_writable();
  survey.trace();
  if (write) survey.write();
  return std::move(survey).found();
}

double Agreement::median_baseline_ratio() const { return silicon::median(baseline_ratios); }

double Agreement::median_baseline_factor() const {
  std::vector<double> factors = baseline_ratios;
  for (double& factor : factors) factor = std::max(factor, 1 / factor);
  return silicon::median(factors);
}

std::size_t Agreement::baselines_within(double factor) const {
  return std::ranges::count_if(baseline_ratios, [&](double ratio) { return std::max(ratio, 1 / ratio) <= factor; });
}

Agreement find_agreement(const ChipLimits& found, std::optional<int> level) {
  const auto is_own = [&](const task::Anchor& anchor) {
    return anchor.source == Source::kPublished && anchor.hardware == found.chip.anchor_label;
  };
  Agreement agreement;
  for (const TaskLimits& task : found.tasks) {
    if (level && task.level != *level) continue;
    for (const CaseLimits& one : task.cases) {
      if (is_own(one.published.t_hw)) {
        const double error = std::abs((one.modelled.t_hw.time_us / one.published.t_hw.time_us) - 1);
        ++agreement.limits;
        agreement.limits_within_10_percent += error <= 0.1 ? 1 : 0;
        agreement.limits_within_1_percent += error <= 0.01 ? 1 : 0;
      }
      if (is_own(one.published.baseline) && one.limits) {
        agreement.baseline_ratios.push_back(one.modelled.baseline.time_us / one.published.baseline.time_us);
        agreement.baselines_under_floor += one.published.baseline.time_us < one.modelled.floor_us ? 1 : 0;
      }
    }
  }
  return agreement;
}

}  // namespace cairn::eval
