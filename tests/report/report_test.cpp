#include <regex>

#include "report/html.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/plot.h"
#include "report/run_tables.h"
#include "report/terminal.h"
#include "support/environment.h"
#include "support/results.h"

namespace cairn::report {
namespace {

using eval::Outcome;
using testing::case_with;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::run_with;

eval::RunResult hostile_run() {
  const std::string text = "<script>a</script> | [x](y) ``` \x1B[2J \xFF \xC2\x9B";
  eval::CaseResult result = case_with(Outcome::kException);
  result.message = result.details = result.inputs = result.log = text;
  eval::RunResult run = run_with({result});
  run.submission = run.build.log = run.operators[0].name = text;
  return run;
}

TEST(Reports, UsersTextStaysText) {
  const std::string html = render_html(hostile_run());
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("&lt;script&gt;a"));

  const std::string markdown = render_markdown(hostile_run());
  EXPECT_THAT(markdown, HasSubstr(R"(## \<script\>a\</script\> \| \[x\](y) \`\`\`)"));
  EXPECT_THAT(markdown, HasSubstr("``````text\n"));

  for (const std::string& text : {html, markdown, render_terminal(hostile_run(), true)}) {
    EXPECT_EQ(text.find_first_of("\x1B\xFF\x9B"), std::string::npos);
  }
}

TEST(Reports, H14_JsonIsStrict) {
  eval::RunResult run = hostile_run();
  run.operators[0].cases[0].anchors.baseline.time_us = INFINITY;
  EXPECT_EQ(Json::parse(dump_json(render_json(run)))["operators"][0]["cases"][0]["baseline_perf_us"], "inf");
}

TEST(Reports, JsonHasTheOfficialFields) {
  const Json report = render_json(run_with({case_with(Outcome::kPassed, 30), case_with(Outcome::kWrongValues)}));
  EXPECT_EQ(report["overall_score"], 47.5);
  EXPECT_EQ(report["summary"]["pass_rate"], 0.5);
  const Json& cases = report["operators"][0]["cases"];
  EXPECT_EQ(cases[0]["status"], "success");
  EXPECT_EQ(cases[0]["perf_score"], 0.5);
  EXPECT_EQ(cases[0]["op_times"]["device_kernels"]["kernel"], 30);
  EXPECT_EQ(cases[1]["failure_type"], "precision_mismatch");
  EXPECT_EQ(cases[1]["elapsed_us"], nullptr);
}

TEST(Reports, EachSaysThatASmallScoreIsModelledAndNotComparable) {
  eval::RunResult run = run_with({case_with(Outcome::kPassed, 30)});
  run.is_small = true;
  for (const std::string& text : {render_html(run), render_markdown(run), render_terminal(run, false)}) {
    EXPECT_THAT(text, HasSubstr("Score 75.0 of 100 (modelled, not comparable)"));
    EXPECT_THAT(text, HasSubstr("Baselines: 1 published for 910b2. Limits: 1 modelled for 910b2."));
  }
  EXPECT_EQ(render_json(run)["comparable"], false);
}

TEST(Reports, EachShowsTheFloorAndFlagsATimeUnderIt) {
  eval::RunResult run = run_with({case_with(Outcome::kPassed, 12.5), case_with(Outcome::kPassed, 12.4)});
  for (eval::CaseResult& one : run.operators[0].cases) {
    one.anchors.floor_us = 12.5;
    one.anchors.bottleneck = "fixpipe";
  }
  run.operators[0].cases[1].id = 2;
  for (const std::string& text : {render_html(run), render_markdown(run), render_terminal(run, false)}) {
    EXPECT_THAT(text, HasSubstr("fixpipe"));
    EXPECT_THAT(text, HasSubstr("Faster than the physical floor, so the time earns nothing (guard W7): Op case 2."));
  }
  const Json cases = render_json(run)["operators"][0]["cases"];
  EXPECT_EQ(cases[0]["floor_us"], 12.5);
  EXPECT_EQ(cases[0]["under_floor"], false);
  EXPECT_EQ(cases[1]["under_floor"], true);
}

TEST(Reports, EachKeepsHiddenCasesApartAndRecordsTheirSeed) {
  eval::RunResult run =
      run_with({case_with(Outcome::kPassed, 30), case_with(Outcome::kPassed, 30), case_with(Outcome::kWrongValues)});
  run.operators[0].cases[1].is_hidden = run.operators[0].cases[2].is_hidden = true;
  run.hidden_count = 2;
  run.hidden_seed = 77;
  for (const std::string& text : {render_html(run), render_markdown(run), render_terminal(run, false)}) {
    EXPECT_THAT(text, HasSubstr("2 of 3 cases passed (1/1 public, 1/2 hidden)."));
    EXPECT_THAT(text, HasSubstr("--hidden 2 --hidden-seed 77"));
  }
  const Json report = render_json(run);
  EXPECT_EQ(report["summary"]["public"]["pass_rate"], 1);
  EXPECT_EQ(report["operators"][0]["hidden"]["pass_rate"], 0.5);
  EXPECT_EQ(report["hidden_seed"], 77);
}

TEST(Reports, ListsStayShortInALargeRun) {
  eval::RunResult run = run_with({});
  for (int id = 1; id <= 20; ++id) {
    eval::CaseResult& one = run.operators[0].cases.emplace_back(case_with(Outcome::kPassed, 30));
    one.id = id;
    one.guards = {{"W2", false, "it was called again"}};
    one.findings = {{.kind = "idle", .severity = emu::Severity::kWarning, .file = "k.asc", .line = std::uint32_t(id)}};
  }
  EXPECT_THAT(render_terminal(run, false), HasSubstr("remark on Op cases 1, 2, 3, 4, 5, 6 and 14 more (in the first"));

  run.operators.resize(53, run.operators[0]);
  const std::string text = render_terminal(run, false);
  EXPECT_THAT(text, HasSubstr("\nGuard W2 has a remark on 1060 cases of 53 operators, starting with Op case 1 (in the "
                              "first, it was called again).\n"));
  EXPECT_THAT(text, HasSubstr("\n... and 8 more warnings in the report\n"));

  for (eval::OperatorResult& result : run.operators) result.cases[0].outcome = Outcome::kHostComputation;
  EXPECT_THAT(render_terminal(run, false),
              HasSubstr("\nOp, Op, Op, Op, Op, Op and 47 more score 0: cpu_fallback_detected.\n"));
}

TEST(Reports, AnotherStandardOverturnsOnlyARulingOnTheOutputs) {
  const auto under_cann_bench = [](Outcome outcome, bool is_strictly_right) {
    eval::CaseResult one = case_with(outcome, 30);
    one.standards = {{"strict", is_strictly_right}, {"cann-bench", true}};
    return score_table(run_with({one})).rows.at(0).at(3);
  };
  EXPECT_EQ(under_cann_bench(Outcome::kPassed, true), "1/1");
  EXPECT_EQ(under_cann_bench(Outcome::kWrongValues, false), "1/1");
  // The values were right, and then a guard or a later call failed the case.
  for (const Outcome later : {Outcome::kRuleBroken, Outcome::kTimeout, Outcome::kWrongValues})
    EXPECT_EQ(under_cann_bench(later, true), "0/1");
}

TEST(Plot, PutsTheTimeBetweenItsAnchorsOnALogAxis) {
  const std::string svg = render_plot(run_with({case_with(Outcome::kPassed, std::sqrt(10.0 * 30))}).operators[0]);
  std::smatch match;
  ASSERT_TRUE(std::regex_search(svg, match, std::regex(R"x("span" d="M([\d.]+) \d+H([\d.]+).*cx="([\d.]+)")x")));
  EXPECT_LT(std::stod(match[1]), std::stod(match[2]));
  EXPECT_NEAR(std::stod(match[3]), (std::stod(match[1]) + std::stod(match[2])) / 2, 0.1);
}

}  // namespace
}  // namespace cairn::report
