#include "generate/optimiser.h"

#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "generate/performance.h"
#include "generate/tiny.h"

namespace cairn::generate {
namespace {

using sketch::Schedule;
using sketch::Sketch;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::kChip;
using testing::made_up_case;
using testing::Tiny;

/// Cases 1 to 10 are listed and grow in size, and 11 is hidden. The clock gives a case's time, or 0 if it fails.
class FakeEvaluator : public Evaluator {
 public:
  using Clock = std::function<double(const Schedule&, std::int64_t id)>;
  explicit FakeEvaluator(Clock clock) : clock_(std::move(clock)) {}

  Trial run(const Sketch& sketch, const CaseIds& ids) override {
    EXPECT_TRUE(runs.emplace(print(sketch), ids).second) << "evaluated twice:\n" << print(sketch);
    Trial trial;
    for (const std::int64_t id : ids) {
      const Shape shape = {id, 16, 4096};
      const sketch::Kernel* kernel = sketch.find_kernel("k_small");
      if (kernel == nullptr || std::cmp_greater(element_count(shape), sketch.host[0].values[0].arguments[1].integer))
        kernel = sketch.find_kernel("k");
      CaseTrial& one = trial.cases.emplace_back(made_up_case(id, shape, clock_(kernel->schedule, id)));
      one.launches[0].kernel = kernel->name;
      one.is_hidden = id == 11;
      one.code = one.time_us > 0 ? ExitCode::kPassed : ExitCode::kWrongKernel;
    }
    return trial;
  }

  Optimisation optimised(const std::string& schedule, std::size_t budget = 50, bool is_reduced = false) {
    const Sketch start = Tiny{"y = x * w / sum(x)", schedule}.parsed();
    return optimise({start, run(start, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})}, *this,
                    {.points = load_points(),
                     .rules = sketch::load_rules(),
                     .platform = {.chip = &kChip},
                     .budget = budget,
                     .is_reduced = is_reduced});
  }

  std::set<std::pair<std::string, CaseIds>> runs;

