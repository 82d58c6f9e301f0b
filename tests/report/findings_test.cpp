// Findings in every report, SARIF, and the statement of what was checked.
#include "report/html.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/sarif.h"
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

SarifRoots roots() { return {"/home/me/work", "/src/my kernels"}; }

emu::Finding race(std::uint32_t other_line) {
  return {.kind = "pipe-race",
          .file = "ops/k.asc",
          .line = 7,
          .kernel = "k",
          .message = "Add reads what MTE2 writes",
          .fix = "Use a queue.",
          .rule = "Pipes overlap.",
          .notes = {{"ops/k.h", other_line, "the write"}, {"", 0, "no flag between"}}};
}

eval::CaseResult faulted(const std::vector<emu::Finding>& findings) {
  eval::CaseResult result = case_with(Outcome::kDeviceFault);
  result.findings = findings;
  result.message = "ops/k.asc:7: error: Add reads what MTE2 writes";
  return result;
}

eval::ProgramResult program_with(std::vector<emu::Finding> findings, bool checked = true) {
  return {.chip = "910B2",
          .ub_bytes = 196608,
          .status = sandbox::ExitStatus(),
          .launches = {{.kernel = "k", .completed = true, .time_us = 2, .ub_peak_bytes = 1024, .checked = checked},
                       {.kernel = "k", .completed = true, .time_us = 2, .ub_peak_bytes = 4096, .checked = checked}},
          .findings = std::move(findings)};
}

Json sarif_of(const auto& result) { return Json::parse(render_sarif(result, roots()))["runs"][0]; }

TEST(Findings, RacesFoldOnlyIfBothLinesAgree) {
  const std::vector<emu::Finding> folded = fold_findings({race(3), race(4), race(3)});
  ASSERT_EQ(folded.size(), 2);
  EXPECT_EQ(folded[0].count, 2);
  EXPECT_EQ(folded[1], race(4));
}

TEST(Findings, EveryReportShowsTheRuleAndEachOtherLine) {
  const eval::RunResult run = run_with({faulted({race(3), race(4)}), faulted({race(5)})});
  for (const std::string& text : {render_html(run), render_markdown(run), render_terminal(run, false),
                                  render_terminal(program_with({race(3), race(4), race(5)}))}) {
    for (const char* part : {"k.h:3: note: the write", "k.h:4: note", "k.h:5: note", "rule: Pipes overlap."}) {
      EXPECT_THAT(text, HasSubstr(part));
    }
  }
  EXPECT_EQ(render_json(run)["operators"][0]["cases"][1]["findings"][0]["notes"][0]["line"], 5);
  EXPECT_EQ(render_json(program_with({race(3)}))["findings"][0]["rule"], "Pipes overlap.");
}

TEST(Findings, K16_EveryResultSaysWhatWasChecked) {
  eval::RunResult run = run_with({case_with(Outcome::kPassed, 30)});
  run.operators[0].cases[0].standards["strict"] = true;
  for (const std::string& text : {render_html(run), render_markdown(run), render_terminal(run, false)}) {
    EXPECT_THAT(text, HasSubstr("Checked: values against the reference, races between pipes and cores"));
    EXPECT_THAT(text, HasSubstr("Not checked: paths and sizes"));
  }
  EXPECT_EQ(render_json(run)["checks"]["checked"][0], "values against the reference");

  eval::ProgramResult program = program_with({});
  EXPECT_THAT(render_terminal(program), HasSubstr("Not checked: the values computed"));
  program.launches.clear();
  EXPECT_THAT(render_terminal(program), HasSubstr("Checked: nothing.\nNot checked: any kernel (none ran)"));
}

TEST(Findings, ATritonKernelsTimeIsCalledCoarser) {
  eval::ProgramResult program = program_with({});
  EXPECT_THAT(render_terminal(program), Not(HasSubstr("coarser")));
  for (emu::LaunchEvent& launch : program.launches) launch.coarse = true;
  EXPECT_THAT(render_terminal(program),
              HasSubstr("a coarser estimate than those of Ascend C.\nChecked: races between programs"));
  EXPECT_EQ(render_json(program)["launches"][0]["coarse"], true);
}

