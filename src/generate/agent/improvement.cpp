#include "generate/agent/improvement.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "generate/agent/fix_loop.h"
#include "generate/performance.h"
#include "generate/points/splitting.h"
#include "generate/records.h"
#include "generate/skills/verifier.h"
#include "generate/source_text.h"

namespace cairn::generate {
namespace {

constexpr std::size_t kMostFinalists = 3;
constexpr std::size_t kMostChangesTold = 8;

std::string tell(const std::string& change, const Trial& trial) {
  std::string warning;  // The likeliest reason why a change did not pay.
  for (const CaseTrial& one : trial.cases) {
    if (one.passed() && !one.findings.empty())
      warning = fmt::format("; {}", clipped(first_line(format_finding(one.findings.front())), 200));
  }
  return fmt::format("{}{} Result: {}{}", change.empty() ? "No reason is given" : change,
                     change.ends_with('.') ? "" : ".", trial.cases.empty() ? "nothing new" : describe(trial), warning);
}

class Improver {
 public:
  Improver(Job& job, const Tried& first, const ImprovementSettings& settings, std::span<const Point> points)
      : job_(job), first_(first), settings_(settings), points_(points), done_{first} {}

  Improvement run(std::span<const Lesson> lessons) && {
    optimise_in_order();
    if (settings_.budget > 0 && done_.progress.evaluations < settings_.budget) (void)diagnosis_of(present_.solution);
    if (job_.asker != nullptr) take_rounds();
    if (settings_.search.kind != SearchKind::kNone && job_.budget.allows_evaluation()) search_on(lessons);
    confirm();
    return std::move(done_);
  }

 private:
  struct Finalist {
    Solution solution;
    std::string change;
    bool is_models = false;
  };

  void record(const Step& step) {
    job_.audit.announce("step", describe(step, time_kind_of(first_.trial)), to_json(step));
  }

  void optimise_in_order() {
    Budget& budget = job_.budget;
    const std::uint64_t left = budget.limits.evaluations - std::min(budget.limits.evaluations, budget.evaluations);
    const Tuned tuned = optimise_latency(job_.desk, first_,
                                         {.points = points_,
                                          .budget = std::min<std::uint64_t>(settings_.budget, left),
                                          .has_time = [&] { return budget.seconds_left() > 0; },
                                          .step_ended = [&](const Step& step) { record(step); }});
    budget.evaluations += tuned.progress.evaluations;
    done_.best = tuned.best;
    done_.progress = tuned.progress;
    ordered_ = present_ = {tuned.unlimited, tuned.best.trial.without_hidden()};
    job_.remember(present_);
  }

  /// In words, or "" if there can be none.
  std::string diagnosis_of(const Solution& solution) {
    const auto [known, is_new] = diagnoses_.try_emplace(solution.identity());
    if (!is_new || job_.desk.settings().target != "emu" || job_.budget.seconds_left() <= 0) return known->second;
    try {
      const Diagnosis& found = done_.diagnosis.emplace(diagnose(job_.desk, solution, points_));
      job_.audit.announce("diagnosis",
                          fmt::format("{} Point: {}", found.evidence, found.point.empty() ? "none" : found.point),
                          found.json());
      known->second = found.text();
    } catch (const KernelError& failure) {
      job_.audit.record("diagnosis", failure.what());
    }
    return known->second;
  }

  /// Empty if the model can give no more.
  std::optional<Attempt> ask_for_change(const Solution& parent, const std::function<std::string()>& prompt,
                                        std::string_view purpose, bool keeps_structure) try {
    return done_.outage ? std::nullopt : propose_and_fix(job_, parent, prompt, purpose, keeps_structure);
  } catch (const models::Unavailable& outage) {
    job_.audit.announce("outage", outage.what());
    done_.outage = outage;
    return std::nullopt;
  }

