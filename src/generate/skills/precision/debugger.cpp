#include "generate/skills/precision/debugger.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/sorting.h"
#include "base/text.h"
#include "generate/conductor.h"
#include "generate/skills/precision/isolation.h"
#include "generate/skills/precision/rounding_faults.h"
#include "generate/skills/precision/sites.h"
#include "generate/skills/precision/workarounds.h"
#include "generate/source_text.h"
#include "tensor/float16.h"

namespace cairn::generate {
namespace {

using namespace precision;
using namespace eval::numerics;

constexpr std::size_t kMostIsolated = 10;
constexpr std::size_t kMostEditsTried = 8;
constexpr int kVectorBlock = 2048;
constexpr std::uint64_t kMostTapedElements = 1 << 18;

struct Witness {
  Wrong wrong;
  Derivation derivation;
  Blame blame;
};

/// The judge gives values as text, with just enough digits to tell them apart in their dtype.
std::vector<Wrong> worst_of(const Json& output) {
  const auto value_of = [&](const Json& text) {
    const float value = std::strtof(text.get<std::string>().c_str(), nullptr);
    if (output.at("dtype") == "float16") return float_from_half(half_from_float(value));
    return output.at("dtype") == "bfloat16" ? float_from_bfloat16(bfloat16_from_float(value)) : value;
  };
  std::vector<Wrong> worst;
  for (const Json& element : output.at("diagnosis").at("worst")) {
    worst.push_back({dump_json(element.at("index")), value_of(element.at("actual")), value_of(element.at("expected")),
                     number_from_json(element.at("ulps"))});
  }
  return worst;
}

/// A case of a few thousand elements has enough wrong ones to compare, and a short tape.
double unfitness(const CaseTrial& one) { return std::abs(std::log2(static_cast<double>(one.elements() + 1) / 4096)); }

class Debugger {
 public:
  Debugger(const Desk& desk, const Tried& failed) : desk_(desk), failed_(failed), taped_(failed.solution) {}

  PrecisionReport run() && {
    if (!check_beforehand()) return std::move(report_);
    find_worst_element();
    isolate();
    weigh_stability();
    work_around();
    return std::move(report_);
  }

 private:
  void begin(std::string name) { report_.stages.push_back({std::move(name)}); }
  void note(std::string finding) { report_.stages.back().findings.push_back(std::move(finding)); }

  /// Chooses the case. False if this is no matter of values.
  bool check_beforehand() {
    begin("pre-checks");
    const Trial listed = failed_.trial.without_hidden();
    for (const CaseTrial& one : listed.cases) {
      const bool is_better = wrong_output(case_) == nullptr || unfitness(one) < unfitness(case_);
      if (one.outcome == "wrong_values" && wrong_output(one) != nullptr && is_better) case_ = one;
    }
    if (wrong_output(case_) == nullptr) {
      report_.case_id = listed.failure()->id;
      report_.cause = "not_precision";
      report_.explanation =
          fmt::format("The case ends in {}: {}", listed.failure()->outcome, listed.failure()->message);
      report_.workaround = "Mend that first.";
      note(report_.explanation);
      return false;
    }
    report_.case_id = case_.id;
    is_small_ = desk_.elements_of(case_.id) > case_.elements();
    if (case_.elements() > kMostTapedElements) prefer(failed_.solution, /*as_small=*/true);
    // The lines of a sketch's Triton tell which statement they are for, and those of its Ascend C do not.
    if (taped_.sketch && taped_.language != sketch::Language::kTriton)
      prefer({sketch::Language::kTriton, taped_.sketch, taped_.sources}, is_small_);

    note(fmt::format("Case {} ({}) has the right shapes and dtypes, and reads no undefined data.", case_.id,
                     case_.inputs));
    note(case_.message);
    for (const Json& pattern : wrong_output(case_)->at("diagnosis").at("patterns"))
      note("Pattern: " + pattern.at("text").get<std::string>());
    for (const emu::Finding& finding : case_.findings) {
      if (finding.kind == "coarse-result" || finding.kind.starts_with("narrow") || finding.kind.starts_with("dot-"))
        note(std::string(first_line(format_finding(finding))));
    }
    return true;
  }

  /// Goes on with that form of the code or the case, if its values are wrong too.
  void prefer(const Solution& solution, bool as_small) {
    const CaseTrial other = desk_.bench.run(desk_.entry_of(solution), {case_.id}, as_small).cases.at(0);
    if (wrong_output(other) == nullptr) return;
    case_ = other;
    taped_ = solution;
    is_small_ = as_small;
  }

