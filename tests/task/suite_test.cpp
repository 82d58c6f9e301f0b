#include "task/suite.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "fixtures.h"
#include "task/metadata.h"
#include "task/reduce.h"

namespace cairn::task {
namespace {

using fixtures::write_task;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::throws_with;

class SuiteOnDisk : public ::testing::Test {
 protected:
  SuiteOnDisk() {
    write_task(root_ / "level1/swi_glu", "SwiGlu");
    write_task(root_ / "level1/abs", "Magnitude");
    write_task(root_ / "level2/top_k", "TopK");
  }

  static std::vector<std::string> rel_paths(const fs::path& folder, const Selection& selection = {}) {
    std::vector<std::string> paths;
    for (const Task& task : load_suite(folder, selection).tasks) paths.push_back(task.rel_path);
    return paths;
  }

  [[nodiscard]] auto loading(const Selection& selection) const {
    return [this, selection] { return load_suite(root_, selection); };
  }

  /// The baseline and t_hw of Magnitude's first case.
  [[nodiscard]] std::string anchors(const std::string& hardware) const {
    const Anchors found = load_suite(root_, {.hardware = hardware}).tasks[0].cases[0].anchors;
    std::vector<std::string> words;
    for (const Anchor& anchor : {found.baseline, found.t_hw}) {
      words.insert(words.end(), {dump_json(anchor.time_us), std::string(anchor_source_name(anchor.source))});
    }
    return join(words, " ");
  }

  void write_anchors(const std::string& hardware, const std::string& fields, const std::string& about = "") const {
    write_file(root_ / "metadata" / (hardware + ".json"),
               R"({"_metadata": {)" + about + R"(}, "level1": {"abs": {"1": {)" + fields + "}}}}");
  }

  TempDir temp_;
  fs::path root_ = temp_.path() / "tasks";
};

TEST_F(SuiteOnDisk, RelPathStartsAtTheRootWhicheverFolderIsGiven) {
  EXPECT_THAT(rel_paths(root_), ElementsAre("level1/abs", "level1/swi_glu", "level2/top_k"));
  EXPECT_THAT(rel_paths(root_ / "level2/"), ElementsAre("level2/top_k"));
  EXPECT_THAT(rel_paths(root_ / "level2/../level1/abs"), ElementsAre("level1/abs"));
  write_task(temp_.path() / "bench_lab/extra/level1/neg", "Neg");
  EXPECT_THAT(rel_paths(temp_.path() / "bench_lab/extra/level1"), ElementsAre("level1/neg"));
  write_task(temp_.path() / "mine/neg", "Neg");
  EXPECT_THAT(rel_paths(temp_.path() / "mine"), ElementsAre("neg"));
  const Task alone = load_suite(temp_.path() / "mine/neg").tasks[0];
  EXPECT_EQ(alone.rel_path, ".");
  EXPECT_EQ(alone.case_name(alone.cases[1]), "neg_2");
}

TEST_F(SuiteOnDisk, SelectsByNameLevelAndCase) {
  EXPECT_THAT(rel_paths(root_, {.operators = {"TOP_K", "magnitude", "TopK"}}),
              ElementsAre("level1/abs", "level2/top_k"));
  EXPECT_THAT(rel_paths(root_, {.levels = {2}}), ElementsAre("level2/top_k"));
  const std::vector<Case> cases = load_suite(root_, {.case_ids = {2}}).tasks[0].cases;
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].id, 2);
}

TEST_F(SuiteOnDisk, ASelectionThatMatchesNothingIsAnError) {
  EXPECT_THAT(loading({.operators = {"swiglue"}}), throws_with("unknown operator 'swiglue'. Did you mean SwiGlu?"));
  EXPECT_THAT(loading({.levels = {3}}), throws_with("no selected task is at level 3. Choose from: 1, 2."));
  EXPECT_THAT(loading({.case_ids = {1, 9}}), throws_with("no selected task has a case 9; ids run from 1 to 2"));
  const TempDir empty;
  EXPECT_THAT([&] { return load_suite(empty.path()); }, throws_with("no task here"));
  EXPECT_THAT([&] { return load_suite(root_ / "absent"); }, throws_with("absent: cannot read"));
}

TEST_F(SuiteOnDisk, ABrokenTaskStopsOnlyWhatSelectsIt) {
  write_file(root_ / "level1/swi_glu/proto.yaml", "operator: [");
  fs::remove(root_ / "level2/top_k/golden.py");
  fs::create_directory_symlink(root_, root_ / "level1/loop");
  EXPECT_THAT(rel_paths(root_, {.operators = {"Magnitude"}}), ElementsAre("level1/abs"));
  EXPECT_THAT(loading({}), throws_with("swi_glu/proto.yaml:1:"));
  EXPECT_THAT(load_suite(root_, {.skip_unreadable = true}).unreadable,
              ElementsAre(HasSubstr("proto.yaml"), HasSubstr("golden.py: cannot read")));
}

TEST_F(SuiteOnDisk, TheDigestFollowsContentButNotLineEnds) {
  const auto digest = [&] { return load_suite(root_).tasks[0].digest; };
  std::set<std::string> seen = {digest()};
  for (const char* name : {"proto.yaml", "cases.yaml", "golden.py"}) {
    const fs::path file = root_ / "level1/abs" / name;
    write_file(file, "\xEF\xBB\xBF" + replace_all(read_file(file), "\n", "\r\n"));
    EXPECT_TRUE(seen.contains(digest())) << name;
    write_file(file, read_file(file) + "# changed\n");
    EXPECT_TRUE(seen.insert(digest()).second) << name;
  }
}

