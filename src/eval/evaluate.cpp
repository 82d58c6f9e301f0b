#include "eval/evaluate.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "eval/case_runner.h"
#include "eval/chip_setting.h"
#include "eval/executor.h"
#include "eval/isolation.h"
#include "eval/saved_cases.h"
#include "eval/scheduler.h"
#include "eval/silicon/target.h"

namespace cairn::eval {
namespace {

/// A chip file may build on those that come with Cairn.
std::string chip_identity(const Settings& settings) {
  const std::string setting = resolve_chip_setting(settings.chip);
  std::vector<std::string> pieces = {setting, digest_file(setting)};
  for (const std::string& name : chip_names())
    pieces.push_back(digest_file(installation_root() / "chips" / (name + ".json")));
  return digest_pieces(pieces);
}

Submission submission_for(const Settings& settings, const task::Suite& suite) {
  const bool has_models = std::ranges::any_of(suite.tasks, &task::Task::is_model);
  return without_tasks(read_submission(settings.submission, settings.out, has_models), settings, suite);
}

class Evaluation {
 public:
  Evaluation(const OpenSuite& tasks, const task::Suite& suite, Executor& executor, const Observer& observer)
      : settings_(tasks.settings()), chip_(tasks.chip()), suite_(suite), executor_(executor), observer_(observer) {}

  RunResult run(const Submission& submission, sandbox::Clock::time_point started) {
    if (settings_.target == "emu") require_emulated(chip_);
    const FileLock out_lock(settings_.out / ".cairn-lock", FileLock::Wait::kNo);
    if (!out_lock.is_held()) throw InputError(settings_.out.string() + ": another run is writing here. Use --out.");
    const fs::path saved_file = settings_.out / ".cairn-progress.jsonl";

    const std::string timestamp = timestamp_now();
    const Loaded loaded = executor_.load({submission, suite_, observer_.announce, observer_.tape_folder});
    run_ = record_of(submission, loaded, timestamp);
    plan(loaded);
    if (!planned_.empty()) {
      SavedCases saved(saved_file, settings_.resume);
      run_cases(saved, loaded.identity);
      if (loaded.device) add_baselines(saved);
    }
    executor_.unload();
    run_.seconds = sandbox::seconds_since(started);
    observer_.publish(run_);
    SavedCases::discard(saved_file);
    return run_;
  }

 private:
  struct Planned {
    const task::Task* task;
    const task::Case* full;
    CaseResult* result;
    std::string key;  ///< Of its saved result.

    [[nodiscard]] bool is_hidden() const { return full->is_hidden; }
    [[nodiscard]] bool awaits_baseline() const { return result->measurement && result->measurement->awaits_baseline(); }
  };

  [[nodiscard]] RunResult record_of(const Submission& submission, const Loaded& loaded, std::string timestamp) const {
    const silicon::Target* target = silicon::find_target(settings_.target);
    return {.submission = settings_.submission,
            .submission_digest = submission.digest(),
            .suite = settings_.tasks.empty() ? "cairn" : settings_.tasks,
            .tasks_version = version_of(suite_),
            .target = settings_.target,
            .chip = target == nullptr || target->has_chip_file ? chip_.name : "",
            .device = loaded.device,
            .standard = std::string(verify::standard_name(settings_.standard)),
            .sandbox = loaded.sandbox,
            .isolation = loaded.isolation,
            .python_version = loaded.python_version,
            .torch_version = loaded.torch_version,
            .is_small = settings_.size == Size::kSmall,
            .has_chosen_cases = !settings_.selection.case_ids.empty(),
            .seed = settings_.seed,
            .hidden_count = settings_.selection.hidden_count,
            .hidden_seed = settings_.selection.hidden_seed,
            .fresh_seed = settings_.fresh_seed,
            .timestamp = std::move(timestamp),
            .build = loaded.build};
  }

  void plan(const Loaded& loaded) {
    run_.operators.reserve(suite_.tasks.size());
    for (std::size_t at = 0; at < suite_.tasks.size(); ++at) {
      const task::Task& task = suite_.tasks[at];
      const auto& [is_exported, failure] = loaded.tasks.at(at);
      if (!is_exported) {
        run_.not_exported.push_back(task.name);
        continue;
      }
      std::vector<CaseResult>& results = run_.operators.emplace_back(task.name, task.rel_path, task.level).cases;
      results.reserve(task.cases.size());
      for (const task::Case& full : task.cases) {
        results.push_back(failure ? failed_result(task, full, settings_, *failure) : CaseResult());
        if (!failure) planned_.push_back({&task, &full, &results.back()});
      }
    }
  }

