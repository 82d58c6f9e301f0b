#include <atomic>
#include <latch>
#include <random>
#include <thread>

#include "eval/arguments.h"
#include "eval/replay.h"
#include "eval/scheduler.h"
#include "support/environment.h"

namespace cairn::eval {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using testing::throws_with;

BuildRecord two_kernels() {
  return {.steps = {{.folder = "/s", .sources = {}, .objects = {"/s/a.o", "/s/b.o"}, .output = "/s/lib.so"},
                    {.folder = "/s", .arguments = {"a.cpp"}, .sources = {"/s/a.cpp", "/s/both.h"}, .output = "/s/a.o"},
                    {.folder = "/s", .arguments = {"b.cpp"}, .sources = {"/s/b.cpp", "/s/both.h"}, .output = "/s/b.o"}},
          .originals = {{"/p/_C.so", "/s/lib.so"}, {"/p/init.py", "/s/init.py"}}};
}

std::vector<fs::path> outputs_of(const std::optional<ReplayPlan>& plan) {
  std::vector<fs::path> outputs;
  for (const toolchain::BuildStep& step : plan.value().steps) outputs.push_back(step.output);
  return outputs;
}

TEST(Replay, RepeatsOnlyWhatAnEditAffects) {
  EXPECT_THAT(outputs_of(plan_replay(two_kernels(), {"/s/b.cpp"})), ElementsAre("/s/b.o", "/s/lib.so"));
  EXPECT_THAT(outputs_of(plan_replay(two_kernels(), {"/s/both.h"})), ElementsAre("/s/a.o", "/s/b.o", "/s/lib.so"));
  EXPECT_THAT(plan_replay(two_kernels(), {"/s/b.cpp"})->copies, ElementsAre(Pair("/p/_C.so", "/s/lib.so")));
  EXPECT_THAT(plan_replay(two_kernels(), {"/s/init.py"})->copies, ElementsAre(Pair("/p/init.py", "/s/init.py")));
}

TEST(Replay, GivesWayToTheScriptWhenTheRecordHasAGap) {
  EXPECT_FALSE(plan_replay(two_kernels(), {"/s/a.cpp", "/s/CMakeLists.txt"}));

  BuildRecord stripped = two_kernels();  // The library in the wheel is not the linker's own.
  stripped.originals["/p/_C.so"] = "";
  EXPECT_FALSE(plan_replay(stripped, {"/s/a.cpp"}));

  BuildRecord mixed = two_kernels();  // Another compiler made an object, perhaps from the same header.
  mixed.steps[0].objects.emplace_back("/s/gcc.o");
  EXPECT_FALSE(plan_replay(mixed, {"/s/both.h"}));

  BuildRecord overwritten = two_kernels();  // One name held two variants in turn.
  overwritten.steps.push_back(overwritten.steps[1]);
  overwritten.steps.back().arguments.emplace_back("-DVARIANT");
  EXPECT_FALSE(plan_replay(overwritten, {"/s/a.cpp"}));
}

TEST(Scheduler, RunsEachOnceWithinTheBudget) {
  std::mt19937 random(2);
  std::vector<std::uint64_t> costs(200);
  for (std::uint64_t& cost : costs) cost = 1 + random() % 12;
  std::vector<std::atomic<int>> runs(costs.size());
  std::atomic<std::uint64_t> spent = 0;
  run_within_budget(costs, 10, 4, [&](std::size_t index) {
    ++runs[index];
    EXPECT_LE(spent += costs[index], std::max<std::uint64_t>(10, costs[index]));
    std::this_thread::yield();
    spent -= costs[index];
  });
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(Scheduler, RunsCheapCasesTogetherAndPassesOnFailures) {
  const std::vector<std::uint64_t> costs = {5, 9, 5};
  std::latch both_cheap_ones(2);
  const auto body = [&](std::size_t index) {
    if (index == 1) throw InputError("the costly one");
    both_cheap_ones.arrive_and_wait();
  };
  EXPECT_THAT([&] { run_within_budget(costs, 10, 2, body); }, throws_with("the costly one"));
}

TEST(WorkerReply, NoTensorReachesOutsideItsMemory) {
  const sandbox::SharedMemory memory(64);
  const std::vector<Json> sizes = {0, 1, 4, 16, 17, -1, INT64_MAX, 1LL << 40, 1.5, "2", nullptr};
  std::mt19937 random(9);
  const auto any = [&] { return sizes[random() % sizes.size()]; };
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Json place = {{"dtype", "float32"}, {"shape", Json::array({any(), any()})}, {"offset", any()}};
    try {
      const TensorView view = view_tensor({{"$tensor", place}}, memory);
      if (view.data == nullptr) continue;
      ++accepted;
      ASSERT_GE(view.data, memory.bytes().data());
      ASSERT_LE(view.data - memory.bytes().data() + view.bytes(), 64) << place;
    } catch (const KernelError&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 20);
}

}  // namespace
}  // namespace cairn::eval