TEST_F(SuiteOnDisk, AnchorsFallBackFieldByField) {
  EXPECT_EQ(anchors("910b2"), "0.0 none 0.0 none");
  write_anchors("910b2", R"("baseline_perf_us": 7.5, "t_hw_us": 2)");
  write_anchors("950pr", R"("baseline_perf_us": 0, "t_hw_us": 3)");
  write_file(root_ / "metadata/VERSION", "1.2.3\r\n# comment\n");
  EXPECT_EQ(anchors("Ascend910B2"), "7.5 published 2.0 published");
  EXPECT_EQ(anchors("Ascend950PR_9589"), "7.5 published 3.0 published");
  EXPECT_EQ(anchors("310p"), "7.5 published 2.0 published");
  const Suite suite = load_suite(root_ / "level1/abs", {.hardware = "950pr"});
  EXPECT_EQ(suite.version, "1.2.3");
  EXPECT_EQ(suite.tasks[0].cases[0].anchors.baseline.hardware, "910b2");
  EXPECT_EQ(suite.tasks[0].cases[0].anchors.t_hw.hardware, "950pr");
  EXPECT_EQ(hardware_label("Ascend910_9361"), "910b1");
}

TEST_F(SuiteOnDisk, AnchorsSayWhereTheyCameFrom) {
  write_anchors("910b2", R"("baseline_perf_us": null, "t_hw_us": 0.5)");
  EXPECT_EQ(anchors(""), "10.0 capped-or-fallback 0.5 published");
  write_anchors("910b2", R"("baseline_perf_us": 21.8, "t_hw_us": {"910b2": 2.18, "950pr": 4})");
  EXPECT_EQ(anchors(""), "21.8 capped-or-fallback 2.18 published");
  EXPECT_EQ(anchors("950pr"), "21.8 published 4.0 published");
  write_anchors("910b2", R"("baseline_perf_us": 20, "t_hw_us": 2)", R"("anchor_source": "modelled")");
  EXPECT_EQ(anchors(""), "20.0 modelled 2.0 modelled");
  write_anchors("910b2", "", R"("anchor_source": "modeled")");
  EXPECT_THAT(loading({}), throws_with("anchor_source must be"));
  write_anchors("910b2", R"("t_hw_us": "fast")");
  EXPECT_THAT(loading({}), throws_with("910b2.json: level1/abs_1: expected a number as t_hw_us"));
  write_anchors("910b2", "oops");
  EXPECT_THAT(loading({}), throws_with("910b2.json: parse error at line 1"));
}

void expect_small_forms(const Task& task) {
  for (const Case& each : task.cases) {
    const Case small = reduced_forms(each).front();
    std::uint64_t largest = 0;
    for (const InputTensor& tensor : small.tensors()) largest = std::max(largest, tensor.type.elements());
    EXPECT_TRUE(largest >= 20'000 && largest <= 200'000) << task.case_name(each) << ": " << largest;
  }
}

TEST(OwnSuite, HasVariedCasesWithModelledAnchors) {
  const Suite suite = load_suite(testing::source_dir() / "tasks", {.levels = {1}});
  EXPECT_EQ(suite.tasks.size(), 8);
  for (const Task& task : suite.tasks) {
    SCOPED_TRACE(task.name);
    std::set<Shape> shapes;
    std::set<std::size_t> ranks;
    std::set<DType> dtypes;
    int unaligned = 0;
    for (const Case& each : task.cases) {
      const TensorType type = each.tensors()[0].type;
      shapes.insert(type.shape);
      ranks.insert(type.shape.size());
      dtypes.insert(type.dtype);
      unaligned += type.shape.back() * element_bytes(type.dtype) % 512 != 0 ? 1 : 0;
      EXPECT_THAT(each.warnings, ElementsAre());
      EXPECT_EQ(each.anchors.baseline.source, AnchorSource::kModelled);
      EXPECT_GT(each.anchors.baseline.time_us, each.anchors.t_hw.time_us);
    }
    EXPECT_EQ(shapes.size(), 20);
    EXPECT_THAT(ranks, ElementsAre(1, 2, 3, 4, 5));
    EXPECT_EQ(dtypes.size(), 3);
    EXPECT_GE(unaligned, 10);
    expect_small_forms(task);
  }
}

TEST(OwnSuite, HasTheOfficialSchemas) {
  const fs::path table = testing::shared_dir() / "cann-bench/operators.csv";
  if (!fs::exists(table)) GTEST_SKIP() << table << " is absent";
  const std::string rows = replace_all(read_text_file(table), "\"", "");
  for (const Task& task : load_suite(testing::source_dir() / "tasks", {.levels = {1}}).tasks) {
    EXPECT_THAT(rows, HasSubstr(join({"1", task.folder.filename(), task.name, task.category,
                                      replace_all(task.schema.text, "\"", ""), ""},
                                     ",")));
  }
}

TEST(OfficialSuite, LoadsWithItsAnchors) {
  const fs::path checkout = testing::official_bench_dir();
  if (checkout.empty()) GTEST_SKIP() << "CAIRN_TEST_CANN_BENCH is not set";
  const Suite suite = load_suite(checkout / "tasks");
  EXPECT_EQ(suite.tasks.size(), 53);
  for (const Task& task : suite.tasks) {
    EXPECT_EQ(task.cases.size(), 20) << task.name;
    for (const Case& each : task.cases) {
      EXPECT_EQ(each.anchors.t_hw.source, AnchorSource::kPublished) << task.case_name(each);
      EXPECT_EQ(each.unsupported, "");
    }
    if (task.level == 1) expect_small_forms(task);
  }
  EXPECT_EQ(load_suite(checkout / "examples/tasks").tasks.size(), 2);
  EXPECT_GT(load_suite(checkout / "bench_lab").tasks.size(), 100);
}

}  // namespace
}  // namespace cairn::task
