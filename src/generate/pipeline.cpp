#include "generate/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "base/text.h"
#include "eval/symbolic.h"
#include "generate/agent/first_kernel.h"
#include "generate/knowledge/operators.h"
#include "generate/setup.h"
#include "generate/skills/designer.h"
#include "generate/skills/verifier.h"
#include "generate/summary.h"
#include "sketch/design/designer.h"
#include "sketch/text.h"

namespace cairn::generate {
namespace {

const task::Task& only_task(const task::Suite& suite, std::string_view purpose) {
  if (suite.tasks.size() == 1) return suite.tasks.front();
  throw InputError(fmt::format("{} is for one task, and {} are selected", purpose, suite.tasks.size()));
}

Failure failure_of(Phase phase, const Error& error) {
  return {phase, error.code(), std::string(first_line(error.what())), error.what()};
}

Failure failure_of(Phase phase, const Trial& trial) {
  const CaseTrial& failed = *trial.failure();
  const std::string where =
      trial.is_built ? fmt::format("{}case {} ({}): ", failed.is_hidden ? "hidden " : "", failed.id, failed.inputs)
                     : "";
  return {phase, failed.code, where + failed.message, failed.details};
}

class Pipeline {
 public:
  Pipeline(Settings settings, const eval::Observer& observer) : result_{std::move(settings)}, observer_(observer) {}

  Result run() {
    set_up();
    try {
      for (Work& work : works_) draft(work);
      // Until here nothing was written. An earlier run's summary must not outlive its submission.
      submission_.check_room_for(bench_.files_of(entries()));
      out_.check_room_for(reports());
      out_.fill({});
      verify_drafts();
    } catch (const Error&) {
      if (!had_journal_) discard_journal();
      throw;
    }
    try {
      for (Work& work : works_) finish(work);
      check_together();
    } catch (...) {
      bench_.deliver(entries());  // Not the last proposal, which may be wrong.
      audit_.flush();
      throw;
    }
    report();
    return std::move(result_);
  }

 private:
  struct Work {
    Desk desk;
    TaskResult& result;
    bool is_delivered = false;  ///< Its solution belongs in the submission.
  };

  [[nodiscard]] FileLock lock_out() const {
    FileLock lock(settings_.out / ".cairn-lock", FileLock::Wait::kNo);
    if (!lock.is_held()) throw InputError(settings_.out.string() + ": another run is writing here. Use --out.");
    return lock;
  }

  [[nodiscard]] fs::path own_journal() const { return settings_.out / ".cairn-journal"; }

  void discard_journal() const {
    std::error_code absent;
    fs::remove(own_journal(), absent);
  }

  [[nodiscard]] Journal open_journal() const {
    if (!settings_.evaluation.resume) discard_journal();
    return Journal(settings_.journal.empty() ? own_journal() : settings_.journal);
  }

  /// A resumed run has those that the first had, so that its prompts are the same.
  [[nodiscard]] std::vector<Lesson> load_lessons() {
    if (settings_.lessons.empty() || (!model_ && settings_.improvement.search.kind == SearchKind::kNone)) return {};
    std::vector<Lesson> lessons = read_lessons(settings_.lessons);
    const Json count = journal_.settle("lessons", lessons.size());
    if (count.is_number_unsigned()) lessons.resize(std::min(lessons.size(), count.get<std::size_t>()));
    return lessons;
  }