TEST(Findings, ABareLaunchIsShownAsUncheckedAndUntimed) {
  const eval::ProgramResult bare = program_with({}, /*checked=*/false);
  EXPECT_THAT(render_terminal(bare), HasSubstr("unchecked, untimed"));
  EXPECT_THAT(render_terminal(bare), Not(HasSubstr("races")));
  EXPECT_EQ(render_json(bare)["launches"][0]["time_us"], nullptr);
  EXPECT_EQ(render_json(bare)["checks"]["not_checked"][0], "2 launches under $CAIRN_BARE (also untimed)");
}

TEST(Findings, F3_APassGivesThePeakOfUb) {
  EXPECT_THAT(render_terminal(program_with({})), HasSubstr("4.0 KiB of 192.0 KiB"));
  EXPECT_EQ(render_json(program_with({}))["ub_peak_bytes"], 4096);
}

TEST(Sarif, ARaceHasItsRuleLevelAndBothLines) {
  emu::Finding warning{.kind = "unaligned-tail", .severity = emu::Severity::kWarning, .message = "a{0} [b](c)"};
  const Json run = sarif_of(program_with({warning, race(3), race(3)}));
  EXPECT_EQ(run["results"][0]["level"], "warning");
  EXPECT_EQ(run["results"][0]["message"]["text"], "a{{0}} [b] (c)");
  EXPECT_EQ(run["results"][1], Json::parse(R"({
    "ruleId": "pipe-race", "ruleIndex": 1, "level": "error",
    "message": {"text": "Add reads what MTE2 writes\nNote: no flag between\nRule: Pipes overlap.\nFix: Use a queue."},
    "locations": [{"physicalLocation": {"artifactLocation": {"uri": "ops/k.asc", "uriBaseId": "WORKDIR"},
                                        "region": {"startLine": 7}}}],
    "occurrenceCount": 2,
    "relatedLocations": [{"physicalLocation": {"artifactLocation": {"uri": "ops/k.h", "uriBaseId": "WORKDIR"},
                                               "region": {"startLine": 3}}, "id": 1, "message": {"text": "the write"}}],
    "properties": {"kernel": "k", "core": -1}})"));
  EXPECT_EQ(run["tool"]["driver"]["rules"][1]["id"], "pipe-race");
  EXPECT_EQ(run["originalUriBaseIds"]["SRCROOT"]["uri"], "file:///src/my%20kernels/");
}

TEST(Sarif, UrisAreRelativeAndEscaped) {
  const auto artifact = [](const char* file) {
    const Json run = sarif_of(program_with({{.kind = "k", .file = file, .line = 1}}));
    return dump_json(run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]);
  };
  EXPECT_EQ(artifact("./c:a #1%\xE7\xAE\x97.asc"), R"({"uri":"c%3Aa%20%231%25%E7%AE%97.asc","uriBaseId":"WORKDIR"})");
  EXPECT_EQ(artifact("/home/me/work/a/../b.h"), R"({"uri":"b.h","uriBaseId":"WORKDIR"})");
  EXPECT_EQ(artifact("../../../src/my kernels/k.h"), R"({"uri":"k.h","uriBaseId":"SRCROOT"})");
  EXPECT_EQ(artifact("/home/me/work2/k.h"), R"({"uri":"file:///home/me/work2/k.h"})");
}

TEST(Sarif, AFailedEvaluationIsNeverEmpty) {
  eval::RunResult run = run_with({case_with(Outcome::kWrongValues), case_with(Outcome::kNotSupported)});
  Json log = sarif_of(run);
  EXPECT_EQ(log["results"].size(), 1);
  EXPECT_EQ(log["results"][0]["ruleId"], "wrong-values");
  EXPECT_EQ(log["invocations"][0]["executionSuccessful"], false);

  run.build = {.outcome = Outcome::kBuildFailed, .details = "a.cpp:3:1: error: one\na.cpp:3:9: error: two\n"};
  log = sarif_of(run);
  ASSERT_EQ(log["results"].size(), 2);
  EXPECT_EQ(log["results"][1]["ruleId"], "compile-error");
  EXPECT_EQ(log["results"][1]["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
}

}  // namespace
}  // namespace cairn::report
