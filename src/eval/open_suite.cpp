#include "eval/open_suite.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/host_memory.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/model_task.h"
#include "eval/scheduler.h"

namespace cairn::eval {
namespace {

constexpr double kLeastReferenceSeconds = 600;

/// Gives the names that are left for the task folders.
std::vector<std::string> keep_named(const std::vector<std::string>& names, ModelFiles& files) {
  std::vector<std::string> others;
  for (const std::string& name : names) {
    if (std::ranges::any_of(files.tasks, [&](const task::Task& task) { return answers_to(task, name); })) continue;
    if (!files.has_task_folders) {
      std::vector<std::string> known(files.tasks.size());
      std::ranges::transform(files.tasks, known.begin(), &task::Task::name);
      throw InputError(fmt::format("unknown operator '{}'. {}", name, suggest_name(name, known)));
    }
    others.push_back(name);
  }
  std::erase_if(files.tasks, [&](const task::Task& task) {
    return !names.empty() &&
           std::ranges::none_of(names, [&](const std::string& name) { return answers_to(task, name); });
  });
  return others;
}

void keep_levels(const std::vector<int>& levels, std::initializer_list<std::vector<task::Task>*> lists) {
  std::set<int> present;
  for (std::vector<task::Task>* tasks : lists) {
    std::erase_if(*tasks, [&](const task::Task& task) {
      present.insert(task.level);
      return !levels.empty() && std::ranges::count(levels, task.level) == 0;
    });
  }
  for (const int level : levels) {
    if (present.contains(level)) continue;
    throw InputError(fmt::format("no selected task is at level {}. Choose from: {}.", level, fmt::join(present, ", ")));
  }
}

}  // namespace

OpenSuite::OpenSuite(Settings settings)
    : settings_(std::move(settings)), chip_(load_chip(resolve_chip_setting(settings_.chip))) {
  if (settings_.memory_bytes == 0) settings_.memory_bytes = available_memory_bytes();
  task::Selection selection = settings_.selection;
  selection.hardware = chip_.anchor_label;
  selection.wants_small |= settings_.size == Size::kSmall;
  ModelFiles files = settings_.tasks.empty() ? ModelFiles() : find_model_files(settings_.tasks);
  if (files.tasks.empty()) {
    suite_ = task::load_suite(settings_.tasks.empty() ? installation_root() / "tasks" : settings_.tasks, selection);
  } else {
    load_models(std::move(files), selection);
  }
}

void OpenSuite::load_models(ModelFiles files, const task::Selection& selection) {
  if (selection.part != "full") throw InputError(settings_.tasks.string() + ": Model files have no micro suite");
  std::vector<task::Task>& models = files.tasks;
  task::Selection of_folders = selection;
  of_folders.operators = keep_named(selection.operators, files);
  of_folders.levels = {};
  of_folders.case_ids = {};
  if (files.has_task_folders && (selection.operators.empty() || !of_folders.operators.empty())) {
    suite_ = task::load_suite(settings_.tasks, of_folders);
  }
  keep_levels(selection.levels, {&suite_.tasks, &models});
  if (suite_.root.empty()) suite_.root = fs::canonical(settings_.tasks);

  std::vector<std::exception_ptr> errors(models.size());
  if (!models.empty()) {
    stage_ = std::make_unique<TempDir>();
    Reference& runner = reference();
    const std::vector<std::uint64_t> costs(models.size(), 0);
    run_within_budget(costs, 0, thread_count(), [&](std::size_t at) {
      try {
        load_model_task(models[at], stage_->path(), runner, settings_);
      } catch (const Error& error) {
        if (!selection.skip_unreadable || error.code() == ExitCode::kInternal) throw;
        errors[at] = std::current_exception();
      }
    });
  }
  for (std::size_t at = 0; at < models.size(); ++at) {
    if (!errors[at]) suite_.tasks.push_back(std::move(models[at]));
  }
  for (const std::exception_ptr& error : errors) {
    try {
      if (error) std::rethrow_exception(error);
    } catch (const Error& unreadable) {
      if (suite_.tasks.empty()) throw;
      suite_.unreadable.emplace_back(unreadable.what());
    }
  }
  task::keep_cases(selection.case_ids, suite_.tasks);
}

const Python& OpenSuite::python() {
  if (!python_) python_ = find_python();
  return *python_;
}

sandbox::Mechanism OpenSuite::mechanism() {
  if (!mechanism_) mechanism_ = sandbox::choose_mechanism(settings_.sandbox);
  return *mechanism_;
}

Confinement OpenSuite::reference_confinement(const fs::path& home) {
  Confinement confinement = confine_python(python(), mechanism(), home);
  confinement.policy.hidden.clear();  // References may import what the user's Python can.
  for (const task::Task& task : suite_.tasks) {
    if (!task.is_model()) confinement.policy.readable.push_back(task.folder);
  }
  if (stage_) {
    confinement.policy.readable.push_back(stage_->path());
    confinement.environment[kStageVariable] = stage_->path();
  }
  confinement.environment["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0";
  confinement.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  return confinement;
}

Reference& OpenSuite::reference() {
  if (reference_) return *reference_;
  home_ = std::make_unique<TempDir>();
  const WorkerLimits limits{std::max(settings_.case_timeout_seconds, kLeastReferenceSeconds), settings_.memory_bytes};
  reference_ = std::make_unique<Reference>(python(), reference_confinement(home_->path()), limits);
  return *reference_;
}

}  // namespace cairn::eval
