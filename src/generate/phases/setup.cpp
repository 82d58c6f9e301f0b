#include "generate/phases/setup.h"

#include <algorithm>

#include "eval/evaluate.h"
#include "eval/model_files.h"
#include "sandbox/sandbox.h"

namespace cairn::generate {
namespace {

constexpr int kUsualHiddenCases = 20;

bool can_draw_hidden_cases(const eval::Settings& settings) {
  if (settings.tasks.empty()) return true;
  const eval::ModelFiles files = eval::find_model_files(settings.tasks);
  if (!files.tasks.empty() && !files.has_task_folders) return true;
  task::Selection selection = settings.selection;
  if (!files.tasks.empty()) selection.operators.clear();
  return std::ranges::all_of(task::find_tasks(settings.tasks, selection).folders,
                             [](const fs::path& folder) { return fs::exists(folder / "rules.yaml"); });
}

}  // namespace

std::unique_ptr<models::Model> settle_parameters(Settings& settings, const eval::Announce& announce) {
  // First of all, so that no child of this process ever has the key.
  std::unique_ptr<models::Model> model = settings.model.is_set() ? open_model(settings.model, announce) : nullptr;
  eval::Settings& evaluation = settings.evaluation;
  evaluation.target = eval::choose_target(evaluation);
  if (evaluation.target == "cuda" && settings.language != sketch::Language::kTriton)
    throw InputError("a GPU does not run Ascend C. Add --lang triton.");
  if (evaluation.target == "cuda" && !evaluation.chip.empty())
    throw InputError("--chip names an Ascend chip, and means nothing on cuda");
  if (!model && !settings.uses_designer) throw InputError("--no-designer needs --model or --model-command");
  if (model && sandbox::choose_mechanism(evaluation.sandbox) == sandbox::Mechanism::kNone)
    throw InputError("a model's code runs only in a sandbox, and there is none. See `cairn doctor`.");
  return model;
}

std::optional<Solution> read_start(const Settings& settings) {
  if (settings.start.empty()) return std::nullopt;
  const auto real = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); };
  if (is_within(real(settings.start), real(settings.out / "submission")))
    throw InputError(settings.start.string() + ": this run would write there. Name another --out.");
  Solution start = read_solution(settings.start, settings.language);
  if (start.is_whole && settings.model.is_set())
    throw InputError(settings.start.string() +
                     ": a model cannot edit a whole submission. Give a sketch, or kernel.py.");
  return start;
}

eval::Settings settle_task(Result& result, const fs::path& scratch, Journal& journal) {
  Settings& settings = result.settings;
  eval::Settings& evaluation = settings.evaluation;
  if (needs_extraction(evaluation.tasks)) {
    const Extraction made = extract({.source = evaluation.tasks, .out = scratch / "task", .settings = evaluation});
    evaluation.tasks = made.files.front();
    result.gpu = made.gpu;
    result.notes = made.notes;
  }
  task::Selection& selection = evaluation.selection;
  const bool proposes = settings.has_proposer();
  selection.wants_small = proposes;
  const bool is_stored = fit_to_stored_outputs(evaluation, settings.chooses_standard);
  if (!is_stored && proposes && settings.chooses_hidden_count && selection.case_ids.empty() &&
      can_draw_hidden_cases(evaluation)) {
    selection.hidden_count = kUsualHiddenCases;
  }
  if (proposes && selection.hidden_count == 0)
    result.notes.emplace_back("There are no hidden cases, so the code is confirmed only on the listed ones.");
  if (selection.hidden_count > 0 && settings.chooses_hidden_seed) {
    const Json seed = journal.settle("hidden seed", evaluation.fresh_seed);
    selection.hidden_seed = seed.is_number_unsigned() ? seed.get<std::uint64_t>() : evaluation.fresh_seed;
  }

  eval::Settings for_session = evaluation;
  for_session.submission = settings.out / "submission";
  for_session.out = scratch / "report";
  for_session.selection.skip_unreadable = true;
  return for_session;
}

}  // namespace cairn::generate