  void find_worst_element() {
    begin("worst element");
    const TempDir folder;
    eval::Observer observer = silent_observer();
    observer.tape_folder = folder.path();
    const eval::RunResult run =
        eval::evaluate(desk_.bench.stage(desk_.entry_of(taped_), case_.id, is_small_), observer);
    case_.accuracy = run.operators.at(0).cases.at(0).accuracy;
    const Json* output = wrong_output(case_);
    if (output == nullptr) return note("On the emulator, this case's values pass.");
    tape_ = Tape::read(folder.path());
    note(fmt::format("{} of {} elements stand out.", dump_json(output->at("diagnosis").at("wrong_count")),
                     dump_json(output->at("diagnosis").at("total_count"))));

    std::vector<double> known;
    for (const NumberText& number : find_numbers(read_text_file(desk_.task.golden_file()) + "\n" + case_.inputs))
      known.push_back(number.value);
    for (const Wrong& wrong : worst_of(*output)) {
      std::optional<Derivation> found = Derivation::find(tape_, wrong.actual, wrong.expected);
      note(fmt::format("At {} it is {:.9g} and should be {:.9Lg}. {}", wrong.index, wrong.actual, wrong.expected,
                       found ? fmt::format("Without rounding, its {} operations give {:.9Lg}.", found->steps().size(),
                                           found->steps().back().exact)
                             : "No floating instruction gave that value."));
      if (found) witnesses_.push_back({wrong, *found, assign_blame(tape_, *found, wrong, known)});
    }
    // The elements vote, since a derivation may have a wrong link.
    const auto verdict_of = [&](const Witness& each) {
      return std::pair(each.blame.cause, each.blame.node ? tape_.instruction_of(*each.blame.node).site : 0);
    };
    std::map<std::pair<Cause, std::size_t>, int> votes;
    for (const Witness& each : witnesses_) votes[verdict_of(each)] += each.blame.node ? 3 : 2;
    sort_stably(witnesses_, [&](const Witness& each) { return votes[verdict_of(each)]; }, std::greater());
    if (!witnesses_.empty()) blame_ = witnesses_.front().blame;
  }

  [[nodiscard]] PrecisionReport::Suspect suspect_at(Node node) const {
    return authors_site(desk_, taped_, tape_, witnesses_.front().derivation, node);
  }

  [[nodiscard]] std::string name_of(Node node) const {
    const PrecisionReport::Suspect place = suspect_at(node);
    return fmt::format("{}:{} {} ({})", place.file, place.line, place.operation,
                       dtype_name(tape_.sites()[tape_.instruction_of(node).site].dtype));
  }

  /// Both stages share one evaluation.
  void isolate() {
    std::vector<Isolated> wanted;
    for (const Share& share : witnesses_.empty() ? std::vector<Share>() : shares_of(witnesses_.front().derivation)) {
      if (wanted.size() < kMostIsolated) wanted.push_back({share.worst->node, kVectorBlock});
    }
    const std::size_t operations = wanted.size();
    for (const int block : {kVectorBlock, 4, 2, 1, 0}) {
      if (blame_.node) wanted.push_back({*blame_.node, block});
    }
    const std::vector<std::string> outcomes = run_isolated(tape_, wanted, taped_.language, desk_.settings());

    begin("isolated operations");
    for (std::size_t at = 0; at < operations; ++at) {
      if (!outcomes[at].empty()) note(fmt::format("{} alone {}.", name_of(wanted[at].node), outcomes[at]));
    }
    begin("scalar and vector forms");
    for (std::size_t at = operations; at < wanted.size(); ++at) {
      const int block = wanted[at].block;
      if (!outcomes[at].empty())
        note(fmt::format("{}, the suspect {}.", block == 0 ? "As a scalar loop" : fmt::format("In blocks of {}", block),
                         outcomes[at]));
    }
  }

  void weigh_stability() {
    begin("stability");
    if (witnesses_.empty()) {
      blame_.explanation =
          "The wrong values come from no floating instruction. Look at offsets, masks and integer work.";
      return note(blame_.explanation);
    }
    const std::vector<Share> shares = shares_of(witnesses_.front().derivation);
    for (const Share& share : std::span(shares).first(std::min<std::size_t>(shares.size(), 3))) {
      if (share.error == 0) continue;
      note(fmt::format("The rounding of {} moves the element by {:.3Lg}, over {} step{}.", name_of(share.worst->node),
                       share.error, share.steps, share.steps == 1 ? "" : "s"));
    }
    if (blame_.node) report_.suspect = suspect_at(*blame_.node);
    if (blame_.cause == Cause::kConstant && blame_.right_constant == 0)
      report_.suspect = origin_of_scalar(taped_, *report_.suspect);
    note(blame_.explanation);
  }

