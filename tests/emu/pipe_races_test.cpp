// Races within a core. The seeded test compares the checker with a graph search over the same program.
#include <bitset>
#include <set>

#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using emu::Severity;
using sdk::Pipe;

class PipeRaces : public ::testing::Test {
 protected:
  int line = 0;
  int other = 0;
  DeviceArray<float> gm{counting(4096)};
};

TEST_F(PipeRaces, OrderPassesThroughAThirdPipe) {
  const auto kernel = [&](bool is_whole) {
    return launch([&] {
      AT(other, DataCopy(ub_tensor(64), gm.tensor(), 64));
      order<HardEvent::MTE2_V>();
      if (is_whole) order<HardEvent::V_MTE3>();
      AT(line, DataCopy(gm.tensor()[64], ub_tensor(64), 64));
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  const Outcome outcome = kernel(false);
  ASSERT_THAT(outcome, has_race("pipe-race", line, other));
  EXPECT_EQ(
      emu::format_finding(outcome.findings[0]),
      std::string(__FILE__) + ":" + std::to_string(line) +
          ": error: DataCopy: src reads UB bytes 0 to 255, which the DataCopy at line " + std::to_string(other) +
          " may still be writing: nothing orders MTE2 before MTE3 [pipe-race]\n" + __FILE__ + ":" +
          std::to_string(other) +
          ": note: DataCopy writes them here, on MTE2\n"
          "  in test_kernel, core 0\n"
          "  rule: A core's pipes run at once, and only queues, flags and barriers order them.\n"
          "  fix: Put SetFlag<HardEvent::MTE2_MTE3> and WaitFlag<HardEvent::MTE2_MTE3> between the two, or pass the "
          "tensor through EnQue and DeQue of a queue that joins these pipes.\n");
}

TEST_F(PipeRaces, AnAutomaticWaitOrdersAllThatIsIssuedLater) {
  const auto kernel = [&](int index) {
    return launch([&] {
      ub_tensor(128).SetValue(64, 0);
      AT(other, Duplicate(ub_tensor(128), 1.0F, 64));
      ub_tensor(128).GetValue(index);
      AT(line, DataCopy(gm.tensor(), ub_tensor(128), 64));
    });
  };
  EXPECT_OUTCOME(kernel(63), is_clean());
  EXPECT_OUTCOME(kernel(64), has_race("pipe-race", line, other));
}

TEST_F(PipeRaces, InterleavedColumnsDoNotMeet) {
  const auto kernel = [&](int first) {
    return launch([&] {
      AT(other, DataCopy(ub_tensor(256), gm.tensor(), {8, 1, 0, 3}));
      AT(line, Duplicate(ub_tensor(512)[first], 0.0F, 24, 8, 1, 4));
    });
  };
  EXPECT_OUTCOME(kernel(8), is_clean());
  EXPECT_OUTCOME(kernel(16), has_race("pipe-race", line, other));
}

TEST_F(PipeRaces, ACopyMustEndBeforeItsBytesOfGmAreReadBack) {
  const auto kernel = [&](bool waits) {
    return launch([&] {
      Duplicate(ub_tensor(64), 1.0F, 64);
      order<HardEvent::V_MTE3>();
      AT(other, DataCopy(gm.tensor(), ub_tensor(64), 64));
      if (waits) order<HardEvent::MTE3_MTE2>();
      AT(line, DataCopy(ub_tensor(64, 256), gm.tensor()[56], 64));
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_OUTCOME(kernel(false), has_race("pipe-race", line, other));
}

TEST_F(PipeRaces, StoresOverEachOtherNeedABarrierUnlessTheyAgree) {
  const auto kernel = [&](float second, bool waits) {
    return launch([&] {
      Duplicate(ub_tensor(16), 1.0F, 16);
      Duplicate(ub_tensor(16, 64), second, 16);
      ub_tensor(16, 64).SetValue(15, second + 5);
      order<HardEvent::V_MTE3>();
      AT(other, DataCopy(gm.tensor(), ub_tensor(16), 16));
      if (waits) PipeBarrier<PIPE_MTE3>();
      AT(line, DataCopy(gm.tensor()[9], ub_tensor(16, 64), 16));
    });
  };
  EXPECT_OUTCOME(kernel(2, true), is_clean());
  EXPECT_OUTCOME(kernel(2, false), has_race("pipe-race", line, other));
  EXPECT_OUTCOME(kernel(1, false), has_race("pipe-race", line, other, Severity::kWarning));
}

TEST_F(PipeRaces, LoadingTheSameWeightsAgainIsOnlyAWarning) {
  const auto kernel = [&](int offset) {
    return launch([&] {
      DataCopy(ub_tensor(64), gm.tensor(), 64);
      order<HardEvent::MTE2_V>();
      AT(other, Abs(ub_tensor(64, 256), ub_tensor(64), 64));
      AT(line, DataCopy(ub_tensor(64), gm.tensor()[offset], 64));
    });
  };
  EXPECT_OUTCOME(kernel(0), has_race("pipe-race", line, other, Severity::kWarning));
  EXPECT_OUTCOME(kernel(64), has_race("pipe-race", line, other));
}

TEST_F(PipeRaces, IsFoundBehindThousandsOfOtherOperands) {
  const auto kernel = [&](std::uint32_t address) {
    return launch([&] {
      AT(other, Duplicate(ub_tensor(8), 1.0F, 8));
      for (int i = 0; i < 4000; ++i) Duplicate(ub_tensor(8, 64 + i * 32), 1.0F, 8);
      AT(line, DataCopy(ub_tensor(8, address), gm.tensor(), 8));
    });
  };
  EXPECT_OUTCOME(kernel(32), is_clean());
  EXPECT_OUTCOME(kernel(0), has_race("pipe-race", line, other));
}

/// One step of a random program. Its line is its index, plus one.
struct Step {
  enum Kind : std::uint8_t { kWork, kSet, kWait, kBarrier } kind;
  Pipe pipe;
  Pipe partner = Pipe::kAll;
  std::uint16_t first = 0, rows = 0, length = 0, gap = 0;  ///< In blocks.

  [[nodiscard]] std::bitset<256> blocks() const {
    std::bitset<256> set;
    for (int i = 0; i < rows * length; ++i) set[first + i / length * (length + gap) + i % length] = true;
    return set;
  }
};

std::vector<Step> random_program(std::mt19937& random) {
  constexpr std::array kUsed = {Pipe::kVector, Pipe::kMte2, Pipe::kMte3};
  const auto pick = [&](int count) { return static_cast<std::uint16_t>(random() % count); };
  const int sync_share = 1 + pick(6);
  std::vector<Step> steps;
  std::set<std::pair<Pipe, Pipe>> raised;
  while (steps.size() < 36) {
    const Pipe pipe = kUsed[pick(3)];
    const Pipe partner = kUsed[pick(3)];
    if (pick(8) >= sync_share) {
      steps.push_back({Step::kWork, pipe, partner, pick(200), static_cast<std::uint16_t>(1 + pick(3)),
                       static_cast<std::uint16_t>(1 + pick(3)), pick(6)});
    } else if (pipe == partner) {
      steps.push_back({Step::kBarrier, pipe});
    } else if (raised.erase({pipe, partner}) > 0) {
      steps.push_back({Step::kWait, partner, pipe});
    } else {
      raised.emplace(pipe, partner);
      steps.push_back({Step::kSet, pipe, partner});
    }
  }
  for (const auto& [from, to] : raised) steps.push_back({Step::kWait, to, from});
  return steps;
}

/// The lines that race with an earlier one. A step starts after the one before it on its pipe has started; a set or a
/// barrier, after all those have ended; a wait, after its set.
std::set<std::uint32_t> racing_lines(const std::vector<Step>& steps) {
  std::vector<std::bitset<128>> ended_before(steps.size());
  std::set<std::uint32_t> lines;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    std::bitset<128> latest_set;
    for (std::size_t j = 0; j < i; ++j) {
      const Step& earlier = steps[j];
      if (earlier.pipe == step.pipe && earlier.kind != Step::kSet) ended_before[i] |= ended_before[j];
      if (earlier.pipe == step.pipe && (step.kind == Step::kSet || step.kind == Step::kBarrier))
        ended_before[i][j] = true;
      if (earlier.kind == Step::kSet && earlier.pipe == step.partner && earlier.partner == step.pipe)
        latest_set = ended_before[j];
    }
    if (step.kind == Step::kWait) ended_before[i] |= latest_set;
    for (std::size_t j = 0; j < i; ++j) {
      const bool is_exempt = steps[j].pipe == step.pipe && step.pipe != Pipe::kMte2;
      if (!is_exempt && !ended_before[i][j] && (steps[j].blocks() & step.blocks()).any()) lines.insert(i + 1);
    }
  }
  return lines;
}

void run_step(const Step& step, const GlobalTensor<float>& in, const GlobalTensor<float>& out, sdk::Site site) {
  const LocalTensor<float> local = ub_tensor(2048)[step.first * 8];
  if (step.kind == Step::kSet) return sdk::set_flag(step.pipe, step.partner, 0, site);
  if (step.kind == Step::kWait) return sdk::wait_flag(step.partner, step.pipe, 0, site);
  if (step.kind == Step::kBarrier) return sdk::pipe_barrier(step.pipe, site);
  if (step.pipe == Pipe::kMte2)
    return DataCopy(local, in[site.line * 8UL], {step.rows, step.length, 0, step.gap}, site);
  if (step.pipe == Pipe::kMte3)
    return DataCopy(out[site.line * 72UL], local, {step.rows, step.length, step.gap, 0}, site);
  Duplicate(local, 1.0F, step.length * 8UL, step.rows, 1, step.length + step.gap, site);
}

TEST_F(PipeRaces, AreThoseOfAGraphSearch) {
  const DeviceArray<float> out(8192);
  std::mt19937 random(4);
  std::size_t races = 0;
  for (int round = 0; round < 500; ++round) {
    const std::vector<Step> steps = random_program(random);
    const Outcome outcome = launch([&] {
      for (std::uint32_t i = 0; i < steps.size(); ++i)
        run_step(steps[i], gm.tensor(), out.tensor(), sdk::Site({}, "random", i + 1));
    });
    std::set<std::uint32_t> found;
    for (const emu::Finding& finding : outcome.findings) {
      if (finding.kind == "pipe-race") found.insert(finding.line);
    }
    ASSERT_EQ(found, racing_lines(steps)) << "round " << round << '\n' << outcome;
    races += found.size();
  }
  EXPECT_GT(races, 500);
}

}  // namespace
}  // namespace cairn::testing
