#include "generate/pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "generate/performance.h"
#include "generate/phases/drafting.h"
#include "generate/phases/refining.h"
#include "generate/phases/setup.h"
#include "generate/summary.h"

namespace cairn::generate {
namespace {

class Pipeline {
 public:
  Pipeline(Settings settings, const eval::Observer& observer) : result_{std::move(settings)}, observer_(observer) {}

  Result run() {
    set_up();
    try {
      draft_all(works_, given_, result_.gpu, audit_);
      // Until here nothing was written. An earlier run's summary must not outlive its submission.
      submission_.check_room_for(bench_.files_of(delivered_entries(works_)));
      out_.check_room_for(reports());
      out_.fill({});
    } catch (const Error&) {
      if (!had_journal_) discard_journal();
      throw;
    }
    try {
      verify_and_refine();
    } catch (...) {
      bench_.deliver(delivered_entries(works_));  // Not the last proposal, which may be wrong.
      audit_.flush();
      throw;
    }
    report();
    return std::move(result_);
  }

 private:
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
    if (settings_.lessons.empty() || !settings_.has_proposer()) return {};
    std::vector<Lesson> lessons = read_lessons(settings_.lessons);
    const Json count = journal_.settle("lessons", lessons.size());
    if (count.is_number_unsigned()) lessons.resize(std::min(lessons.size(), count.get<std::size_t>()));
    return lessons;
  }

  void set_up() {
    const task::Suite& suite = session_.tasks().suite();
    if (given_ && suite.tasks.size() != 1)
      throw InputError(
          fmt::format("a sketch or code of your own is for one task, and {} are selected", suite.tasks.size()));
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
      works_.push_back(
          {settings_, {bench_, task, rules_}, result_.tasks.emplace_back(TaskResult{task.name, task.rel_path})});
      audit_.record("task", fmt::format("{} has {} cases", task.name, task.cases.size()),
                    {{"mode", result_.gpu ? "B" : "A"}});
    }
    for (const std::string& error : suite.unreadable) {
      result_.tasks.push_back({.failure = failure_of(Phase::kTask, InputError(error))});
      audit_.record("unreadable", error);
    }
    observer_.announce(given_ ? "Checking the code" : "Tracing and designing");
  }

  [[nodiscard]] std::string gpu_kernel() const {
    return result_.gpu ? result_.gpu->kernel : settings_.gpu_kernel.empty() ? "" : read_text_file(settings_.gpu_kernel);
  }

  /// Phases 3 and 4.
  void verify_and_refine() {
    if (std::ranges::any_of(works_, &Work::is_delivered)) observer_.announce("Verifying");
    verify_drafts(works_, result_.budget, audit_);
    audit_.flush();
    const Refiner refiner{result_, audit_,   observer_.announce,          knowledge_,
                          points_, lessons_, asker_ ? &*asker_ : nullptr, gpu_kernel()};
    for (Work& work : works_) refiner.refine(work);
    leave_out_clashes(works_, bench_);
  }

  /// Phases 5 and 6.
  void report() {
    bench_.deliver(delivered_entries(works_));
    audit_.enter(Stage::kReport);
    std::vector<Lesson> learnt;
    for (const Work& work : works_) learnt.insert(learnt.end(), work.lessons.begin(), work.lessons.end());
    try {
      if (!settings_.lessons.empty()) result_.new_lessons = append_lessons(settings_.lessons, learnt);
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
    if (std::ranges::none_of(works_, &Work::is_unfinished) && result_.spent.empty()) discard_journal();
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
  Works works_;
};

}  // namespace

Result generate(Settings settings, const eval::Observer& observer) {
  return Pipeline(std::move(settings), observer).run();
}

}  // namespace cairn::generate