  void set_up() {
    const task::Suite& suite = session_.tasks().suite();
    if (given_) (void)only_task(suite, "a sketch or code of your own");
    if (given_ && given_->language != settings_.language)
      throw InputError(
          fmt::format("{}: it is {} code. Add --lang {}.", settings_.start.string(), given_->form(), given_->form()));
    result_.chip = settings_.evaluation.target == "cuda" ? "" : session_.tasks().chip().name;
    result_.model = model_ ? model_->name() : "";
    result_.budget.limits = settings_.limits;
    const task::Selection& selection = settings_.evaluation.selection;
    if (selection.hidden_count > 0)
      observer_.announce(fmt::format("Hidden cases are drawn with --hidden-seed {}", selection.hidden_seed));
    audit_.record("settings",
                  fmt::format("{} on {}, {}", language_name(settings_.language), settings_.evaluation.target,
                              model_ ? "with " + result_.model : "with no model"),
                  settings_json(result_));
    audit_.enter(Stage::kTask);
    result_.tasks.reserve(suite.tasks.size() + suite.unreadable.size());
    for (const task::Task& task : suite.tasks) {
      works_.push_back({{bench_, task, rules_}, result_.tasks.emplace_back(TaskResult{task.name, task.rel_path})});
      audit_.record("task", fmt::format("{} has {} cases", task.name, task.cases.size()),
                    {{"mode", result_.gpu ? "B" : "A"}});
    }
    for (const std::string& error : suite.unreadable) {
      result_.tasks.push_back({.failure = failure_of(Phase::kTask, InputError(error))});
      audit_.record("unreadable", error);
    }
    observer_.announce(given_ ? "Checking the code" : "Tracing and designing");
  }

  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> all;
    for (const Work& work : works_) {
      if (work.is_delivered) all.push_back(work.desk.entry_of(*work.result.solution));
    }
    return all;
  }

  void adopt(Work& work, Solution solution) const {
    if (solution.sketch) {
      // As a user would read it from its file, so that what is said of it has the file's lines.
      if (solution != given_)
        solution.sketch = sketch::parse(print(*solution.sketch), settings_.out / (solution.sketch->name + ".sketch"));
      work.result.review =
          review(*solution.sketch, rules_, work.desk.platform(solution.language), work.desk.arithmetic);
    } else {
      work.result.review = {};
    }
    work.result.solution = std::move(solution);
  }

  [[nodiscard]] bool takes_examples() const {
    return settings_.uses_designer && settings_.uses_examples && settings_.language == sketch::Language::kAscendC;
  }

  /// Phase 2, and the Layer-1 gate.
  void draft(Work& work) {
    TaskResult& result = work.result;
    audit_.enter(Stage::kDesign, result.name);
    Phase phase = Phase::kTrace;
    try {
      const Design made = design(work.desk, settings_.language, result_.gpu ? result_.gpu->kernel : "");
      result.patterns = made.patterns;
      if (given_ || (result_.gpu && settings_.language == sketch::Language::kTriton && settings_.uses_designer)) {
        result.origin = given_ ? "given" : "port";
        adopt(work, given_ ? *given_ : result_.gpu->port);
      } else if (std::optional<Solution> example =
                     takes_examples() ? worked_example_for(work.desk.task) : std::nullopt) {
        result.origin = "example";
        adopt(work, std::move(*example));
      } else if (made.sketch && settings_.uses_designer) {
        result.origin = "designer";
        work.desk.arithmetic = made.arithmetic;
        adopt(work, {settings_.language, made.sketch});
      } else {
        phase = made.was_traced ? Phase::kDesign : Phase::kTrace;
        throw NotSupportedError(settings_.uses_designer ? made.refusal : "the designer is turned off");
      }
      phase = Phase::kDesign;
      const std::optional<sketch::Sketch>& sketch = result.solution->sketch;
      if (sketch && result.solution->sources.empty() && sketch->name != work.desk.function)
        throw InputError(fmt::format("{}: its function is {}, and {} needs {}", sketch->file, sketch->name, result.name,
                                     work.desk.function));
      phase = Phase::kRules;
      if (const sketch::Breach* error = result.review.first_error()) throw KernelError(result.review.format(*error));
      phase = Phase::kLowering;
      check_alone(work);
      work.is_delivered = true;
    } catch (const Error& error) {
      result.failure = failure_of(phase, error);
    }
    const Json precheck = {
        {"patterns", result.patterns}, {"layer1_passed", work.is_delivered}, {"kernels", to_json(result.review)}};
    sketch::Files files = result.solution && !result.solution->is_whole ? result.solution->texts() : sketch::Files();
    files["precheck.json"] = dump_json(precheck, 2) + "\n";
    audit_.record(
        "design",
        result.failure ? result.failure->reason : fmt::format("The code of origin {} passes the gate", result.origin),
        {{"patterns", result.patterns}, {"files", audit_.attach("design", files)}});
  }