  void take_rounds() {
    for (std::size_t round = 0; round < settings_.rounds && job_.budget.spent().empty(); ++round) {
      const std::string diagnosis = diagnosis_of(present_.solution);
      const std::optional<Attempt> made = ask_for_change(
          present_.solution, [&] { return job_.coder.tuning(present_, diagnosis, told_); }, "a faster version",
          /*keeps_structure=*/false);
      if (!made) return;
      Step step{"model", 0, made->rationale};
      judge(made->trial, present_.trial, step);
      record(step);
      done_.progress.steps.push_back(step);
      ++done_.progress.evaluations;
      told_.push_back(tell(made->rationale, made->trial));
      if (made->trial.failure() != nullptr && Conductor().judge(made->trial).kind == Suggestion::Class::kB) return;
      if (step.verdict != Step::Verdict::kKept) continue;
      present_ = {*made->solution, made->trial};
      finalists_.push_back(
          {present_.solution, (finalists_.empty() ? "" : finalists_.back().change + " ") + made->rationale, true});
    }
  }

  [[nodiscard]] std::vector<Individual> schedules_from(std::span<const Lesson> lessons, const Tried& start) const {
    std::vector<Individual> seeds;
    for (auto lesson = lessons.rbegin(); lesson != lessons.rend() && seeds.size() < kMostFinalists; ++lesson) {
      if (lesson->form != start.solution.form() || lesson->pattern != job_.coder.patterns.front() ||
          lesson->schedule.empty())
        continue;
      Individual& seed = seeds.emplace_back(Individual{{0}, 0, "lesson", "", {start.solution}});
      std::vector<std::string> changes;
      for (const Gene& gene : genes_of(start, cores())) {
        const auto value = lesson->schedule.find(gene.name);
        if (value == lesson->schedule.end() || std::ranges::count(gene.values, value->second) == 0) continue;
        seed.tried.solution = with_gene(seed.tried.solution, gene, value->second);
        changes.push_back(gene.describe(value->second));
      }
      seed.change = join(changes, ", ");
    }
    return seeds;
  }

  [[nodiscard]] std::int64_t cores() const {
    const Chip* chip = job_.desk.platform(first_.solution.language).chip;
    return chip == nullptr ? 0 : static_cast<std::int64_t>(chip->vector_cores);
  }

  std::optional<Individual> breed(std::span<const Tried* const> parents, const History& history) {
    std::vector<std::string> earlier = told_;
    for (const Individual& each : std::span(history).subspan(1)) earlier.push_back(tell(each.change, each.tried.trial));
    earlier.erase(earlier.begin(),
                  earlier.end() - static_cast<std::ptrdiff_t>(std::min(earlier.size(), kMostChangesTold)));
    if (done_.outage || !job_.budget.spent().empty()) return std::nullopt;
    const std::string diagnosis = diagnosis_of(parents[0]->solution);
    const double best_us = history[fittest(history, 1).front()].time_us();
    const std::optional<Attempt> made = ask_for_change(
        parents[0]->solution, [&] { return job_.coder.offspring(parents, best_us, diagnosis, earlier); },
        parents.size() > 1 ? "a crossover" : "a mutation", /*keeps_structure=*/true);
    if (!made) return std::nullopt;
    return Individual{.change = made->rationale, .tried = {made->solution.value_or(parents[0]->solution), made->trial}};
  }

