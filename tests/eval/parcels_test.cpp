// Archives, and what else travels to a cluster's workers.
#include "eval/cluster/parcels.h"

#include <gmock/gmock.h>

#include <atomic>
#include <random>
#include <thread>

#include "eval/case_runner.h"
#include "eval/scheduler.h"

namespace cairn::eval {
namespace {

using Kind = TreeEntry::Kind;

std::string random_path(std::mt19937& random, const std::vector<std::string>& parts) {
  std::string path = parts[random() % parts.size()];
  while (random() % 2 == 0) path += "/" + parts[random() % parts.size()];
  return path;
}

TEST(Archive, GivesBackItsTreeOrRefusesWhenDamaged) {
  const FileTree tree = {{"a b", {.kind = Kind::kFolder}},
                         {"a b/模型.py", {Kind::kFile, std::string("x\0y", 3)}},
                         {"a b/up", {Kind::kLink, "../run"}},
                         {"empty", {}},
                         {"run", {Kind::kProgram, std::string(100'000, 'r')}},
                         {std::string(150, 'n'), {}}};
  const std::string whole = write_archive(tree);
  EXPECT_EQ(read_archive(whole, "a.tgz"), tree);
  std::mt19937 random(9);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] ^= static_cast<char>(1 << random() % 8);
    if (round % 3 == 0) damaged = whole.substr(0, random() % whole.size());
    try {
      EXPECT_EQ(read_archive(damaged, "a.tgz"), tree) << round;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith("a.tgz: "));
    }
  }
}

TEST(Archive, NoChainOfLinksLeadsOut) {
  std::mt19937 random(9);
  int followed = 0;
  for (int round = 0; round < 1500; ++round) {
    FileTree sent;
    for (int at = 0; at < 3; ++at)
      sent[random_path(random, {"a", "b", "c", "d"})] = {Kind::kLink, random_path(random, {"a", "b", "c", "..", "."})};
    FileTree taken;
    try {
      taken = read_archive(write_archive(sent), "a.tgz");
    } catch (const InputError&) {
      continue;
    }
    const TempDir top;
    write_tree(taken, top.path());
    for (const auto& [name, entry] : taken) {
      std::error_code leads_nowhere;
      const fs::path real = fs::canonical(top.path() / name, leads_nowhere);
      EXPECT_TRUE(leads_nowhere || is_within(real, top.path())) << name;
      followed += !leads_nowhere && entry.kind == Kind::kLink ? 1 : 0;
    }
  }
  EXPECT_GT(followed, 100);
}

TEST(Parcels, AWorkerGetsTheSameTasksCasesAndChipButNoHiddenSeed) {
  const TempDir folder;
  write_file(
      folder.path() / "base/chip.json",
      R"({"version": 1, "extends": "910B4", "name": "A", "soc_name": "a", "anchor_label": "a", "parameters": {}})");
  write_file(
      folder.path() / "mine.json",
      R"({"version": 1, "extends": "base/chip.json", "name": "B", "soc_name": "b", "anchor_label": "b", "parameters": {}})");
  const OpenSuite here(
      {.selection = {.operators = {"Gcd", "Exp", "ForeachNorm"}, .hidden_count = 20, .hidden_seed = 987654321987},
       .size = Size::kSmall,
       .chip = folder.path() / "mine.json",
       .seed = -3});
  const std::string sent = dump_json(cluster::pack_session(here));
  EXPECT_THAT(sent, ::testing::Not(::testing::HasSubstr("987654321987")));
  const OpenSuite there(cluster::unpack_session(Json::parse(sent), folder.path() / "node"));
  EXPECT_EQ(there.chip().name, "B");
  EXPECT_EQ(there.chip().cube_cores, load_chip("910B4").cube_cores);

  const task::Suite suite =
      cluster::unpack_cases(Json::parse(dump_json(cluster::pack_cases(here.suite()))), there.suite());
  const auto describe = [](const task::Suite& tasks, const Settings& settings) {
    std::vector<std::string> lines;
    for (const task::Task& task : tasks.tasks) {
      for (const task::Case& full : task.cases) {
        for (const task::Case& form : {full, case_forms(full, settings.size).front()}) {
          CaseResult result = blank_result(task, form, settings);
          result.timestamp.clear();
          for (const task::InputTensor& tensor : form.tensors()) result.log += tensor.range.text();
          lines.push_back(dump_json(to_json(result)));
        }
      }
    }
    return lines;
  };
  EXPECT_EQ(describe(suite, there.settings()), describe(here.suite(), here.settings()));
}

TEST(MemoryGate, KeepsWithinItsBudgetAndLetsAnOversizedCaseRunAlone) {
  MemoryGate gate(10);
  std::atomic<int> spent = 0;
  std::vector<std::jthread> threads;
  for (const int cost : {4, 4, 4, 25, 1, 9, 6, 10}) {
    threads.emplace_back([&, cost] {
      const MemoryGate::Pass pass(gate, cost);
      EXPECT_LE(spent += cost, std::max(cost, 10));
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
      spent -= cost;
    });
  }
}

TEST(Timeline, EachStepIsTheMeanOfTheSlicesUnderIt) {
  emu::profile::KernelProfile kernel{.timeline = {.cores = {{.end_us = 144, .busy_us = {0, 1}}}, .slice_us = 1}};
  for (int slice = 0; slice < 144; ++slice) kernel.timeline.slices.push_back({0, slice == 1 ? 0.9 : 0});
  const std::vector<Timeline> found = timelines_from_json(to_json(timelines_of({.kernels = {kernel}})));
  std::vector<std::uint8_t> steps(96);
  steps[0] = steps[1] = 30;
  EXPECT_EQ(found.at(0).pipes, decltype(Timeline::pipes)({{emu::profile::Lane::kVector, steps}}));
}

}  // namespace
}  // namespace cairn::eval
