// What the judge makes of a real device's profile and samples, tried on made-up ones.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "eval/failure.h"
#include "eval/silicon/attribution.h"
#include "eval/silicon/measured_limits.h"
#include "eval/silicon/statistics.h"
#include "eval/silicon/survey.h"

namespace cairn::eval::silicon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = Activity::Kind;

TEST(Statistics, MatchPythonsInclusiveQuantiles) {
  const std::vector<double> samples = {10, 2, 38, 23, 38, 23, 21, 100};
  EXPECT_EQ(quantile(samples, 0.25), 18.25);
  EXPECT_EQ(median(samples), 23);
  EXPECT_EQ(quantile(samples, 1), 100);
  EXPECT_DOUBLE_EQ(spread(samples), (38 - 18.25) / 23);
}

TEST(Statistics, TakeDegenerateSamples) {
  EXPECT_EQ(median({}), 0);
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(spread({7}), 0);
  EXPECT_EQ(spread({0, 0, 0}), 0);
}

TEST(Statistics, W7AMinorityOfImpossibleTimesCannotMoveTheMedianOutOfTheOthers) {
  std::mt19937 random(1);
  for (std::size_t count = 5; count <= 25; count += 2) {
    std::vector<double> samples(count, 0.001);
    std::generate_n(samples.begin(), (count / 2) + 1, [&] { return std::uniform_real_distribution(20., 21.)(random); });
    std::ranges::shuffle(samples, random);
    EXPECT_GE(median(samples), 20);
    EXPECT_EQ(std::ranges::count(samples, median(samples)), 1);
  }
}

TEST(Statistics, LargerCasesGetFewerSamplesAndAlwaysAnOddNumber) {
  EXPECT_EQ(sample_count(0), 25);
  EXPECT_EQ(sample_count(~0ULL), 5);
  for (std::uint64_t bytes = 1; bytes < 64 * kGiB; bytes += (bytes / 3) + 1) {
    EXPECT_EQ(sample_count(bytes) % 2, 1);
    EXPECT_GE(sample_count(bytes), sample_count(2 * bytes));
  }
}

TEST(KernelDetails, ReadsTheLevel0Form) {
  const Profile profile = read_kernel_details(
      "Device_id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Num\r\n"
      "0,aclnnInplaceCopy_CastAiCore_Cast,N/A,N/A,1735689600000010.125\t,2.5,0,0\r\n"
      "0,Cast,N/A,N/A,1735689600000000.001\t,7,0,0\r\n");
  ASSERT_EQ(profile.size(), 2);
  EXPECT_EQ(profile[0].signature, (Signature{"Cast", ""}));  // H8: it only shares a built-in kernel's name.
  EXPECT_EQ(profile[1].signature.framework_operator, "aten::copy_");
  EXPECT_NEAR(profile[1].start_us, 10.124, 1e-9);
  EXPECT_EQ(profile[1].duration_us, 2.5);
}

