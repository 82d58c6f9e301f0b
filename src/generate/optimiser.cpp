#include "generate/optimiser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "generate/points/splitting.h"
#include "sketch/check.h"
#include "sketch/text.h"

namespace cairn::generate {
namespace {

using sketch::Sketch;
using Verdict = Step::Verdict;

constexpr std::size_t kMostConfirmations = 3;

class Search {
 public:
  Search(const Timed& start, Evaluator& evaluator, const Tuning& tuning)
      : start_(start),
        evaluator_(evaluator),
        tuning_(tuning),
        result_{{choose_sample(start.trial, kSampleCases)}, start, start.sketch} {
    history_.push_back({start.sketch, start.trial.only(result_.sample)});
    seen_.insert(print(start.sketch));
    trials_[{print(start.sketch), listed_.ids()}] = listed_;
  }

  Optimisation run() {
    // A change may make an earlier point pay, so the points are gone through until a round keeps nothing.
    for (std::size_t kept = 0; !result_.sample.empty() && std::exchange(kept, lineage_.size()) < lineage_.size();) {
      for (const Point& point : tuning_.points) apply(point);
    }
    settle_ties();
    confirm();
    const Trial listed = result_.best.trial.without_hidden();
    const Situation last{result_.best.sketch, listed, tuning_.platform};
    for (const Point& point : tuning_.points) {
      if (const auto evidence = point.detect != nullptr ? point.detect(last) : std::nullopt)
        result_.advice.push_back({point.name, point.number, *evidence, point.note});
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Timed& present() const { return history_[lineage_.back()]; }

  [[nodiscard]] const Trial& trial_of(const Sketch& sketch, const CaseIds& ids) {
    const std::pair key(print(sketch), ids);
    if (!trials_.contains(key)) trials_[key] = evaluator_.run(sketch, ids);
    return trials_[key];
  }

  [[nodiscard]] std::optional<Proposal> next_proposal(const Point& point) const {
    if (point.propose == nullptr) return std::nullopt;
    for (Proposal& proposal : point.propose({present().sketch, present().trial, tuning_.platform, history_})) {
      if (!seen_.contains(print(proposal.sketch))) return std::move(proposal);
    }
    return std::nullopt;
  }

  /// After its first proposal, a point leaves an evaluation for each later one that is hit.
  void apply(const Point& point) {
    for (std::size_t reserved = 0; result_.evaluations + reserved < tuning_.budget && tuning_.has_time();) {
      std::optional<Proposal> proposal = next_proposal(point);
      if (!proposal) return;
      attempt(point, std::move(*proposal));
      reserved = std::ranges::count_if(
          tuning_.points, [&](const Point& later) { return later.number > point.number && next_proposal(later); });
    }
  }

  /// Why the sketch may not be lowered, or "".
  [[nodiscard]] std::string objection_to(const Sketch& sketch) const try {
    check(sketch);
    const sketch::Review review = sketch::review(sketch, tuning_.rules, tuning_.platform, tuning_.arithmetic);
    const sketch::Breach* error = review.first_error();
    return error == nullptr ? "" : fmt::format("{} [{}]", error->message, error->rule);
  } catch (const sketch::Mistake& mistake) {
    return mistake.what();
  }

  void attempt(const Point& point, Proposal proposal) {
    seen_.insert(print(proposal.sketch));
    Step step{point.name, point.number, proposal.change};
    step.reason = objection_to(proposal.sketch);
    if (step.reason.empty()) {
      ++result_.evaluations;
      Trial trial = trial_of(proposal.sketch, present().trial.ids());
      judge(trial, present().trial, step);
      if (step.verdict == Verdict::kKept && *step.before_us < *step.after_us * kSpeedupWorthACopy &&
          deliverable(proposal.sketch).kernels.size() > deliverable(present().sketch).kernels.size()) {
        step.verdict = Verdict::kRefused;
        step.reason = "the gain is not worth a second copy of the kernel";
      }
      if (step.verdict != Verdict::kFailed) history_.push_back({std::move(proposal.sketch), std::move(trial)});
      if (step.verdict == Verdict::kKept) lineage_.push_back(history_.size() - 1);
    }
    record(std::move(step));
  }

  /// A change that left the sample's time as it was may be for shapes that the sample lacks. It gets all listed cases.
  void settle_ties() {
    std::vector<const Point*> tied;
    for (const Point& point : tuning_.points) {
      const auto is_tie = [&](const Step& step) {
        return step.point == point.name && step.verdict == Verdict::kNotFaster && step.before_us == step.after_us;
      };
      if (point.name != "autotune" && std::ranges::any_of(result_.steps, is_tie)) tied.push_back(&point);
    }
    if (tied.empty() || !tuning_.has_time() || result_.evaluations >= tuning_.budget || listed_.ids() == result_.sample)
      return;
    const Trial& whole = trial_of(present().sketch, listed_.ids());
    if (whole.failure() != nullptr) return;
    history_[lineage_.back()].trial = whole;
    seen_ = {print(present().sketch)};
    for (const Point* point : tied) {
      std::optional<Proposal> proposal = next_proposal(*point);
      if (!proposal || result_.evaluations >= tuning_.budget) continue;
      proposal->change += ", on all listed cases";
      attempt(*point, std::move(*proposal));
    }
  }

  [[nodiscard]] Sketch deliverable(const Sketch& tuned) const {
    return tuning_.is_reduced ? limit_to_tuned_sizes(tuned, start_.sketch, listed_) : tuned;
  }

  /// The sample may flatter a change, or miss its fault. The kept sketches then get their turn, the last first.
  void confirm() {
    const CaseIds all = start_.trial.ids();
    for (std::size_t tried = 0; tried < std::min(kMostConfirmations, lineage_.size() - 1); ++tried) {
      const std::size_t changes = lineage_.size() - 1 - tried;
      const Sketch delivered = deliverable(history_[lineage_[changes]].sketch);
      if (delivered == start_.sketch) return;
      Timed finalist{delivered, trial_of(delivered, all)};
      Step step{"confirmation", 0, fmt::format("{} kept change{}, on all cases", changes, changes == 1 ? "" : "s")};
      judge(finalist.trial, start_.trial, step);
      record(step);
      if (step.verdict != Verdict::kKept) continue;
      result_.best = std::move(finalist);
      result_.unlimited = history_[lineage_[changes]].sketch;
      result_.is_improved = true;
      return;
    }
  }

  void record(Step step) {
    tuning_.step_ended(step);
    result_.steps.push_back(std::move(step));
  }

  const Timed& start_;
  Evaluator& evaluator_;
  const Tuning& tuning_;
  Optimisation result_;
  Trial listed_ = start_.trial.without_hidden();
  std::map<std::pair<std::string, CaseIds>, Trial> trials_;  ///< By a sketch's text, so none is run twice.
  std::vector<Timed> history_;                               ///< All that passed the sample.
  std::vector<std::size_t> lineage_ = {0};  ///< The places in `history_` of the start and of what was kept.
  std::set<std::string> seen_;              ///< The text of each sketch that was proposed.
};

}  // namespace

std::string_view verdict_name(Step::Verdict verdict) {
  constexpr std::array kNames = {"kept", "not_faster", "failed", "refused"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

void judge(const Trial& after, const Trial& before, Step& step) {
  step.before_us = before.without_hidden().mean_us();
  if (const CaseTrial* failure = after.failure()) {
    step.verdict = Verdict::kFailed;
    step.reason = fmt::format("case {}: {}", failure->id, failure->message);
    return;
  }
  step.after_us = after.without_hidden().mean_us();
  step.verdict = is_faster(after.without_hidden(), before.without_hidden()) ? Verdict::kKept : Verdict::kNotFaster;
}

Optimisation optimise(const Timed& start, Evaluator& evaluator, const Tuning& tuning) {
  return Search(start, evaluator, tuning).run();
}

}  // namespace cairn::generate