  /// Throws unless the draft can be lowered, and can join the others.
  void check_alone(const Work& work) const {
    const Entry entry = work.desk.entry_of(*work.result.solution);
    (void)bench_.files_of({&entry, 1});
    for (const Work& other : works_) {
      if (!other.is_delivered || to_lower(other.desk.function) != to_lower(work.desk.function)) continue;
      throw InputError(fmt::format("{} has a function named {} too. Generate them one at a time.",
                                   other.result.rel_path, work.desk.function));
    }
  }

  /// The first iteration of phase 3. The sketches of all tasks share one build.
  void verify_drafts() {
    const std::vector<Entry> drafts = entries();
    if (!drafts.empty()) observer_.announce("Verifying");
    const bool is_source = drafts.size() == 1 && !drafts[0].solution.sketch;
    std::vector<Trial> trials =
        is_source
            ? std::vector{verify(works_[0].desk, drafts[0].solution, works_[0].desk.case_ids(/*with_hidden=*/false))}
            : bench_.verify(drafts);
    auto trial = trials.begin();
    for (Work& work : works_) {
      if (!work.is_delivered) continue;
      audit_.enter(Stage::kGeneration, work.result.name);
      audit_.record("verification", "The draft: " + describe(*trial), {{"passed", trial->passed()}});
      ++result_.budget.evaluations;
      work.result.last = work.result.first = std::move(*trial++);
    }
    audit_.flush();
  }

  /// The rest of phase 3, and phase 4.
  void finish(Work& work) {
    TaskResult& result = work.result;
    const bool is_refused = result.failure && result.failure->code != ExitCode::kBadInput;
    if (result.failure && !(asker_ && is_refused)) return;
    Job job(work.desk,
            {work.desk, knowledge_, settings_.language, result.patterns, gpu_kernel(), settings_.knowledge_tokens},
            asker_ ? &*asker_ : nullptr, result_.budget, audit_);
    if (result.first.without_hidden().passed() && !result.first.passed()) {
      result.iterations = 1;
      result.failure = failure_of(Phase::kVerification, result.first);
    } else {
      generate_first(work, job);
    }
    if (!result.failure) optimise(work, job);
    // Alone, code that does not build is left to be looked at. Among others it would take them down.
    work.is_delivered =
        result.solution && (!result.failure || (result.origin != "model" && !result.last.cases.empty() &&
                                                (works_.size() == 1 || result.last.is_built)));
    if (!result.failure && (model_ || settings_.improvement.search.kind != SearchKind::kNone))
      std::ranges::move(job.lessons, std::back_inserter(new_lessons_));
  }

  [[nodiscard]] std::string gpu_kernel() const {
    return result_.gpu ? result_.gpu->kernel : settings_.gpu_kernel.empty() ? "" : read_text_file(settings_.gpu_kernel);
  }

