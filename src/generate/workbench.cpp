#include "generate/workbench.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/digest.h"
#include "base/text.h"
#include "eval/case_runner.h"
#include "eval/open_suite.h"
#include "eval/score.h"
#include "eval/silicon/statistics.h"

namespace cairn::generate {
namespace {

/// A lowering starts a symbol with the kernel's name, perhaps after the function's. The longest that fits is meant.
std::string kernel_behind(const std::string& symbol, const sketch::Sketch& sketch) {
  std::string longest;
  for (const std::string& prefix : {sketch.name + "_", std::string()}) {
    for (const sketch::Kernel& kernel : sketch.kernels) {
      if (kernel.name.size() > longest.size() && (symbol + "_").starts_with(prefix + kernel.name + "_"))
        longest = kernel.name;
    }
    if (!longest.empty()) break;
  }
  return longest;
}

std::map<std::string, TensorType> tensors_of(const task::Case& of) {
  std::map<std::string, TensorType> tensors;
  for (const task::Input& input : of.inputs) {
    const auto elements = [](const task::InputTensor& member) { return member.type.elements(); };
    if (!input.tensors.empty()) tensors[input.name] = std::ranges::max(input.tensors, {}, elements).type;
  }
  return tensors;
}

CaseTrial case_trial(const eval::CaseResult& result, const task::Case& form) {
  CaseTrial one{.id = result.id,
                .is_hidden = result.is_hidden,
                .inputs = result.inputs,
                .tensors = tensors_of(form),
                .code = exit_code_of(result.outcome),
                .outcome = std::string(outcome_name(result.outcome)),
                .message = result.message,
                .details = result.details,
                .findings = result.findings,
                .accuracy = result.passed() ? Json() : result.accuracy,
                .time_us = result.time_us().value_or(0),
                .baseline_us = eval::speedup(result) ? result.anchors.baseline.time_us : 0,
                .baseline_source = std::string(task::anchor_source_name(result.anchors.baseline.source)),
                .limit_us = result.anchors.t_hw.time_us,
                .launches = result.launches};
  if (result.measurement) {
    const eval::silicon::Timing& timing = result.measurement->submission;
    // For normal noise, a median's standard error is 0.93 of the quartiles' distance over the root of the count.
    one.noise = eval::silicon::spread(timing.samples_us) / std::sqrt(std::max<double>(timing.samples_us.size(), 1));
    one.launches.clear();
    for (const auto& [symbol, time_us] : timing.kernel_us)
      one.launches.push_back({.kernel = symbol, .time_us = time_us});
  }
  return one;
}

std::optional<eval::CaseResult> saved_case(const Json* saved) try {
  return saved == nullptr ? std::nullopt : std::optional(eval::case_from_json(*saved));
} catch (const Json::exception&) {
  return std::nullopt;
}

/// Those that a busy machine, a small one or a low cap can cause are tried again.
bool is_lasting(eval::Outcome outcome) {
  using enum eval::Outcome;
  const bool met_a_limit = outcome == kTimeout || outcome == kOutOfMemory || outcome == kOverLimit;
  return !met_a_limit && (is_verdict(outcome) || outcome == kNotSupported);
}

}  // namespace

Workbench::Workbench(eval::Session& session, OutFolder& folder, Journal& journal, eval::Observer observer)
    : session_(session),
      folder_(folder),
      journal_(journal),
      observer_(std::move(observer)),
      setting_(session.identity()) {}

sketch::Files Workbench::files_of(std::span<const Entry> entries) const {
  return package(entries, tasks().suite().tasks.size() == 1);
}

void Workbench::deliver(std::span<const Entry> entries) { folder_.fill(files_of(entries)); }

std::string Workbench::as_authors(const Entry& entry, std::string text) const {
  text = replace_all(text, (tasks().settings().submission / "").lexically_normal().native(), "");
  text = replace_all(text, (tasks().settings().submission / "").native(), "");
  for (const auto& [name, place] : places_of(entry, tasks().suite().tasks.size() == 1))
    text = replace_all(replace_all(text, place.native(), name.native()), place.filename().native() + ":",
                       name.native() + ":");
  return text;
}

std::string Workbench::code_of(const Entry& entry) const {
  std::vector<std::string> pieces;
  for (const auto& [name, content] : files_of({&entry, 1})) pieces.insert(pieces.end(), {name, content});
  return digest_pieces(pieces);
}

std::string Workbench::key_of(const std::string& code, const task::Task& task, const task::Case& of) const {
  const std::string hidden = of.is_hidden ? std::to_string(tasks().settings().selection.hidden_seed) : "";
  return digest_pieces({setting_, code, task.digest, task.case_name(of), eval::describe_inputs(of), hidden});
}

Trial Workbench::trial_of(const Entry& entry, const std::vector<eval::CaseResult>& results) const {
  Trial trial{.is_measured = tasks().settings().target != "emu",
              .score = eval::score_operator({.cases = results}).total()};
  for (std::size_t at = 0; at < results.size(); ++at) {
    const task::Case form = eval::case_forms(entry.task->cases[at], tasks().settings().size).front();
    CaseTrial& one = trial.cases.emplace_back(case_trial(results[at], form));
    for (std::string* text : {&one.message, &one.details}) *text = as_authors(entry, *text);
    for (emu::Finding& finding : one.findings) finding.file = as_authors(entry, finding.file);
    for (emu::LaunchEvent& launch : one.launches) {
      if (entry.solution.sketch) launch.kernel = kernel_behind(launch.kernel, *entry.solution.sketch);
    }
  }
  trial.is_built =
      std::ranges::any_of(results, [](const auto& one) { return one.outcome != eval::Outcome::kBuildFailed; });
  return trial;
}

std::vector<Trial> Workbench::evaluate(std::span<const Entry> entries, const eval::Observer& observer) {
  std::map<std::string, std::string> keys;  // Both by a case's name.
  std::map<std::string, eval::CaseResult> results;
  std::map<std::string, std::string> codes;  // By a task's path.
  std::vector<task::Task> unknown;
  for (const Entry& entry : entries) {
    const std::string& code = codes[entry.task->rel_path] = code_of(entry);
    task::Task task = *entry.task;
    std::erase_if(task.cases, [&](const task::Case& of) {
      const std::string name = task.case_name(of);
      const std::optional<eval::CaseResult> saved = saved_case(journal_.find(keys[name] = key_of(code, task, of)));
      if (saved) results[name] = *saved;
      return saved.has_value();
    });
    if (!task.cases.empty()) unknown.push_back(std::move(task));
  }
  resumed_cases_ += results.size();

  bool is_built = true;
  if (!unknown.empty()) {
    deliver(entries);
    const auto keep = [&](const eval::CaseResult& result) {
      if (results.emplace(result.name, result).second && is_lasting(result.outcome))
        journal_.store(keys.at(result.name), to_json(result));
    };
    eval::Observer keeping = observer;
    keeping.case_ended = [&](const eval::CaseResult& result, std::size_t done, std::size_t total) {
      if (!result.measurement) keep(result);  // A measured one still lacks its baseline.
      observer.case_ended(result, done, total);
    };
    eval::RunResult run = session_.evaluate(std::move(unknown), keeping);
    is_built = run.build.outcome == eval::Outcome::kPassed;
    if (!is_built && entries.size() > 1) {
      // Halving finds whose fault it is, and compiled objects are kept on the way.
      std::vector<Trial> trials = evaluate(entries.first(entries.size() / 2), observer);
      std::ranges::move(evaluate(entries.subspan(entries.size() / 2), observer), std::back_inserter(trials));
      return trials;
    }
    if (entries.size() > 1) passed_together_.clear();
    for (eval::OperatorResult& scored : run.operators) {
      for (eval::CaseResult& result : scored.cases) {
        if (!is_built) result.details = run.build.details;
        if (entries.size() > 1 && result.passed()) passed_together_.insert(codes.at(scored.rel_path));
        keep(result);
      }
    }
  }

  std::vector<Trial> trials;
  for (const Entry& entry : entries) {
    std::vector<eval::CaseResult> own;
    for (const task::Case& of : entry.task->cases) {
      const auto found = results.find(entry.task->case_name(of));
      if (found == results.end()) throw InputError("the submission has no function for " + entry.task->name);
      own.push_back(found->second);
    }
    trials.push_back(trial_of(entry, own));
    trials.back().is_built &= is_built;
  }
  return trials;
}

std::vector<Trial> Workbench::verify(std::span<const Entry> entries) { return evaluate(entries, observer_); }

Trial Workbench::run(const Entry& entry, const CaseIds& ids, bool as_small) {
  task::Task task = *entry.task;
  std::erase_if(task.cases, [&](const task::Case& each) { return std::ranges::count(ids, each.id) == 0; });
  for (task::Case& each : task.cases) {
    if (as_small) each = task::Case(eval::case_forms(each, eval::Size::kSmall).front());
  }
  const Entry narrowed{&task, entry.solution, entry.model_new};
  try {
    (void)files_of({&narrowed, 1});
  } catch (const NotSupportedError& lacking) {
    return refused_trial(ids, lacking.code(), "not_supported", lacking.what());
  } catch (const InputError& mistake) {
    return refused_trial(ids, ExitCode::kWrongKernel, "build_failed", mistake.what());
  }
  return evaluate({&narrowed, 1}, silent_observer()).front();
}

std::string Workbench::clash_among(std::span<const Entry> entries) {
  if (std::ranges::all_of(entries, [&](const Entry& entry) { return passed_together_.contains(code_of(entry)); }))
    return "";
  deliver(entries);
  std::vector<task::Task> tasks;
  for (const Entry& entry : entries) tasks.emplace_back(*entry.task).cases.resize(1);
  const eval::RunResult run = session_.evaluate(std::move(tasks), silent_observer());
  for (const eval::OperatorResult& scored : run.operators) {
    if (!scored.cases.front().passed()) return scored.cases.front().message + "\n" + run.build.details;
  }
  return "";
}

eval::Settings Workbench::stage(const Entry& entry, std::int64_t id, bool as_small) {
  deliver({&entry, 1});
  eval::Settings settings = tasks().settings();
  if (tasks().suite().tasks.size() > 1) settings.selection.operators = {entry.task->rel_path};
  settings.selection.case_ids = {id};
  settings.selection.hidden_count = 0;
  settings.size = as_small ? eval::Size::kSmall : settings.size;
  settings.target = "emu";
  settings.cluster = {};  // Profiles and tapes are files of this machine.
  settings.resume = false;
  settings.tries_fresh_values = false;
  return settings;
}

eval::Observer silent_observer() {
  const auto quietly = [](auto&&... /*news*/) {};
  return {quietly, quietly, quietly};
}

}  // namespace cairn::generate
