#include "eval/model_files.h"

#include "eval/case_runner.h"
#include "eval/model_entry.h"
#include "eval/model_task.h"
#include "eval/named_files.h"
#include "eval/task_paths.h"
#include "support/environment.h"
#include "task/stored_outputs.h"

namespace cairn::eval {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::Pair;
using testing::throws_with;

constexpr const char* kTask = "class Model(nn.Module): ...\ndef get_inputs(): ...\n";

class ModelFilesTest : public ::testing::Test {
 protected:
  fs::path write(const fs::path& name, std::string_view content = "") const {
    write_file(folder_ / name, content);
    return folder_ / name;
  }

  TempDir scratch_;
  fs::path folder_ = fs::canonical(scratch_.path());
};

TEST_F(ModelFilesTest, AFolderGivesItsTasksByNumberAndNoOtherFiles) {
  const fs::path file = write("level2/10_Soft_Max.py", kTask);
  write("level2/9_ReLU.py", kTask);
  write("level2/helper.py", "def get_inputs(): ...");
  write("level2/model_new.py", "class ModelNew(Model): ...\ndef get_inputs(): ...");
  const auto path = [](const char* expected) { return Field(&task::Task::rel_path, expected); };
  EXPECT_THAT(find_model_files(folder_).tasks, ElementsAre(path("level2/9_ReLU"), path("level2/10_Soft_Max")));

  const task::Task alone = find_model_files(file).tasks.at(0);
  EXPECT_EQ(alone.rel_path, "level2/10_Soft_Max");
  EXPECT_EQ(alone.level, 2);
  for (const char* name : {"10", "softmax", "10_soft_max.py", "level2/10_Soft_Max"})
    EXPECT_TRUE(answers_to(alone, name));
  for (const char* name : {"1", "max", "9_ReLU"}) EXPECT_FALSE(answers_to(alone, name));
}

TEST_F(ModelFilesTest, PathsInPlaceOfOperatorsSelectTheirTasks) {
  const auto resolved = [](std::vector<std::string> names) {
    Settings settings{.selection = {.operators = std::move(names)}};
    resolve_task_paths(settings);
    return std::pair(settings.tasks, settings.selection.operators);
  };
  const fs::path relu = write("level1/9_ReLU.py", kTask);
  const fs::path norm = write("level2/3_Norm.py", kTask);
  EXPECT_THAT(resolved({relu}), Pair(relu, ElementsAre()));
  EXPECT_THAT(resolved({relu, norm}), Pair(folder_, ElementsAre("level1/9_ReLU", "level2/3_Norm")));
  EXPECT_THAT(resolved({"Exp"}), Pair(fs::path(), ElementsAre("Exp")));
}

TEST_F(ModelFilesTest, ATaskDeclaresThatItsOutputsAreStored) {
  const auto is_stored = [&](const char* source) { return task::has_stored_outputs(write("task.py", source)); };
  EXPECT_TRUE(is_stored("import torch\r\nSTORED_OUTPUTS=True  # From an H100.\r\n"));
  EXPECT_TRUE(
      is_stored("\"\"\"A GPU kernel's task. The expected values are stored, and are for the stored inputs alone."));
  EXPECT_FALSE(is_stored("# STORED_OUTPUTS = True\nSTORED_OUTPUTS = False\n# return stored(\"outputs\")\n"));
  EXPECT_FALSE(task::has_stored_outputs(folder_));
}

TEST_F(ModelFilesTest, AFileNeedsWhatItNamesAndNothingElse) {
  const fs::path file = write("in/task.py",
                              "import util as notes\nfrom pkg.ops import f\nopen(f'{here}/cases.csv')\n"
                              "open('../secret'); open('link'); open('.env')  # notes.py\n");
  write("in/util.py", "SOURCE = \"k.asc\"");
  write("in/k.asc", "#include \"k.h\"");
  for (const char* name : {"k.h", "pkg/ops.py", "cases.csv", "task.json", "notes.py", ".env"})
    write(fs::path("in") / name);
  fs::create_symlink(write("secret"), folder_ / "in/link");
  EXPECT_THAT(named_files(file),
              ElementsAre("cases.csv", "k.asc", "k.h", "pkg/ops.py", "task.json", "task.py", "util.py"));
}

TEST_F(ModelFilesTest, AJsonFileIsTheManifestUnlessItHoldsSettings) {
  const fs::path file = write("a.py", kTask);
  write("a.json", R"({"hidden": 4})");
  EXPECT_EQ(find_manifest(file), std::nullopt);
  const fs::path manifest = write("a.json", R"({"inputs": []})");
  EXPECT_EQ(find_manifest(file), manifest);
  const fs::path other = write("a.jsonl", R"({"inputs": []})");
  EXPECT_THAT([&] { (void)find_manifest(file); }, throws_with("could both be the manifest"));
  EXPECT_EQ(find_manifest(write("b.py", "def get_input_groups(): open('a.jsonl')")), other);
}

TEST_F(ModelFilesTest, ModelNewIsFoundInAPackageButNeverGuessedAmongSeveral) {
  write("ops/__init__.py", "from .kernels import *");
  EXPECT_EQ(sole_entry({}, folder_), "ops/__init__.py");
  write("a.py", "class ModelNew: ...");
  write("b.py", "class ModelNew: ...");
  EXPECT_THAT([&] { (void)sole_entry({}, folder_); }, throws_with("several files have a ModelNew: a.py, b.py"));
  write("ai_op.py");
  EXPECT_EQ(sole_entry({}, folder_), "ai_op.py");
}

TEST_F(ModelFilesTest, OnePythonFileIsASubmissionWithTheFilesItNames) {
  const fs::path file = write("mine.py", "SOURCE = 'kernel.asc'");
  write("kernel.asc");
  write("other.py");
  const Submission submission = read_submission(file, "out", /*is_for_models=*/true);
  EXPECT_THAT(submission.files, ElementsAre(::testing::Key("kernel.asc"), ::testing::Key("mine.py")));
  EXPECT_EQ(sole_entry(submission, folder_), "mine.py");
  EXPECT_THAT([&] { (void)read_submission(file, "out"); }, throws_with("Name its file with --tasks"));
}

TEST(MemoryEstimate, CountsWideCopiesUnlessTheReferenceRunsInPieces) {
  const auto bytes_each = [](DType dtype, bool can_split) {
    const task::Case one{.inputs = {{.kind = task::Input::Kind::kTensor, .tensors = {{.type = {dtype, {1000}}}}}}};
    return estimate_memory_bytes(one, can_split) / 1000;
  };
  EXPECT_EQ(bytes_each(DType::kFloat16, false), 2 + 2 + 8 + 8);  // The input and the output, then both as float64.
  EXPECT_EQ(bytes_each(DType::kInt8, false), 1 + 4 + 8 + 8);
  EXPECT_EQ(bytes_each(DType::kFloat16, true), 2 + 2 + 4 + 4);  // The golden as float32, and its copy for the judge.
}

}  // namespace
}  // namespace cairn::eval