  void search_on(std::span<const Lesson> lessons) {
    // A schedule cannot make a sketch wrong, so a sample will do to time it.
    const bool is_sampled = present_.solution.sketch && job_.asker == nullptr;
    const CaseIds ids = is_sampled ? choose_sample(present_.trial, kSampleCases) : present_.trial.ids();
    if (ids.empty()) return;
    const Tried start{present_.solution, present_.trial.only(ids)};
    SearchWorld world{.cores = cores(), .lessons = schedules_from(lessons, start)};
    world.evaluate = [&](const Solution& solution) {
      if (job_.asker != nullptr) return job_.evaluate(solution, "opt_iter");
      return ++job_.budget.evaluations, verify(job_.desk, solution, ids);
    };
    if (job_.asker != nullptr) world.breed = std::bind_front(&Improver::breed, this);
    world.may_go_on = [&] { return job_.budget.allows_evaluation(); };
    world.grown = [&](const History& history) {
      const Individual& child = history.back();
      job_.audit.announce(
          "individual",
          fmt::format("{} {}: {}", child.operation, history.size() - 1, tell(child.change, child.tried.trial)),
          to_json(history, history.size() - 1));
    };
    const History& history = done_.history = search(start, settings_.search, world);
    done_.progress.evaluations += history.size() - 1;

    const Finalist base = finalists_.empty() ? Finalist() : finalists_.back();
    const std::vector<std::size_t> best = fittest(history, kMostFinalists);
    for (auto place = best.rbegin(); place != best.rend(); ++place) {
      if (!is_faster(history[*place].tried.trial, start.trial)) continue;
      Finalist finalist{history[*place].tried.solution, "", base.is_models};
      for (std::size_t at = *place; at != 0; at = history[at].parents.front()) {
        finalist.change.insert(0, " " + history[at].change);
        finalist.is_models |= history[at].operation.starts_with("model");
      }
      finalist.change = trim(base.change + finalist.change);
      finalists_.push_back(std::move(finalist));
    }
  }

  /// Whether it passes all cases, and is faster than `rival` on the listed ones. If so, it is the best.
  bool stands(const Solution& solution, const Trial* rival, const std::string& what) {
    Tried tried{solution, job_.desk.bench.run(job_.desk.entry_of(solution), job_.desk.case_ids(/*with_hidden=*/true))};
    Step step{"confirmation", 0, what + ", on all cases"};
    judge(tried.trial, rival != nullptr ? *rival : first_.trial, step);
    if (rival == nullptr && tried.trial.passed()) step.verdict = Step::Verdict::kKept;
    record(step);
    done_.progress.steps.push_back(step);
    if (step.verdict == Step::Verdict::kKept || rival == nullptr) done_.best = std::move(tried);
    return step.verdict == Step::Verdict::kKept;
  }

  /// The finalists get their turn, the last first. Then come the ordered optimiser's code, and the first kernel.
  void confirm() {
    for (std::size_t tried = 0; tried < std::min(kMostFinalists, finalists_.size()); ++tried) {
      const Finalist& finalist = finalists_[finalists_.size() - 1 - tried];
      Solution delivered = finalist.solution;
      if (delivered.sketch && first_.solution.sketch && job_.desk.settings().size == eval::Size::kSmall)
        delivered.sketch = limit_to_tuned_sizes(*delivered.sketch, *first_.solution.sketch, ordered_.trial);
      if (!stands(delivered, &ordered_.trial, fmt::format("finalist {}", tried + 1))) continue;
      done_.progress.is_improved = true;
      done_.is_models = finalist.is_models;
      return job_.note_gain(ordered_, {finalist.solution, done_.best.trial.without_hidden()}, finalist.change);
    }
    if (done_.best.trial.cases.size() == job_.desk.task.cases.size()) return;
    if (done_.progress.is_improved && stands(Solution(done_.best.solution), nullptr, "the tuned code")) return;
    done_.progress.is_improved = false;
    (void)stands(first_.solution, nullptr, "the first kernel");
  }

  Job& job_;
  const Tried& first_;
  const ImprovementSettings& settings_;
  std::span<const Point> points_;
  Improvement done_;
  Tried ordered_;  ///< After the ordered optimiser. This and the next have only the listed cases.
  Tried present_;
  std::vector<Finalist> finalists_;  ///< Each is faster than those before it.
  std::vector<std::string> told_;
  std::map<std::string, std::string> diagnoses_;
};

}  // namespace

Improvement improve(Job& job, const Tried& first, const ImprovementSettings& settings, std::span<const Point> points,
                    std::span<const Lesson> lessons) {
  return Improver(job, first, settings, points).run(lessons);
}

}  // namespace cairn::generate