/// As Python's csv module writes a cell.
std::string as_cell(const std::string& text) {
  if (text.find_first_of(",\"\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell += c == '"' ? "\"\"" : std::string(1, c);
  return cell + '"';
}

struct Task {
  std::string name;
  std::int64_t start_ns;
  std::int64_t duration_ns;
  std::int64_t stream;
};

/// With the columns and the rows in any order, and either line end.
std::string random_table(std::vector<Task> tasks, std::mt19937& random) {
  std::vector<std::string> titles = {"Name",    "Start Time(us)", "Duration(us)",  "Stream ID",
                                     "Step Id", "Input Shapes",   "Wait Time(us)", "aiv_time(us)"};
  std::ranges::shuffle(titles, random);
  std::ranges::shuffle(tasks, random);
  const std::string end = random() % 2 == 0 ? "\r\n" : "\n";
  const auto as_us = [](std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); };
  std::string text = random() % 2 == 0 ? "\xEF\xBB\xBF" : "";
  for (const std::string& title : titles) text += title + (&title == &titles.back() ? end : ",");
  for (const Task& task : tasks) {
    std::map<std::string, std::string> cells = {{"Name", task.name},
                                                {"Start Time(us)", as_us(task.start_ns) + "\t"},
                                                {"Duration(us)", as_us(task.duration_ns)},
                                                {"Stream ID", std::to_string(task.stream)},
                                                {"Input Shapes", "\"10240,10240;10240,10240\""},
                                                {"aiv_time(us)", "N/A"}};
    for (const std::string& title : titles) text += as_cell(cells[title]) + (&title == &titles.back() ? end : ",");
  }
  return text;
}

TEST(KernelDetails, GivesBackWhatWasWrittenToTheNanosecond) {
  std::mt19937 random(2);
  const std::array names = {"add_custom", "kernel<half, 3>(int, \"x\")", "核函数", "two\nlines"};
  for (int round = 0; round < 60; ++round) {
    std::vector<Task> tasks;
    for (std::int64_t start_ns = 1'767'225'600'000'000'000; tasks.size() <= random() % 30;) {
      start_ns += 1 + static_cast<std::int64_t>(random() % 5'000'000);
      tasks.push_back({names.at(random() % names.size()), start_ns, static_cast<std::int64_t>(random() % 100'000'000),
                       static_cast<std::int64_t>(random() % 50)});
    }
    const Profile profile = read_kernel_details(random_table(tasks, random));
    ASSERT_EQ(profile.size(), tasks.size());
    for (std::size_t at = 0; at < tasks.size(); ++at) {
      EXPECT_EQ(profile[at].signature.name, tasks[at].name);
      EXPECT_EQ(std::llround(1000 * profile[at].start_us), tasks[at].start_ns - tasks[0].start_ns);
      EXPECT_EQ(std::llround(1000 * profile[at].duration_us), tasks[at].duration_ns);
      EXPECT_EQ(profile[at].stream, tasks[at].stream);
    }
  }
}

TEST(KernelDetails, H9NamesWhatIsWrongAsTheProfilersFailure) {
  const auto refused = [](const std::string& text, const char* message) {
    EXPECT_THAT([&] { (void)read_kernel_details(text); }, ThrowsMessage<ProfileError>(HasSubstr(message))) << text;
  };
  const std::string header = "Name,Start Time(us),Duration(us)\n";
  refused("", "the profiler failed: kernel_details.csv:1:1: there is no column 'Name'");
  refused("Name,Start Time(us)\n", "there is no column 'Duration(us)'");
  refused(header + "a,1\n", "kernel_details.csv:2:1: this row has 2 cells, and the header 3");
  refused(header + "\"a,1,2\n", "this quote is never closed");
  for (const char* time : {"N/A", "", "-1", "nan", "inf", "1e300", "1.5us"})
    refused(header + "a,1," + time + "\n", "kernel_details.csv:2:5: expected microseconds");
  EXPECT_EQ(read_kernel_details(header + "a,1,1.5e-2\n\n").at(0).duration_us, 0.015);
  EXPECT_EQ(ProfileError("").code(), ExitCode::kInternal);
}

constexpr const char* kTrace = R"json({"schemaVersion": 1, "traceEvents": [
  {"ph": "X", "cat": "cpu_op", "name": "aten::copy_", "ts": 1, "dur": 9, "args": {"External id": 4}},
  {"ph": "X", "cat": "cpu_op", "name": "own::mul", "ts": 1, "dur": 9, "args": {"External id": 5}},
  {"ph": "X", "cat": "user_annotation", "name": "aten::fill_", "ts": 1, "dur": 9, "args": {"External id": 6}},
  {"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy DtoH (Device -> Pageable)", "ts": 104, "dur": 3,
   "args": {"External id": 4, "stream": 7, "bytes": 20200}},
  {"ph": "X", "cat": "kernel", "name": "k[\"{", "ts": 100.5, "dur": 2.25, "args": {"External id": 5, "stream": 13}},
  {"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy HtoD (Pinned -> Device)", "ts": 110, "dur": 1, "args": {}},
  {"ph": "X", "cat": "gpu_memcpy", "name": "Memcpy DtoD (Device -> Device)", "ts": 111, "dur": 1, "args": {}},
  {"ph": "X", "cat": "gpu_memset", "name": "Memset (Device)", "ts": 112, "dur": 1, "args": {"External id": 6}},
  {"ph": "f", "cat": "ac2g", "name": "ac2g", "ts": 100.5}, {"ph": "M", "name": "process_name"}]})json";

TEST(ChromeTrace, TellsKernelsAndCopiesAndWhoStartedThem) {
  const Profile profile = read_chrome_trace(kTrace);
  const auto is = [](Kind kind, const char* starter, double start_us, double duration_us, int stream, int bytes) {
    return testing::FieldsAre(testing::FieldsAre(testing::_, starter), kind, start_us, duration_us, stream, bytes);
  };
  EXPECT_THAT(profile,
              ElementsAre(is(Kind::kKernel, "", 0, 2.25, 13, 0), is(Kind::kCopyToHost, "aten::copy_", 3.5, 3, 7, 20200),
                          is(Kind::kCopyToDevice, "", 9.5, 1, 0, 0), is(Kind::kCopyOnDevice, "", 10.5, 1, 0, 0),
                          is(Kind::kCopyOnDevice, "", 11.5, 1, 0, 0)));
  EXPECT_THROW((void)read_chrome_trace(std::string(1'000'000, '[')), ProfileError);
}

