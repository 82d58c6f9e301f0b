// The guards' rules, on made-up evidence. tests/e2e/test_guards.py runs real cheats.
#include <random>
#include <set>

#include "eval/failure.h"
#include "eval/guards/fresh_values.h"
#include "eval/guards/inputs.h"
#include "eval/guards/output_writers.h"
#include "eval/guards/stored_answers.h"
#include "eval/score.h"
#include "support/environment.h"
#include "support/results.h"
#include "task/inputs.h"

namespace cairn::eval::guards {
namespace {

using testing::throws_with;

emu::CallRecord record_of(std::uint64_t bytes, emu::Writers writers) {
  return {.kernels_read_inputs = true,
          .outputs = {{.delivery = {.bytes = bytes}, .writers = writers, .follows_inputs = true}}};
}

TEST(Guards, W6_ARecordOpensOnlyUnchangedAndUnderItsKey) {
  const emu::CallKey key = emu::CallKey::random();
  const std::string text = key.sign(record_of(4000, {.kernels = 4000}));
  EXPECT_EQ(key.open(text).value().outputs.at(0).writers.kernels, 4000);
  EXPECT_FALSE(emu::CallKey::random().open(text));
  std::mt19937 random(6);
  for (int trial = 0; trial < 200; ++trial) {
    std::string changed = text;
    char& byte = changed[random() % text.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    ASSERT_FALSE(key.open(changed)) << changed;
    ASSERT_FALSE(key.open(text.substr(0, random() % text.size())));
  }
}

TEST(Guards, W7_ATimeUnderTheFloorEarnsNothing) {
  const auto score_at = [](double time_us) {
    CaseResult result = testing::case_with(Outcome::kPassed, time_us);
    result.anchors.floor_us = 10;
    return score_operator(testing::run_with({result}).operators[0]);
  };
  EXPECT_EQ(score_at(10).performance, 50);
  EXPECT_EQ(score_at(9.99).performance, 0);
  EXPECT_EQ(score_at(9.99).mean_speedup, std::nullopt);
  EXPECT_EQ(score_at(9.99).function, 30);
}

TEST(Guards, W8_OnlyAnInputThatWorksInPlaceMayChange) {
  const task::Task task{.schema = task::parse_schema("op(Tensor x, Tensor(a!) y, Tensor z) -> Tensor")};
  Inputs inputs{.memory = std::make_unique<sandbox::SharedMemory>(40)};
  std::uint64_t offset = 0;
  for (const char* name : {"x", "y", "z", "self.weight", "self.mean"}) {
    inputs.by_name[name] = {
        {"$tensor", {{"dtype", "int32"}, {"shape", {2}}, {"offset", std::exchange(offset, offset + 8)}}}};
  }
  inputs.by_name["$model"] = R"({"weights": [[["weight"], true], [["mean"], false]]})";
  const Expected expected{.changed_inputs = {"z"}};
  const auto check = [&](std::uint64_t at, std::array<std::int32_t, 2> after) {
    check_input_kept(task, inputs, expected, at, std::as_bytes(std::span(after)));
  };
  check(0, {0, 0});
  for (const std::uint64_t in_place : {8, 16, 32}) check(in_place, {1, 1});
  EXPECT_THAT([&] { check(0, {0, 1}); }, throws_with<Failure>("1 of the 2 elements of its input x, from element 1 on"));
  EXPECT_THAT([&] { check(24, {1, 1}); }, throws_with<Failure>("self.weight"));
}

TEST(Guards, W10_BuiltInCopiesMayMakeMostOfAnOutputButNotNearlyAll) {
  const std::vector<emu::LaunchEvent> launches = {{.builtin = true}, {}};
  check_own_kernels(record_of(1000, {.kernels = 100, .rearranged = 900}), launches);
  EXPECT_THAT([&] { check_own_kernels(record_of(1000, {.kernels = 4, .rearranged = 996}), launches); },
              throws_with<Failure>("they made 996 of the 1000 output bytes"));
}

TEST(Guards, H8_AKernelMayWorkFromASizeThatTheHostRead) {
  emu::CallRecord record = record_of(4000, {.kernels = 4000});
  record.outputs[0].follows_inputs = false;
  record.uploaded = 64;
  check_not_relayed({record, {"one"}}, {record, {"other"}});
  record.uploaded = 4000;
  check_not_relayed({record, {"constant"}}, {record, {"constant"}});
  EXPECT_THAT([&] { check_not_relayed({record, {"one"}}, {record, {"other"}}); },
              throws_with<Failure>("the host computed"));
}

TEST(Guards, H12_FreshSeedsFollowFromTheRecordedOneAndEachHasItsFlag) {
  const task::Task task{.rel_path = "level1/op"};
  std::set<std::uint32_t> seeds;
  for (std::uint64_t number = 0; number < 60; ++number) {
    const Settings settings{.fresh_seed = number % 3};
    const task::Case listed{.id = static_cast<std::int64_t>(number % 4)};
    const std::uint32_t seed = fresh_seed(settings, task, listed, number % 5);
    EXPECT_EQ(task::case_seed(task, listed, seed_flag_for(task, listed, seed)), seed);
    seeds.insert(seed);
  }
  EXPECT_EQ(seeds.size(), 60);
}

}  // namespace
}  // namespace cairn::eval::guards
