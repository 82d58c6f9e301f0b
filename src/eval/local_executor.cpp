#include "eval/local_executor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/isolation.h"
#include "eval/model_entry.h"
#include "sandbox/folders.h"

namespace cairn::eval {
namespace {

constexpr std::uint64_t kWorkerOverheadBytes = 32 * kMiB;

}  // namespace

/// Finds the function or the ModelNew for each task.
class LocalExecutor::Importer {
 public:
  Importer(LocalExecutor& executor, const Workload& workload, Loaded& loaded)
      : executor_(executor), submission_(workload.submission), tasks_(workload.suite.tasks), loaded_(loaded) {}

  void run() {
    BuildResult& build = loaded_.build;
    Exports exports;
    try {
      if (build.outcome == Outcome::kPassed) exports = import_submission();
    } catch (const Failure& failure) {
      std::tie(build.outcome, build.message, build.details) =
          std::tuple(failure.outcome, failure.what(), failure.details);
    }
    if (build.outcome != Outcome::kPassed) {
      loaded_.tasks.assign(tasks_.size(), {.failure = Failure(build.outcome, build.message)});
      return;
    }
    std::vector<std::string> missing;
    for (const task::Task& task : tasks_) {
      loaded_.tasks.push_back(match(task, exports));
      if (!loaded_.tasks.back().is_exported) missing.push_back(task.name);
    }
    refuse_if_needed(missing, exports);
  }

 private:
  Exports import_submission() {
    find_model_entries();
    // With one task its failure is the build's. Among several, each has a file of its own, which fails alone.
    const std::string entry = tasks_.size() == 1 && !entries_.empty() ? entries_.begin()->second : "";
    const bool has_package = fs::exists(package_ / "cann_bench") || fs::exists(package_ / "cann_bench.py");
    if (entry.empty() && (model_count_ == tasks_.size() || (model_count_ > 0 && !has_package))) return {};
    return import(entry);
  }

  Exports import(const std::string& entry) try {
    Exports exports = executor_.describe(entry);
    loaded_.torch_version = exports.torch_version;
    return exports;
  } catch (const Failure& failure) {
    throw Failure(is_verdict(failure.outcome) ? Outcome::kBuildFailed : failure.outcome,
                  fmt::format("{} does not import: {}", entry.empty() ? "cann_bench" : entry, failure.what()),
                  failure.details);
  }

  void find_model_entries() {
    for (const task::Task& task : tasks_) {
      if (!task.is_model()) continue;
      std::string entry = entry_named_after(task, submission_, package_);
      if (entry.empty() && model_count_ == 1) entry = sole_entry(submission_, package_);
      if (!entry.empty()) entries_[&task] = entry;
    }
    if (!entries_.empty() || model_count_ < tasks_.size()) return;
    throw InputError(
        model_count_ == 1
            ? fmt::format("{}: found no ModelNew. Put it in model_new.py or ai_op.py, or export it from a package.",
                          given_)
            : fmt::format(
                  "{}: {} tasks are selected, and no ModelNew's file is named after one. Choose with --operator.",
                  given_, model_count_));
  }

  Loaded::Task match(const task::Task& task, const Exports& exports) try {
    const std::string function = task.is_model() ? entries_[&task] : exports.function_for(task);
    if (function.empty()) return {.is_exported = false};
    if (task.is_model() && tasks_.size() > 1) (void)import(function);
    executor_.operators_.emplace(&task, Operator{task, function, executor_.tasks_.reference().describe(task)});
    return {};
  } catch (const Failure& failure) {
    return {.failure = failure};
  }

  void refuse_if_needed(const std::vector<std::string>& missing, const Exports& exports) const {
    const bool lacks_a_named_one = !executor_.settings_.selection.operators.empty() && !missing.empty();
    if (lacks_a_named_one && model_count_ == tasks_.size())
      throw InputError(fmt::format("{}: no ModelNew's file is named after {}", given_, join(missing, ", ")));
    if (missing.size() == tasks_.size() || lacks_a_named_one) {
      throw InputError(fmt::format("{}: cann_bench has no function for {}. It exports: {}.", submission_.shown.string(),
                                   join(missing, ", "),
                                   exports.functions.empty() ? "nothing" : join(exports.functions, ", ")));
    }
  }

  LocalExecutor& executor_;
  const Submission& submission_;
  const std::vector<task::Task>& tasks_;
  Loaded& loaded_;
  const fs::path& package_ = executor_.package_;
  std::string given_ = executor_.settings_.submission;
  std::size_t model_count_ = std::ranges::count_if(tasks_, &task::Task::is_model);
  std::map<const task::Task*, std::string> entries_;  ///< The file with each Model task's ModelNew.
};

Loaded LocalExecutor::load(const Workload& workload) {
  unload();
  operators_.clear();
  sandbox::remove_folder(package_);
  if (mechanism_ == sandbox::Mechanism::kNone)
    workload.announce("No sandbox: the submission runs with all your rights. See `cairn doctor`");
  Loaded loaded{.sandbox = std::string(sandbox::mechanism_name(mechanism_)), .python_version = python_.version};
  build(workload, loaded);
  Importer(*this, workload, loaded).run();
  return loaded;
}

std::uint64_t LocalExecutor::memory_bytes(const task::Task& task, const task::Case& full) const {
  return working_bytes(operator_of(task), case_forms(full, settings_.size).front()) + kWorkerOverheadBytes;
}

Confinement LocalExecutor::confinement(const char* home) const {
  return for_submission(confine_python(python_, mechanism_, scratch_.path() / home), settings_, tasks_.suite());
}

BuildRequest LocalExecutor::build_request(const Workload& workload, Confinement builder, std::string identity) const {
  return {.submission = workload.submission,
          .confinement = std::move(builder),
          .package = package_,
          .toolchain_identity = std::move(identity),
          .timeout_seconds = settings_.build_timeout_seconds,
          .from_clean = settings_.rebuild,
          .has_chosen_memory = settings_.caps[sandbox::Cap::kMemory] != 0,
          .announce = workload.announce,
          .workspace = settings_.keeps_build ? "" : scratch_.path() / "build"};
}

fs::path LocalExecutor::objects_folder(const Workload& workload) const {
  return settings_.rebuild || !settings_.keeps_build ? scratch_.path() / "objects"
                                                     : submission_objects(workload.submission);
}

}  // namespace cairn::eval