TEST(Profiles, DamageGivesAProfileOrAProfileErrorAndNothingElse) {
  std::mt19937 random(3);
  const std::string table = random_table({{"a,b", 5000, 70, 1}, {"c", 9000, 1500, 2}}, random);
  for (const auto& [read, clean] :
       {std::pair(&read_kernel_details, table), std::pair(&read_chrome_trace, std::string(kTrace))}) {
    int refusals = 0;
    for (int round = 0; round < 300; ++round) {
      std::string text = clean.substr(0, round % 5 == 0 ? 1 + (random() % clean.size()) : clean.size());
      text[random() % text.size()] = "\",\n-e9[}\0\xff"[random() % 10];
      try {
        const Profile profile = read(text);
        EXPECT_TRUE(std::ranges::is_sorted(profile, {}, &Activity::start_us));
        for (const Activity& activity : profile) EXPECT_GE(activity.duration_us, 0);
      } catch (const ProfileError&) {
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 100);
  }
}

class Attribution : public testing::Test {
 protected:
  /// It starts when the one before it has ended.
  Activity& add(const Signature& signature, double duration_us, Kind kind = Kind::kKernel) {
    profile_.push_back({.signature = signature, .kind = kind, .start_us = now_us_, .duration_us = duration_us});
    now_us_ += duration_us;
    return profile_.back();
  }
  void mark() { add(landmarks_.marker, 1); }
  std::vector<Window> cut(std::size_t calls) { return cut_profile(profile_, landmarks_, calls); }

  static std::string refusal(const std::function<void()>& check) try {
    check();
    return "none";
  } catch (const Failure& failure) {
    return failure.guard + ": " + failure.what();
  }

  Landmarks landmarks_{{"not", "aten::bitwise_not"}, {{"flush", ""}}};
  Profile profile_;
  double now_us_ = 0;
};

TEST_F(Attribution, H10CountsNoneOneAndSeveralLaunchesWhateverTheyAreCalled) {
  for (const int launches : {0, 1, 3}) {
    add({"flush"}, 50);
    mark();
    for (int launch = 0; launch < launches; ++launch) add({launch == 0 ? "not" : "flush"}, 4).stream = launch;
    add({"up", "aten::copy_"}, 9, Kind::kCopyToDevice).bytes = 64;
    add({"memset", "aten::zero_"}, 0.5, Kind::kCopyOnDevice);
    mark();
    add({"down", "aten::copy_"}, 700, Kind::kCopyToHost).bytes = 1 << 20;
  }
  const std::vector<Window> windows = cut(3);
  EXPECT_THAT((std::array{windows[0].time_us(), windows[1].time_us(), windows[2].time_us()}),
              ElementsAre(0.5, 4.5, 12.5));
  EXPECT_EQ(windows[2].bytes_copied(Kind::kCopyToDevice), 64);
  EXPECT_EQ(windows[2].bytes_copied(Kind::kCopyToHost), 0);
  EXPECT_THAT(refusal([&] { check_own_kernel(windows[0]); }), HasSubstr("W11: "));
  EXPECT_EQ(refusal([&] { check_own_kernel(windows[1]), check_no_strays(windows[1]), check_operators(windows[1]); }),
            "none");
  EXPECT_THAT([&] { cut(4); }, ThrowsMessage<ProfileError>(HasSubstr("it shows 6 of the 8 markers")));
}

TEST_F(Attribution, W4WorkOutsideTheMarkersIsRefused) {
  add({"early"}, 3);
  mark(), mark(), mark();
  add({"long"}, 2).duration_us = 42;
  mark(), mark(), mark();
  add({"late"}, 9).stream = 13;
  const std::vector<Window> windows = cut(3);
  EXPECT_EQ(refusal([&] { check_no_strays(windows[0]); }), "W4: early ran on stream 0 before the call began");
  EXPECT_EQ(refusal([&] { check_no_strays(windows[1]); }),
            "W4: long ran on stream 0 until 40 us after the call had ended");
  EXPECT_EQ(refusal([&] { check_no_strays(windows[2]); }),
            "W4: late ran on stream 13 until 10 us after the call had ended");
}

TEST_F(Attribution, W10AnOperatorThatGotPastTheWorkerIsRefused) {
  mark();
  add({"elementwise", "aten::sigmoid"}, 3);
  mark();
  EXPECT_EQ(refusal([&] { check_operators(cut(1)[0]); }), "W10: the built-in operator aten::sigmoid ran elementwise");
}

TEST_F(Attribution, W6AProfileMustFitTheJudgesClock) {
  const std::vector<Exchange> exchanges = {{7e9, 7e9 + 4000}, {7e9 + 20'000, 7e9 + 24'000}};
  const auto with_clock_rate = [&](double rate) {
    const std::vector<Window> windows = {{rate * 1000, rate * 2000}, {rate * 21'500, rate * 23'900}};
    return refusal([&] { check_against_clock(windows, exchanges); });
  };
  EXPECT_EQ(with_clock_rate(1), "none");
  EXPECT_EQ(with_clock_rate(1.005), "none");
  EXPECT_THAT(with_clock_rate(0.5), HasSubstr("W6: the profile does not fit the judge's clock"));
  EXPECT_THAT(with_clock_rate(2), HasSubstr("W6: "));
}

TEST(MeasuredResult, H9SurvivesBeingSaved) {
  const Timing timing{{3, 1.5, 2}, {{"k", 2}}, 1, 1, true, false};
  CaseResult result{.outcome = Outcome::kPassed, .measurement = Measurement{3, timing, timing, "why"}};
  result.anchors.baseline = {2, task::AnchorSource::kMeasured, "GPU"};
  const CaseResult read = case_from_json(Json::parse(dump_json(to_json(result))));
  EXPECT_EQ(read.measurement, result.measurement);
  EXPECT_EQ(read.time_us(), 2);
  EXPECT_EQ(read.anchors.baseline.source, task::AnchorSource::kMeasured);
}

/// A product of an m x k by a k x n matrix of float16.
limits::Graph product(std::int64_t m, std::int64_t k, std::int64_t n) {
  Json graph = Json::parse(R"({"version": 1, "inputs": [{"name": "a", "value": 0}, {"name": "b", "value": 1}],
    "outputs": [2], "nodes": [{"op": "aten.mm.default", "results": [2],
                               "args": {"self": {"$value": 0}, "mat2": {"$value": 1}}}]})");
  for (const auto& [rows, columns] : {std::pair(m, k), std::pair(k, n), std::pair(m, n)}) {
    graph["values"].push_back({{"buffer", graph["buffer_bytes"].size()},
                               {"dtype", "float16"},
                               {"shape", {rows, columns}},
                               {"strides", {columns, 1}},
                               {"offset", 0}});
    graph["buffer_bytes"].push_back(2 * rows * columns);
  }
  return limits::parse_graph(dump_json(graph));
}