  void generate_first(Work& work, Job& job) {
    TaskResult& result = work.result;
    audit_.enter(Stage::kGeneration, result.name);
    std::optional<Tried> start;
    if (work.is_delivered) start = {*result.solution, result.first};
    if (start && result.first.passed()) return void(result.iterations = 1);
    if (!start && result.failure->phase == Phase::kRules)
      start = {*result.solution, job.evaluate(*result.solution, "iter")};
    observer_.announce("Looking for a kernel that passes " + result.name);
    result.failure.reset();
    Generation made;
    try {
      made = find_first_kernel(job, start, settings_.iterations);
    } catch (const models::Unavailable& outage) {
      audit_.announce("outage", outage.what());
      result.failure = failure_of(Phase::kGeneration, outage);
      result.failure->kind = Suggestion::Class::kB;
      return void(is_unfinished_ = true);
    }
    result.iterations = made.iterations;
    if (made.is_models) result.origin = "model";
    if (made.last && (!start || made.last->solution != start->solution)) {
      adopt(work, made.last->solution);
      result.last = result.first = made.last->trial;
    }
    if (made.last && made.last->trial.passed()) return;
    const std::string spent(result_.budget.spent());
    is_unfinished_ |= !spent.empty();
    const bool ends_with_code = made.last && made.suggestion && made.suggestion->subtype != kBadAnswer;
    result.failure = ends_with_code ? failure_of(model_ ? Phase::kGeneration : Phase::kVerification, made.last->trial)
                                    : Failure{Phase::kGeneration, ExitCode::kWrongKernel,
                                              made.suggestion ? made.suggestion->error : "the model gave no code"};
    if (made.suggestion) result.failure->kind = made.suggestion->kind;
    if (!spent.empty())
      result.failure->reason = fmt::format("the budget of {} ran out; {}", spent, result.failure->reason);
  }

  void optimise(Work& work, Job& job) {
    TaskResult& result = work.result;
    audit_.enter(Stage::kOptimisation, result.name);
    if (settings_.improvement.budget > 0) observer_.announce("Tuning " + result.name);
    const Improvement& made = result.improvement.emplace(
        improve(job, {*result.solution, result.first}, settings_.improvement, points_, lessons_));
    if (made.progress.is_improved) adopt(work, made.best.solution);
    if (made.is_models) result.origin = "model";
    result.last = made.best.trial;
    if (!result.last.passed()) result.failure = failure_of(Phase::kConfirmation, result.last);
    if (made.outage)
      result_.notes.push_back(fmt::format("{}: the model's part ended early: {}", result.name, made.outage->what()));
    is_unfinished_ |= made.outage.has_value();
  }

  /// Sources that pass alone may still clash, as by the names of their kernels. Those that do are left out.
  void check_together() {
    std::vector<Entry> together;
    std::vector<Work*> sources;
    for (Work& work : works_) {
      if (!work.is_delivered || work.result.failure) continue;
      together.push_back(work.desk.entry_of(*work.result.solution));
      if (!work.result.solution->sketch) sources.push_back(&work);
    }
    if (together.size() < 2 || sources.empty() || bench_.clash_among(together).empty()) return;
    std::erase_if(together, [](const Entry& entry) { return !entry.solution.sketch; });
    for (Work* work : sources) {
      together.push_back(work->desk.entry_of(*work->result.solution));
      const std::string clash = bench_.clash_among(together);
      if (clash.empty()) continue;
      together.pop_back();
      work->is_delivered = false;
      work->result.failure =
          failure_of(Phase::kConfirmation, KernelError("it passes alone, but not beside the others: " + clash));
    }
  }

  /// Phases 5 and 6.
  void report() {
    bench_.deliver(entries());
    audit_.enter(Stage::kReport);
    try {
      if (!settings_.lessons.empty()) result_.new_lessons = append_lessons(settings_.lessons, new_lessons_);
    } catch (const InputError& error) {
      result_.notes.push_back(fmt::format("The lessons were not kept: {}", error.what()));
    }
    result_.spent = result_.budget.spent();
    result_.resumed_cases = bench_.resumed_cases();
    result_.seconds = sandbox::seconds_since(result_.budget.started);
    for (const TaskResult& task : result_.tasks)
      audit_.record("result",
                    fmt::format("{}: {}", task.name, task.failure ? task.failure->reason : describe(task.last)),
                    {{"success", !task.failure}});
    out_.add(reports());
    audit_.enter(Stage::kLog);
    audit_.record("end", fmt::format("Exit code {}", static_cast<int>(result_.exit_code())));
    audit_.flush();
    if (!is_unfinished_ && result_.spent.empty()) discard_journal();
  }