 private:
  Clock clock_;
};

std::vector<std::string> steps_that(Step::Verdict verdict, const Optimisation& result) {
  std::vector<std::string> steps;
  for (const Step& step : result.steps) {
    if (step.verdict == verdict)
      steps.push_back(step.number > 0 ? fmt::format("{} {}", step.number, step.change) : step.change);
  }
  return steps;
}

std::vector<std::string> kept(const Optimisation& result) { return steps_that(Step::Verdict::kKept, result); }

TEST(Optimiser, AppliesPointsInOrderAndKeepsOnlyWhatIsStrictlyFaster) {
  FakeEvaluator fake([](const Schedule& schedule, std::int64_t /*id*/) {
    return 10 - schedule.get("resident") - schedule.get("hoist") + schedule.get("merge_axes") +
           (schedule.get("cores") > 0 ? 5 : 0);
  });
  const Optimisation result = fake.optimised("hoist = off\nmerge_axes = off\nresident = off\ncores = 4");
  EXPECT_THAT(kept(result),
              ElementsAre("3 k: cores = 0", "7 k: resident = on", "10 k: hoist = on", "3 kept changes, on all cases"));
  EXPECT_THAT(print(result.best.sketch), ::testing::EndsWith("schedule k {\n  merge_axes = off\n}\n"));
  EXPECT_NEAR(*result.best.trial.mean_us(), 8, 1e-9);
  EXPECT_THAT(result.sample, ElementsAre(2, 4, 6, 8, 10));
  EXPECT_EQ(fake.runs.size(), 1 + result.evaluations + 1);
}

TEST(Optimiser, ComesBackToAPointThatALaterOneMadePay) {
  FakeEvaluator fake([](const Schedule& schedule, std::int64_t /*id*/) {
    return 10 - schedule.get("hoist") * (1 + schedule.get("resident"));
  });
  EXPECT_THAT(kept(fake.optimised("hoist = off\nresident = off")),
              ElementsAre("10 k: hoist = on", "7 k: resident = on", "2 kept changes, on all cases"));
}

double larger_tiles_pay(const Schedule& schedule, std::int64_t /*id*/) {
  return 1 + 1e5 / static_cast<double>(std::max<std::int64_t>(schedule.get("tile"), 1024));
}

TEST(Optimiser, ClimbsUntilARuleStopsItAndNeverRunsWhatBreaksOne) {
  FakeEvaluator fake(larger_tiles_pay);
  const Optimisation result = fake.optimised("");
  EXPECT_EQ(result.best.sketch.kernels[0].schedule.get("tile"), 8192);
  EXPECT_THAT(steps_that(Step::Verdict::kRefused, result), ElementsAre("13 k: tile = 16384"));
  for (const auto& [text, ids] : fake.runs) EXPECT_THAT(text, ::testing::Not(HasSubstr("16384")));
}

TEST(Optimiser, KeepsToItsBudgetAndLeavesSomeForLaterPoints) {
  for (const std::size_t budget : {0, 1, 3}) {
    FakeEvaluator fake(larger_tiles_pay);
    const Optimisation result = fake.optimised("tile = 4096\npack_rows = off\nhoist = off", budget);
    EXPECT_EQ(result.evaluations, budget);
    EXPECT_EQ(fake.runs.size(), 1 + budget + (result.is_improved ? 1 : 0)) << budget;
    EXPECT_EQ(result.advice.back().point, "ir_analysis");
  }
  std::vector<Point> points = load_points();
  points.back() = {
      .name = "last", .number = 25, .propose = [](const Situation&) { return Proposals{{"", Tiny().parsed()}}; }};
  FakeEvaluator fake(larger_tiles_pay);
  const Sketch start = Tiny{"y = x"}.parsed();
  EXPECT_EQ(optimise({start, fake.run(start, {1})}, fake, {points, {}, {.chip = &kChip}, {}, 3}).steps.at(2).point,
            "last");
}

TEST(Optimiser, AWrongSketchIsNeverDeliveredHoweverFast) {
  for (const std::int64_t failing_case : {2, 3, 11}) {  // In the sample, listed, and hidden.
    FakeEvaluator fake([&](const Schedule& schedule, std::int64_t id) {
      return schedule.is_on("hoist") ? (id == failing_case ? 0 : 1) : 10 - schedule.get("resident");
    });
    const Optimisation result = fake.optimised("hoist = off\nresident = off");
    EXPECT_THAT(print(result.best.sketch), ::testing::EndsWith("schedule k {\n  hoist = off\n}\n"));
    EXPECT_EQ(result.best.trial.failure(), nullptr);
    EXPECT_EQ(result.best.trial.cases.size(), 11);
  }
}

TEST(Optimiser, AGainOnlyOnTheSampleIsGivenUp) {
  FakeEvaluator fake(
      [](const Schedule& schedule, std::int64_t id) { return schedule.is_on("hoist") ? (id % 2 == 0 ? 9 : 20) : 10; });
  const Optimisation result = fake.optimised("hoist = off");
  EXPECT_FALSE(result.is_improved);
  EXPECT_FALSE(result.best.sketch.kernels[0].schedule.is_on("hoist"));
}

TEST(Optimiser, AChangeThatTheSampleCannotSeeIsTriedOnAllListedCases) {
  FakeEvaluator fake(
      [](const Schedule& schedule, std::int64_t id) { return schedule.is_on("hoist") && id == 3 ? 1 : 10; });
  EXPECT_THAT(kept(fake.optimised("hoist = off")),
              ElementsAre("10 k: hoist = on, on all listed cases", "1 kept change, on all cases"));
}

TEST(Optimiser, SplitsAKernelWhenTheCasesDisagree) {
  FakeEvaluator fake(
      [](const Schedule& schedule, std::int64_t id) { return schedule.get("buffers") == 1 ? (id <= 4 ? 5 : 40) : 10; });
  const Optimisation result = fake.optimised("");
  EXPECT_THAT(kept(result).at(0), ::testing::StartsWith("18 "));
  for (const CaseTrial& one : result.best.trial.cases) EXPECT_EQ(one.time_us, one.id <= 4 ? 5 : 10);
}

TEST(Optimiser, NumbersTunedOnReducedCasesServeOnlySuchSizes) {
  FakeEvaluator fake([](const Schedule& schedule, std::int64_t id) {
    return larger_tiles_pay(schedule, id) - static_cast<double>(schedule.get("hoist"));
  });
  const Sketch best = fake.optimised("hoist = off", 50, /*is_reduced=*/true).best.sketch;
  EXPECT_EQ(print(best.host[0].values[0]), "product(shape(x)) <= 1048576");
  EXPECT_EQ(best.find_kernel("k_small")->schedule.get("tile"), 8192);
  EXPECT_TRUE(best.find_kernel("k")->schedule.is_default());

  FakeEvaluator slight([](const Schedule& schedule, std::int64_t /*id*/) { return 100 - schedule.get("buffers"); });
  EXPECT_FALSE(slight.optimised("", 50, /*is_reduced=*/true).is_improved);
}

TEST(Trials, MeasuredTimesMustDifferByMoreThanTheirNoise) {
  const auto trial = [](double time_us, double noise, bool is_measured) {
    return Trial{{{.time_us = time_us, .noise = noise}}, is_measured};
  };
  EXPECT_TRUE(is_faster(trial(99.99, 0, false), trial(100, 0, false)));
  EXPECT_FALSE(is_faster(trial(100, 0, false), trial(100, 0, false)));
  EXPECT_FALSE(is_faster(trial(99, 0, true), trial(100, 0, true)));
  EXPECT_TRUE(is_faster(trial(97, 0, true), trial(100, 0, true)));
  EXPECT_FALSE(is_faster(trial(92, 0.03, true), trial(100, 0.04, true)));  // Twice the error is 10%.
  EXPECT_TRUE(is_faster(trial(90, 0.03, true), trial(100, 0.04, true)));
}

TEST(Trials, TheSampleLaunchesEveryKernelAndHasNoHiddenCase) {
  Trial trial;
  for (std::int64_t id = 1; id <= 9; ++id) trial.cases.push_back(made_up_case(id, {100 - id}, 1));
  trial.cases[1].launches[0].kernel = "rare";
  trial.cases[8].launches[0].kernel = "unseen";
  trial.cases[8].is_hidden = true;
  EXPECT_THAT(choose_sample(trial, 1), ElementsAre(2, 4));
}

TEST(TuningGain, LeavesOutHiddenCasesThatTheDraftDidNotRun) {
  const Trial draft{.cases = {testing::made_up_case(1, {8}, 6)}};
  Trial delivered{.cases = {testing::made_up_case(1, {8}, 3), testing::made_up_case(2, {8}, 100)}};
  delivered.cases[1].is_hidden = true;
  EXPECT_NEAR(speedup(draft, delivered).value_or(0), 2, 1e-12);
}

}  // namespace
}  // namespace cairn::generate