  void work_around() {
    begin("workaround");
    const sketch::Files texts = failed_.solution.texts();
    const fs::path file = report_.suspect ? fs::path(report_.suspect->file) : fs::path(kHostFile);
    const std::uint32_t line = report_.suspect ? report_.suspect->line : 0;
    if (texts.contains(file) && !try_edits(propose_edits(blame_, file, texts.at(file), line), file)) {
      // Padding looks like any other input on the tape, so only a trial tells.
      const Blame padding{Cause::kFillValue, {}, "Its masked lanes take part in the result."};
      const bool may_be_padding = blame_.cause >= Cause::kRoundingRule || blame_.cause == Cause::kOverflow;
      const std::vector<Edit> edits = propose_edits(padding, file, texts.at(file), line);
      if (const Edit* edit = may_be_padding ? try_edits(edits, file) : nullptr) {
        blame_ = padding;
        report_.suspect = {file, edit->line, "load",
                           std::string(trim(span_of_line(texts.at(file), edit->line).in(texts.at(file))))};
      }
    }
    report_.cause = cause_name(blame_.cause);
    report_.explanation = blame_.explanation;
    if (report_.workaround.empty()) report_.workaround = usual_remedy(blame_.cause);
  }

  /// The first that mends the case, or null.
  const Edit* try_edits(const std::vector<Edit>& edits, const fs::path& file) {
    for (const Edit& edit : std::span(edits).first(std::min(edits.size(), kMostEditsTried))) {
      const std::optional<Solution> edited = with_text(failed_.solution, file, edit.text);
      if (!edited) continue;
      const std::string what = fmt::format("{} (line {})", edit.description, edit.line);
      if (!desk_.bench.run(desk_.entry_of(*edited), {case_.id}, is_small_).passed()) {
        note(what + ": the case still fails.");
        continue;
      }
      const Trial all = desk_.bench.run(desk_.entry_of(*edited), desk_.case_ids(/*with_hidden=*/false));
      note(fmt::format("{}: the case passes, and {} of all {} do.", what, all.passed_cases(), all.cases.size()));
      report_.workaround = what + ".";
      report_.changes = changed_lines(failed_.solution, *edited);
      if (all.passed()) report_.mended = {*edited, all};
      return &edit;
    }
    return nullptr;
  }

  const Desk& desk_;
  const Tried& failed_;
  Solution taped_;  ///< The failed one, or its sketch in the other language.
  CaseTrial case_;
  bool is_small_ = false;
  Tape tape_{""};
  std::vector<Witness> witnesses_;  ///< The first speaks for the most.
  Blame blame_;
  PrecisionReport report_;
};

}  // namespace

PrecisionReport debug_precision(const Desk& desk, const Tried& failed) { return Debugger(desk, failed).run(); }

std::string PrecisionReport::text(bool with_stages) const {
  std::string all;
  for (std::size_t at = 0; with_stages && at < stages.size(); ++at) {
    all += fmt::format("Stage {}, {}:\n", at, stages[at].name);
    for (const std::string& finding : stages[at].findings) all += fmt::format("- {}\n", finding);
    if (stages[at].findings.empty()) all += "- There was nothing to try.\n";
  }
  all += fmt::format("Cause: {}", cause);
  if (suspect) all += fmt::format(", in {} at {}:{}", suspect->operation, suspect->file, suspect->line);
  if (suspect && !suspect->text.empty()) all += fmt::format(": `{}`", suspect->text);
  const char* const standing = mended            ? "confirmed on all cases"
                               : changes.empty() ? "not confirmed"
                                                 : "it mends this case, but not all";
  return all + fmt::format("\n{}\nWorkaround ({}): {}\n{}", explanation, standing, workaround, changes);
}

Json PrecisionReport::json() const {
  Json all = {{"case", case_id}, {"cause", cause}, {"explanation", explanation}, {"suspect", nullptr}};
  if (suspect)
    all["suspect"] = {
        {"file", suspect->file}, {"line", suspect->line}, {"operation", suspect->operation}, {"text", suspect->text}};
  all.update(
      {{"workaround", workaround}, {"confirmed", mended.has_value()}, {"changes", changes}, {"stages", Json::array()}});
  for (const Stage& stage : stages) all["stages"].push_back({{"name", stage.name}, {"findings", stage.findings}});
  return all;
}

}  // namespace cairn::generate
