#include "generate/phases/drafting.h"

#include <fmt/core.h>

#include "base/text.h"
#include "generate/knowledge/operators.h"
#include "generate/performance.h"
#include "generate/records.h"
#include "generate/skills/designer.h"
#include "generate/skills/verifier.h"

namespace cairn::generate {
namespace {

/// False if there is nothing to start from.
bool choose_draft(Work& work, const Design& made, const std::optional<Solution>& given,
                  const std::optional<GpuOrigin>& gpu) {
  const Settings& settings = work.settings;
  std::string& origin = work.result.origin;
  if (given) {
    origin = "given";
    work.adopt_as_given(*given);
    return true;
  }
  if (!settings.uses_designer) return false;
  const bool is_triton = settings.language == sketch::Language::kTriton;
  if (gpu && is_triton) {
    origin = "port";
    work.adopt(gpu->port);
  } else if (auto example = settings.uses_examples && !is_triton ? worked_example_for(work.desk.task) : std::nullopt) {
    origin = "example";
    work.adopt(std::move(*example));
  } else if (made.sketch) {
    origin = "designer";
    work.desk.arithmetic = made.arithmetic;
    work.adopt({settings.language, made.sketch});
  }
  return work.result.solution.has_value();
}

void check_name(const Work& work) {
  const Solution& solution = *work.result.solution;
  if (!solution.sketch || !solution.sources.empty() || solution.sketch->name == work.desk.function) return;
  throw InputError(fmt::format("{}: its function is {}, and {} needs {}", solution.sketch->file, solution.sketch->name,
                               work.result.name, work.desk.function));
}

/// Throws unless the draft can be lowered, and can join the others.
void check_lowering(const Work& work, const Works& others) {
  const Entry entry = work.entry();
  (void)work.desk.bench.files_of({&entry, 1});
  for (const Work& other : others) {
    if (!other.is_delivered || to_lower(other.desk.function) != to_lower(work.desk.function)) continue;
    throw InputError(fmt::format("{} has a function named {} too. Generate them one at a time.", other.result.rel_path,
                                 work.desk.function));
  }
}

void draft(Work& work, const Works& others, const std::optional<Solution>& given, const std::optional<GpuOrigin>& gpu) {
  TaskResult& result = work.result;
  Phase phase = Phase::kTrace;
  try {
    const Design made = design(work.desk, work.settings.language, gpu ? gpu->kernel : "");
    result.patterns = made.patterns;
    if (!choose_draft(work, made, given, gpu)) {
      phase = made.was_traced ? Phase::kDesign : Phase::kTrace;
      throw NotSupportedError(work.settings.uses_designer ? made.refusal : "the designer is turned off");
    }
    phase = Phase::kDesign;
    check_name(work);
    phase = Phase::kRules;
    if (const sketch::Breach* error = result.review.first_error()) throw KernelError(result.review.format(*error));
    phase = Phase::kLowering;
    check_lowering(work, others);
    work.is_delivered = true;
  } catch (const std::exception&) {
    result.failure = caught_failure(phase);
  }
}

void record_draft(const Work& work, Audit& audit) {
  const TaskResult& result = work.result;
  const Json precheck = {
      {"patterns", result.patterns}, {"layer1_passed", work.is_delivered}, {"kernels", to_json(result.review)}};
  sketch::Files files = result.solution && !result.solution->is_whole ? result.solution->texts() : sketch::Files();
  files["precheck.json"] = dump_json(precheck, 2) + "\n";
  audit.record(
      "design",
      result.failure ? result.failure->reason : fmt::format("The code of origin {} passes the gate", result.origin),
      {{"patterns", result.patterns}, {"files", audit.attach("design", files)}});
}

}  // namespace

void draft_all(Works& works, const std::optional<Solution>& given, const std::optional<GpuOrigin>& gpu, Audit& audit) {
  for (Work& work : works) {
    audit.enter(Stage::kDesign, work.result.name);
    draft(work, works, given, gpu);
    record_draft(work, audit);
  }
}

void verify_drafts(Works& works, Budget& budget, Audit& audit) {
  std::vector<Work*> drafted;
  for (Work& work : works) {
    if (work.is_delivered) drafted.push_back(&work);
  }
  if (drafted.empty()) return;
  const Desk& desk = drafted.front()->desk;
  const Solution& first = *drafted.front()->result.solution;
  std::vector<Trial> trials = drafted.size() == 1 && !first.sketch
                                  ? std::vector{verify(desk, first, desk.case_ids(/*with_hidden=*/false))}
                                  : desk.bench.verify(delivered_entries(works));
  for (std::size_t at = 0; at < drafted.size(); ++at) {
    TaskResult& result = drafted[at]->result;
    result.last = result.first = std::move(trials[at]);
    audit.enter(Stage::kGeneration, result.name);
    audit.record("verification", "The draft: " + describe(result.first), {{"passed", result.first.passed()}});
    ++budget.evaluations;
  }
}

}  // namespace cairn::generate
