#include "eval/score.h"

#include <cmath>

#include "eval/saved_cases.h"
#include "support/environment.h"
#include "support/results.h"

namespace cairn::eval {
namespace {

using testing::case_with;
using testing::run_with;

TEST(Hap, IsAnchoredAtTheBaselineAndTheLimit) {
  EXPECT_EQ(hap(30, 30, 10), 0.5);
  EXPECT_EQ(hap(10, 30, 10), 1.0);
  EXPECT_EQ(hap(70, 30, 10), 0.25);
  EXPECT_EQ(hap(6, 30, 10), 1.25);  // The official rule does not clamp.
}

TEST(Hap, HasNoValueWhereTheOfficialRuleGivesNone) {
  EXPECT_EQ(hap(0, 30, 10), std::nullopt);
  EXPECT_EQ(hap(5, 30, 0), std::nullopt);
  EXPECT_EQ(hap(5, 10, 10), std::nullopt);
  EXPECT_EQ(hap(NAN, 30, 10), std::nullopt);
  EXPECT_EQ(hap(5, NAN, 10), std::nullopt);
}

TEST(Score, IsTheWeightedComposite) {
  const RunResult run = run_with({case_with(Outcome::kPassed, 30), case_with(Outcome::kPassed, 10),
                                  case_with(Outcome::kWrongValues, 1), case_with(Outcome::kCrash)});
  const OperatorScore score = score_operator(run.operators[0]);
  EXPECT_DOUBLE_EQ(score.compilation, 15);     // 100 * 0.2 * 3 / 4
  EXPECT_DOUBLE_EQ(score.function, 15);        // 100 * 0.3 * 2 / 4
  EXPECT_DOUBLE_EQ(score.performance, 18.75);  // 100 * 0.5 * (0.5 + 1) / 4
  EXPECT_EQ(score.mean_speedup, 2);
}

TEST(Score, LevelsAndTheTotalArePlainSums) {
  RunResult run = run_with({case_with(Outcome::kPassed, 10)});
  run.operators.push_back({"B", "level2/b", 2, {case_with(Outcome::kPassed, 30)}});
  run.operators.push_back({"C", "level2/c", 2, {case_with(Outcome::kWrongValues)}});
  const RunScore score = score_run(run);
  EXPECT_DOUBLE_EQ(score.levels.at(1).score, 100);
  EXPECT_DOUBLE_EQ(score.levels.at(2).score, 75 + 20);
  EXPECT_DOUBLE_EQ(score.overall.score, 195);
  EXPECT_TRUE(score.not_comparable.empty());
}

TEST(Score, HostComputationZeroesTheOperator) {
  const RunResult run = run_with({case_with(Outcome::kPassed, 10), case_with(Outcome::kHostComputation)});
  EXPECT_EQ(score_operator(run.operators[0]).total(), 0);
}

TEST(Score, ACaseWithoutAVerdictMakesItIncomparable) {
  EXPECT_THAT(score_run(run_with({case_with(Outcome::kPassed, 10), case_with(Outcome::kTooLarge)})).not_comparable,
              ::testing::ElementsAre("1 of 2 cases got no verdict and count as 0"));
}

TEST(ExitCode, H9_KeepsEachSidesFaultApart) {
  const auto code = [](Outcome a, Outcome b) { return run_with({case_with(a), case_with(b)}).exit_code(); };
  EXPECT_EQ(code(Outcome::kPassed, Outcome::kPassed), ExitCode::kPassed);
  EXPECT_EQ(code(Outcome::kCairnFailed, Outcome::kTimeout), ExitCode::kWrongKernel);
  EXPECT_EQ(code(Outcome::kPassed, Outcome::kCairnFailed), ExitCode::kInternal);
  EXPECT_EQ(code(Outcome::kPassed, Outcome::kTaskError), ExitCode::kBadInput);
  EXPECT_EQ(code(Outcome::kPassed, Outcome::kTooLarge), ExitCode::kNotSupported);
  EXPECT_EQ(run_with({}).exit_code(), ExitCode::kBadInput);
}

TEST(SavedCases, H3_EveryOutcomeComesBackWholeDespiteACutLine) {
  const TempDir folder;
  const fs::path file = folder.path() / "progress.jsonl";
  for (int number = 0; number <= static_cast<int>(Outcome::kCairnFailed); ++number) {
    CaseResult result = case_with(static_cast<Outcome>(number), 1.0 / 3);
    result.message = "two\nlines";
    result.standards = {{"strict", false}};
    result.accuracy = {{"mare", "inf"}};
    result.findings = {{.kind = "out-of-bounds", .file = "k.cpp", .line = 3}};
    write_file(file, R"({"format_version":1,"key":"cut","ca)");
    SavedCases(file, true).save("key", result);

    const SavedCases reopened(file, true);
    EXPECT_FALSE(reopened.find("cut"));
    const CaseResult found = reopened.find("key").value();
    EXPECT_EQ(found.outcome, result.outcome);
    EXPECT_EQ(found.launches, result.launches);
    EXPECT_EQ(found.findings, result.findings);
    EXPECT_EQ(to_json(found), to_json(result));
  }
  EXPECT_FALSE(SavedCases(file, false).find("key"));
}

}  // namespace
}  // namespace cairn::eval