  void run_cases(SavedCases& saved, const std::string& identity) {
    const std::string run_key =
        digest_pieces({run_.submission_digest, identity, digest_file("/proc/self/exe"), chip_identity(settings_),
                       run_.standard, run_.is_small ? "small" : "full", run_.sandbox, std::to_string(run_.seed),
                       std::to_string(settings_.case_timeout_seconds)});
    std::mutex mutex;
    std::size_t done = 0;
    const auto run_case = [&](Planned& next) {
      const auto& [task, full, result, key] = next;
      next.key = digest_pieces({run_key, task->digest, task->case_name(*full), describe_inputs(*full),
                                std::to_string(full->seed_offset),
                                fmt::format("{} {}", full->anchors.baseline.time_us, full->anchors.t_hw.time_us)});
      const std::optional<CaseResult> earlier = saved.find(key);
      *result = earlier ? *earlier : executor_.run(*task, *full);

      const std::lock_guard lock(mutex);
      // What depended on this machine's state deserves another try.
      const bool met_a_limit = result->outcome == Outcome::kOutOfMemory || result->outcome == Outcome::kOverLimit;
      if (!earlier && is_verdict(result->outcome) && !met_a_limit) saved.save(key, *result);
      run_.resumed_cases += earlier ? 1 : 0;
      observer_.case_ended(*result, ++done, planned_.size());
    };
    // On a real device cases share a worker, which could tell in a listed case what it saw in a hidden one.
    for_each(std::not_fn(&Planned::is_hidden), run_case);
    for_each(&Planned::is_hidden, run_case);
  }

  void add_baselines(SavedCases& saved) {
    executor_.dismiss_submission();
    std::mutex mutex;
    std::size_t done = 0;
    for_each(&Planned::awaits_baseline, [&](const Planned& next) {
      executor_.add_baseline(*next.task, *next.full, *next.result);
      const std::lock_guard lock(mutex);
      saved.save(next.key, *next.result);
      if (done++ == 0) observer_.announce("Measuring PyTorch's baselines");
    });
  }

  /// For as many at once as the executor and the memory allow.
  void for_each(const std::function<bool(const Planned&)>& is_due, const std::function<void(Planned&)>& body) {
    std::vector<Planned*> due;
    std::vector<std::uint64_t> costs;
    for (Planned& next : planned_) {
      if (!is_due(next)) continue;
      due.push_back(&next);
      costs.push_back(executor_.memory_bytes(*next.task, *next.full));
    }
    run_within_budget(costs, memory_budget(costs), executor_.lanes(), [&](std::size_t index) { body(*due[index]); });
  }

  /// Cases share the memory that the largest needs alone. A machine with many cores may use more, to keep them busy.
  [[nodiscard]] std::uint64_t memory_budget(const std::vector<std::uint64_t>& costs) const {
    std::uint64_t budget = thread_count() * 512 * kMiB;
    for (const std::uint64_t cost : costs) budget = cost <= settings_.memory_bytes ? std::max(budget, cost) : budget;
    return std::min(budget, settings_.memory_bytes);
  }

  const Settings& settings_;
  const Chip& chip_;
  const task::Suite& suite_;
  Executor& executor_;
  const Observer& observer_;
  std::vector<Planned> planned_;
  RunResult run_;
};

}  // namespace

std::string version_of(const task::Suite& suite) {
  if (!suite.version.empty()) return suite.version;
  std::vector<std::string> digests(suite.tasks.size());
  std::ranges::transform(suite.tasks, digests.begin(), &task::Task::digest);
  return digest_pieces(digests);
}

std::string choose_target(const Settings& settings) {
  return silicon::choose_target(settings.cluster.is_set() && settings.target == "auto" ? "emu" : settings.target);
}

RunResult evaluate(Settings settings, const Observer& observer) {
  const sandbox::Clock::time_point started = sandbox::Clock::now();
  settings.target = choose_target(settings);
  std::optional<OpenSuite> tasks(std::in_place, std::move(settings));
  // Bad tasks and submissions are reported before the wait for a device.
  const Submission submission = submission_for(tasks->settings(), tasks->suite());
  const std::unique_ptr<Executor> executor = open_executor(tasks, observer.announce);
  return Evaluation(*tasks, tasks->suite(), *executor, observer).run(submission, started);
}

struct Session::State {
  std::optional<OpenSuite> tasks;
  std::unique_ptr<Executor> executor;
};

Session::Session(Settings settings, const Announce& announce) : state_(std::make_unique<State>()) {
  settings.target = choose_target(settings);
  state_->tasks.emplace(std::move(settings));
  state_->executor = open_executor(state_->tasks, announce);
}

Session::~Session() = default;

OpenSuite& Session::tasks() { return *state_->tasks; }

std::string Session::identity() {
  const Settings& settings = tasks().settings();
  const auto stamp = [](const fs::path& file) {
    std::error_code absent;
    return std::to_string(fs::last_write_time(file, absent).time_since_epoch().count());
  };
  return digest_pieces({fmt::format("{} {} {} {} {} {}", version(), settings.target, settings.size == Size::kSmall,
                                    verify::standard_name(settings.standard), settings.seed, settings.samples),
                        chip_identity(settings), stamp("/proc/self/exe"), state_->executor->identity()});
}

RunResult Session::evaluate(std::vector<task::Task> chosen, const Observer& observer) {
  const sandbox::Clock::time_point started = sandbox::Clock::now();
  const task::Suite& whole = tasks().suite();
  const task::Suite part{.root = whole.root, .version = whole.version, .tasks = std::move(chosen)};
  return Evaluation(tasks(), part, *state_->executor, observer).run(submission_for(tasks().settings(), part), started);
}

}  // namespace cairn::eval
