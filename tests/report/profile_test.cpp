// The profile's analysis and files, on made-up totals.
#include <random>

#include "report/profile/bottleneck.h"
#include "report/profile/outputs.h"
#include "report/profile/words.h"
#include "support/environment.h"
#include "task/csv.h"

namespace cairn::report::profile {
namespace {

using emu::profile::Activity;
using emu::profile::Cost;
using ::testing::HasSubstr;
using ::testing::Not;

Chip test_chip() {
  Chip chip{.name = "Test", .vector_cores = 2, .clock_hz = 1e9, .ub_bytes = 1024};
  chip.hbm_bytes_per_second = 1e12;
  chip.hbm_write_efficiency = 0.5;
  return chip;
}

Activity work(std::uint32_t line, const char* call, Lane lane, Cost cost) {
  return {{{"k.asc", line}, call, lane}, cost};
}

Activity wait(std::uint32_t line, Lane lane, Cause cause, Lane other, double time_us) {
  return {{{"k.asc", line}, "Call", lane, cause, other}, {.time_us = time_us}};
}

/// One launch of 101 us, on two cores that take 100 us each. So an activity of 200 us fills a pipe.
KernelTotals kernel_with(std::vector<Activity> activities) {
  return {.name = "k",
          .place = {"k.asc", 99},
          .launches = 1,
          .blocks = 2,
          .cores = 2,
          .time_us = 101,
          .core_us = 200,
          .mean_core_us = 100,
          .longest_core_us = 100,
          .limit_us = 50.5,
          .activities = std::move(activities)};
}

std::string verdict(const KernelTotals& totals, const Chip& chip = test_chip()) {
  const Bottleneck found = find_bottleneck(Analysis(totals), chip);
  return found.kind + "|" + found.sentence + "|" + found.advice;
}

eval::ProfiledRun run_named(const std::string& text) {
  KernelTotals totals = kernel_with({work(1, "Add", Lane::kVector, {.time_us = 100})});
  totals.name = totals.activities[0].label.call = totals.activities[0].label.place.file = text;
  const emu::profile::LaunchTimeline timeline{
      .number = 1,
      .start_us = 10,
      .time_us = 101,
      .spans = 5,
      .labels = {totals.activities[0].label},
      .cores = {{.end_us = 100, .kept_us = 4, .spans = {{0, 1.0004, 2.0006}, {0, 2.0006, 3}}}, {.end_us = 90}}};
  return {.subject = text,
          .chip = test_chip(),
          .result = eval::ProgramResult{.status = sandbox::ExitStatus()},
          .profile = {{{totals, timeline}}, {{text, false, true, 2, 2, 10, 101, 100, {10, 50, 0, 0}}}},
          .source_lines = {{{text, 1}, text}}};
}

TEST(Analysis, SplitsEachPipesTimeIntoWorkWaitsAndIdleness) {
  const KernelTotals totals = kernel_with(
      {work(1, "Add", Lane::kVector, {.time_us = 40}), work(2, "Exp", Lane::kVector, {.time_us = 60}),
       wait(3, Lane::kVector, Cause::kFlag, Lane::kMte2, 10), wait(4, Lane::kVector, Cause::kFlag, Lane::kMte2, 50)});
  const Analysis kernel(totals);
  EXPECT_THAT(pipe_table(kernel).rows.at(1),
              ::testing::ElementsAre("Vector", "50.00", "50%", "20%", "30% for MTE2 (k.asc:4)"));
  EXPECT_EQ(kernel.lines.at(0).place.line, 2);
}

TEST(Bottleneck, NamesABusyPipeWithAdviceThatFitsIt) {
  const auto busy = [](const char* call, Lane lane, Cost cost) {
    cost.time_us = 180;
    return verdict(kernel_with({work(5, call, lane, cost)}));
  };
  EXPECT_THAT(
      busy("Add", Lane::kVector, {.conflict_us = 90}),
      HasSubstr("vector|The Vector pipe is busy for 90% of a core's time, most at k.asc:5.|Bank conflicts take 50%"));
  EXPECT_THAT(busy("Add", Lane::kVector, {.calls = 10, .vector_bytes = 2560}), HasSubstr("covers only 256 B"));
  EXPECT_THAT(busy("Add", Lane::kVector, {.calls = 1, .vector_bytes = 16384}), HasSubstr("fewer or cheaper"));
  EXPECT_THAT(busy("DataCopy", Lane::kMte3, {.calls = 10, .gm_bytes = 1280}), HasSubstr("moves only 128 B"));
  EXPECT_THAT(busy("DataCopy", Lane::kMte2, {.hbm_bytes = 9e7}),
              HasSubstr("hbm|HBM is the bottleneck: the copies use 90%"));
  EXPECT_THAT(busy("GetValue", Lane::kScalar, {}), HasSubstr("single elements"));
  EXPECT_THAT(busy("EnQue", Lane::kScalar, {}), HasSubstr("issuing calls"));
}

TEST(Bottleneck, NamesWhatKeepsThePipesIdle) {
  const Activity half = work(5, "Add", Lane::kVector, {.time_us = 100});
  KernelTotals totals = kernel_with({half, wait(6, Lane::kScalar, Cause::kBarrier, Lane::kVector, 150)});
  EXPECT_THAT(verdict(totals), HasSubstr("The barrier at k.asc:6"));
  totals.activities[1].label.call = "Destroy";
  EXPECT_THAT(verdict(totals), Not(HasSubstr("barrier")));
  totals.activities[1].label.wait = Cause::kSyncAll;
  EXPECT_THAT(verdict(totals), HasSubstr("sync_all|"));
  totals.activities.pop_back();
  totals.buffers = {{.place = {"k.asc", 2}, .buffers = 1, .is_queue = true}};
  EXPECT_THAT(verdict(totals), HasSubstr("The queue at k.asc:2 has one buffer"));
  KernelTotals issuing = totals;
  issuing.activities.push_back(work(5, "Add", Lane::kScalar, {.time_us = 140}));
  EXPECT_THAT(verdict(issuing), HasSubstr("works for 70% of a core's time.|Most goes into issuing calls"));
  Chip larger = test_chip();
  larger.vector_cores = 48;
  EXPECT_THAT(verdict(totals, larger), HasSubstr("only 2 of the 48 cores run.|Launch a block for each core."));
  totals.mean_core_us = 60;
  EXPECT_THAT(verdict(totals), HasSubstr("imbalance|"));
  totals.time_us = 200;
  EXPECT_THAT(verdict(totals), HasSubstr("launch|Launching it and setting up its blocks take 50%"));
}

TEST(Profile, SaysWhoseLimitItIsAndWhatTheTimelineLacks) {
  eval::ProfiledRun run = run_named("k");
  EXPECT_EQ(headline(run), "101.00 us modelled in 1 launch: 2.00 times the derived limit of 50.50 us.");
  run.anchors = {.t_hw = {10.1, task::AnchorSource::kPublished}, .floor_us = 9};
  EXPECT_EQ(headline(run), "101.00 us modelled in 1 launch: 10.00 times the limit of 10.10 us.");
  for (const std::string& text :
       {render_terminal(run), render_page(run), render_summary_json(run), render_trace(run)}) {
    EXPECT_THAT(text, HasSubstr("2 of the 5 spans of the launch: 1 of 2 cores, the slowest among them, for the first "
                                "4.00 of 100.00 us."));
  }
}

TEST(Profile, UsersTextStaysText) {
  const eval::ProfiledRun run = run_named("</script><img \"\\ \x1B[2J \xFF");
  EXPECT_THAT(render_page(run), Not(HasSubstr("<img")));
  EXPECT_EQ((render_page(run) + render_terminal(run)).find_first_of("\x1B\xFF"), std::string::npos);
  EXPECT_TRUE(Json::accept(render_trace(run)));
  EXPECT_TRUE(Json::accept(render_summary_json(run)));
}

TEST(Profile, TheTracesSpansFollowTheLaunchAndDoNotOverlap) {
  EXPECT_THAT(render_trace(run_named("k")), HasSubstr(R"("ts":12.000,"dur":1.001)"));
  EXPECT_THAT(render_trace(run_named("k")), HasSubstr(R"("ts":13.001,"dur":0.999)"));
}

TEST(Profile, TheCsvHasMsprofsColumns) {
  const std::string text = render_op_summary(run_named("=k<a, b>"));
  task::CsvReader reader(text, ',', {});
  const auto names = reader.read_row();
  const auto values = reader.read_row();
  ASSERT_EQ(names.size(), values.size());
  std::map<std::string, std::string> row;
  for (std::size_t at = 0; at < names.size(); ++at) row[names[at].text] = values[at].text;
  EXPECT_EQ(row["Op Name"], "'=k<a, b>");
  EXPECT_EQ(row["Task Duration(us)"], "101.000");
  EXPECT_EQ(row["aiv_total_cycles"], "200000");
  EXPECT_EQ(row["aiv_vec_ratio"], "0.500");
  EXPECT_EQ(row["aiv_scalar_time(us)"], "10.000");
  EXPECT_EQ(row["Time Kind"], "modelled");
}

TEST(Profile, NoTextBecomesAFormulaOrASecondCell) {
  constexpr std::string_view kLetters = "=+-@\",; \t\r\na";
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    while (text.size() < 6) text += kLetters[random() % kLetters.size()];
    const std::string line = csv_cell(text) + ",end\n";
    const auto row = task::CsvReader(line, ',', {}).read_row();
    ASSERT_EQ(row.size(), 2) << line;
    ASSERT_THAT(row[0].text, Not(::testing::ContainsRegex("(^|;)[ \"]*[-=+@]"))) << line;
  }
}

TEST(Profile, ASubmissionCannotMakeItQuoteAFileOutsideItsFolder) {
  const TempDir folder;
  const fs::path inside = folder.path() / "submission";
  write_file(inside / "k.asc", "\xEF\xBB\xBF  mine\r\n");
  write_file(folder.path() / "private", "not the submission's\n");
  fs::create_symlink("../private", inside / "link.h");
  emu::profile::Profile profile;
  for (const char* name : {"k.asc", "link.h", "../private", "absent"}) {
    profile.kernels.push_back({{.place = {inside / name, 1}}});
  }
  EXPECT_EQ(eval::read_source_lines(profile, inside), (eval::SourceLines{{{inside / "k.asc", 1}, "mine"}}));
}

}  // namespace
}  // namespace cairn::report::profile
