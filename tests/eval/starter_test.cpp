#include "eval/starter.h"

#include <random>
#include <set>

#include "base/text.h"
#include "support/environment.h"
#include "task/suite.h"

namespace cairn::eval {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::throws_with;

task::Task task_with(const std::string& schema, std::size_t outputs = 1) {
  task::Task task;
  task.folder = "/suite/op";
  task.schema = task::parse_schema(schema);
  task.outputs.resize(outputs);
  return task;
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

std::string plugin_for(const task::Task& task) {
  const TempDir folder;
  return read_file(write_starter(task, folder.path()).plugin_file);
}

TEST(Starter, EveryOwnTaskGetsItsExampleAndNoOther) {
  const fs::path example = testing::source_dir() / "examples" / "submission";
  const task::Suite suite = task::load_suite(testing::source_dir() / "tasks" / "level1");
  for (const task::Task& task : suite.tasks) {
    SCOPED_TRACE(task.name);
    const TempDir parent;
    const fs::path folder = parent.path() / "not" / "there yet";
    const std::string& function = task.schema.function;
    const Starter starter = write_starter(task, folder);

    EXPECT_TRUE(starter.has_maths);
    EXPECT_EQ(read_file(starter.kernel_file), read_file(example / starter.kernel_file.lexically_relative(folder)));
    EXPECT_THAT(names_in(folder),
                ElementsAre("CMakeLists.txt", "README.md", "build.sh", "cann_bench", "csrc", "setup.py"));
    EXPECT_THAT(names_in(folder / "csrc" / "ops"), ElementsAre(function));
    EXPECT_EQ(names_in(folder / "csrc" / "common"), names_in(example / "csrc" / "common"));
    const std::string package = read_file(folder / "cann_bench" / "__init__.py");
    EXPECT_THAT(package, AllOf(HasSubstr("load_library"),
                               EndsWith("\n" + function + " = torch.ops.cann_bench." + function + "\n")));
    EXPECT_EQ(package.find("ops.cann_bench."), package.rfind("ops.cann_bench."));
  }
}

TEST(Starter, LeavesWhatIsInTheWayAlone) {
  const TempDir folder;
  const task::Task task = task_with("sigmoid(Tensor x) -> Tensor y");
  write_file(folder.path() / "notes", "mine");
  const auto write_to = [&](const fs::path& place) { return [&task, place] { (void)write_starter(task, place); }; };

  EXPECT_THAT(write_to(folder.path()), throws_with("the folder is not empty"));
  EXPECT_THAT(write_to(folder.path() / "notes"), throws_with("notes: exists, and is not a folder"));
  EXPECT_THAT(write_to(folder.path() / "notes" / "below"), throws_with("below: cannot write there"));
  EXPECT_THAT(names_in(folder.path()), ElementsAre("notes"));
  EXPECT_EQ(read_file(folder.path() / "notes"), "mine");
}

TEST(Starter, ATaskWithNoExampleSaysThatItsMathsIsMissing) {
  // The second has an example's name, but not its parameters.
  for (const char* schema : {"sqrt(Tensor x) -> Tensor y", "sigmoid(Tensor x, float slope) -> Tensor y"}) {
    const TempDir folder;
    const Starter starter = write_starter(task_with(schema), folder.path());
    EXPECT_FALSE(starter.has_maths);
    EXPECT_THAT(read_file(starter.kernel_file), AllOf(HasSubstr("still to be written"), Not(HasSubstr("@"))));
    EXPECT_THAT(read_file(starter.plugin_file), Not(HasSubstr("@")));
  }
}

TEST(Starter, DeclaresTheTasksSignature) {
  const std::string plugin = plugin_for(
      task_with("pool(Tensor? bias, Tensor[] x, int[] pads=[0, -1], float eps=1e-6, float gain=2, bool flip=false, *, "
                "str? mode=\"same\", Tensor? delete=None) -> (Tensor y, Tensor where)",
                2));
  EXPECT_THAT(plugin, HasSubstr("\"pool(Tensor? bias, Tensor[] x, int[] pads=[0, -1], float eps=1e-06, float gain=2.0, "
                                "bool flip=False, *, str? mode='same', Tensor? delete=None) -> Tensor[]\""));
  EXPECT_THAT(plugin, HasSubstr("at::TensorList first /*x*/"));
  EXPECT_THAT(plugin, HasSubstr("const std::optional<at::Tensor>& /*delete*/"));
  EXPECT_THAT(plugin, HasSubstr("return {compute(first.at(0)), compute(first.at(0))};"));
}

TEST(Starter, DropsDefaultsThatPyTorchWouldRefuse) {
  EXPECT_THAT(plugin_for(task_with("f(Tensor x, int a=1, int b=2, float c=inf, int d=3) -> Tensor")),
              HasSubstr("\"f(Tensor x, int a, int b, float c, int d=3) -> Tensor\""));
  EXPECT_THAT(plugin_for(task_with("f(Tensor x, int a=1, *, int b=SOME_CONSTANT) -> Tensor")),
              HasSubstr("\"f(Tensor x, int a=1, *, int b) -> Tensor\""));
}

TEST(Starter, NoPunctuationOfADefaultReachesTheCode) {
  task::Task task = task_with("f(Tensor x, str mode) -> Tensor");
  const std::string without_default = plugin_for(task);
  const std::string marks = "\"'\\\n@*/;)#?";
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::string text = "FUNCTION";
    for (int i = 0; i <= trial % 3; ++i) text.insert(random() % (text.size() + 1), 1, marks[random() % marks.size()]);
    task.schema.parameters[1].default_value = text;
    EXPECT_EQ(plugin_for(task), without_default) << text;
  }
}

TEST(Starter, RefusesASchemaItCannotWriteAndWritesNothing) {
  const TempDir folder;
  const auto write = [&](const task::Task& task) {
    return [&folder, task] { (void)write_starter(task, folder.path()); };
  };
  task::Task escaping = task_with("f(Tensor x)");
  escaping.schema.function = "../f";

  EXPECT_THAT(write(escaping), throws_with("/suite/op/proto.yaml: schema: \"../f\" cannot name a function"));
  EXPECT_THAT(write(task_with("import(Tensor x)")), throws_with("\"import\" cannot name a function"));
  EXPECT_THAT(write(task_with("f(Tensor x, float lambda)")), throws_with("\"lambda\" cannot name a parameter"));
  EXPECT_THAT(write(task_with("f(Tensor x, Generator g)")),
              throws_with<NotSupportedError>("parameter g, of type \"Generator\""));
  EXPECT_THAT(write(task_with("f(Tensor? x, int n)")), throws_with<NotSupportedError>("no required tensor"));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

}  // namespace
}  // namespace cairn::eval