  [[nodiscard]] sketch::Files reports() const {
    sketch::Files files = {{"summary.json", render_summary(result_)}, {"report.md", render_report(result_)}};
    for (const TaskResult& task : result_.tasks) files.merge(task.files());
    if (!gpu_kernel().empty()) files["gpu_kernel_ref.py"] = gpu_kernel();
    if (std::error_code absent; fs::exists(scratch_.path() / "task", absent)) {
      for (const auto& file : fs::directory_iterator(scratch_.path() / "task"))
        files["task" / file.path().filename()] = read_file(file, 4 * kGiB);
    }
    return files;
  }

  // What is quick to refuse comes first.
  Result result_;
  const Settings& settings_ = result_.settings;
  const eval::Observer& observer_;
  std::unique_ptr<models::Model> model_ = settle_parameters(result_.settings, observer_.announce);
  sketch::Rules rules_ = sketch::load_rules(settings_.rules);
  std::vector<Point> points_ = load_points();
  std::optional<Solution> given_ = read_start(settings_);
  OutFolder out_{settings_.out,
                 {settings_.start, fs::path(settings_.start).replace_extension(".asc"), settings_.gpu_kernel}};
  OutFolder submission_{settings_.out / "submission", {settings_.start}};
  TempDir scratch_;
  FileLock lock_ = lock_out();
  bool had_journal_ = settings_.evaluation.resume && fs::exists(own_journal());
  Journal journal_ = open_journal();
  eval::Session session_{settle_task(result_, scratch_.path(), journal_), observer_.announce};
  Workbench bench_{session_,
                   submission_,
                   journal_,
                   {observer_.announce, observer_.case_ended, [](const eval::RunResult& /*run*/) {}}};
  Audit audit_{out_, observer_.announce};
  std::vector<Lesson> lessons_ = load_lessons();
  Knowledge knowledge_{session_.tasks().chip(), lessons_};
  std::optional<Asker> asker_ =
      model_ ? std::optional<Asker>(std::in_place, *model_, settings_.reply_tokens, journal_, result_.budget, audit_)
             : std::nullopt;
  std::deque<Work> works_;
  std::vector<Lesson> new_lessons_;
  bool is_unfinished_ = false;  ///< The same command could get further, so the journal stays.
};

}  // namespace

std::string_view phase_name(Phase phase) {
  constexpr std::array kNames = {"task",     "trace",        "design",     "rules",
                                 "lowering", "verification", "generation", "confirmation"};
  return kNames.at(static_cast<std::size_t>(phase));
}

bool TaskResult::is_optimised() const { return improvement && improvement->progress.is_improved; }

sketch::Files TaskResult::files() const {
  sketch::Files all;
  if (!solution || solution->is_whole) return all;
  for (const auto& [file, text] : solution->sources) all[name + "_generated" + file.extension().string()] = text;
  if (solution->sketch) all[solution->sketch->name + ".sketch"] = print(*solution->sketch);
  return all;
}

std::string_view Result::time_kind() const { return settings.evaluation.target == "emu" ? "modelled" : "measured"; }

ExitCode Result::exit_code() const {
  for (const ExitCode code :
       {ExitCode::kWrongKernel, ExitCode::kInternal, ExitCode::kBadInput, ExitCode::kNotSupported}) {
    if (std::ranges::any_of(tasks, [&](const TaskResult& task) { return task.failure && task.failure->code == code; }))
      return code;
  }
  return ExitCode::kPassed;
}

Result generate(Settings settings, const eval::Observer& observer) {
  return Pipeline(std::move(settings), observer).run();
}

sketch::Sketch design_for(eval::Settings settings, sketch::Language language) {
  eval::OpenSuite tasks(std::move(settings));
  return sketch::design(trace_symbolically(tasks, only_task(tasks.suite(), "a sketch"), language_name(language)));
}

}  // namespace cairn::generate