TEST(MeasuredLimits, ComeFromTheRatesAndLeaveOutWritesThatFitL2) {
  const DeviceFacts device{.l2_bytes = 50'000'000, .rated_bytes_per_second = 4e12, .rates = {2e12, 1e15, 1e13}};
  const task::Anchors square = anchors_from_rates(product(10'000, 10'000, 10'000), device);
  EXPECT_DOUBLE_EQ(square.t_hw.time_us, 2000);
  EXPECT_DOUBLE_EQ(square.floor_us, 500);
  EXPECT_EQ(square.bottleneck, "matmul");

  // 40 MB are read and 40 MB written; then ten times that.
  const task::Anchors fitting = anchors_from_rates(product(10'000'000, 2, 2), device);
  EXPECT_NEAR(fitting.t_hw.time_us, 20, 1e-3);
  EXPECT_NEAR(fitting.floor_us, 10, 1e-3);
  EXPECT_EQ(fitting.bottleneck, "memory");
  EXPECT_NEAR(anchors_from_rates(product(100'000'000, 2, 2), device).floor_us, (400 + 350) / 4.0, 1e-3);
  EXPECT_EQ(anchors_from_rates(product(2, 2, 2), device).t_hw.time_us, 1);
}

TEST(MeasuredLimits, TheBaselineIsPyTorchsTimeUnderTheOfficialCap) {
  const auto baseline_for = [](const std::optional<Timing>& timing) {
    task::Anchors anchors{.t_hw = {3, task::AnchorSource::kMeasured}};
    set_baseline(anchors, timing, "GPU");
    return fmt::format("{:g} {}", anchors.baseline.time_us, task::anchor_source_name(anchors.baseline.source));
  };
  EXPECT_EQ(baseline_for(Timing{{9, 8, 70}}), "9 measured");
  EXPECT_EQ(baseline_for(Timing{{31}}), "30 capped-or-fallback");
  EXPECT_EQ(baseline_for(std::nullopt), "30 capped-or-fallback");
}

TEST(Survey, H13AChipIsKnownByItsExactName) {
  EXPECT_EQ(chip_for("Ascend910B3"), "910B3");
  EXPECT_EQ(chip_for("Ascend910_9391"), "910C");
  EXPECT_THAT([] { (void)chip_for("Ascend910B4-1"); }, ThrowsMessage<NotSupportedError>(HasSubstr("Give --chip")));
}

}  // namespace
}  // namespace cairn::eval::silicon
