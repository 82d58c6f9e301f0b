// Mixed kernels: which core runs what, and how cross-core flags and workspaces order the cores.
#include <array>

#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using emu::Severity;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kMixed = CairnCoreType::kMixedOneToTwo;
constexpr std::uint32_t kRow = 16;

class CrossCore : public ::testing::Test {
 protected:
  /// UB on a vector core, and L1 on a cube core.
  static LocalTensor<float> stage() { return {is_cube_core() ? TPosition::A1 : TPosition::VECCALC, 0, kRow}; }
  void load(std::int64_t row, sdk::Site site = sdk::Site()) { DataCopy(stage(), gm.tensor()[row * kRow], kRow, site); }
  void store(std::int64_t row, sdk::Site site = sdk::Site()) { DataCopy(gm.tensor()[row * kRow], stage(), kRow, site); }
  void move(std::int64_t from, std::int64_t to, sdk::Site site = sdk::Site()) {
    PipeBarrier<PIPE_ALL>();
    load(from, site);
    order<HardEvent::MTE2_MTE3>();
    store(to, site);
  }
  [[nodiscard]] float first_of(std::size_t row) const { return gm.to_host()[row * kRow]; }

  int line = 0;
  int other = 0;
  DeviceArray<float> gm{counting(std::size_t{256} * kRow)};
  DeviceArray<std::int32_t> workspace{std::vector<std::int32_t>(1024)};
};

TEST_F(CrossCore, EachCoreKnowsItsPlace) {
  using Place = std::array<std::int64_t, 5>;
  const auto places = [](CairnCoreType type, std::int64_t blocks) {
    std::array<std::vector<Place>, 2> seen{std::vector<Place>(64), std::vector<Place>(64)};
    const Outcome outcome = launch_on(
        type,
        [&] {
          seen[is_cube_core() ? 1 : 0][GetBlockIdx()] = {GetBlockIdx(), get_block_idx(), GetSubBlockIdx(),
                                                         GetTaskRatio(), GetBlockNum()};
        },
        blocks);
    for (auto& kind : seen) std::erase(kind, Place());
    return std::tuple(seen[0], seen[1], outcome.launch.vector_cores, outcome.launch.cube_cores);
  };
  using Places = std::vector<Place>;
  const Places alone = {{0, 0, 0, 1, 2}, {1, 1, 0, 1, 2}};
  EXPECT_EQ(places(CairnCoreType::kCube, 2), std::tuple(Places(), alone, 0U, 2U));
  EXPECT_EQ(places(CairnCoreType::kMixedOneToOne, 2), std::tuple(alone, alone, 2U, 2U));
  EXPECT_EQ(places(kMixed, 2),
            std::tuple(Places{{0, 0, 0, 2, 2}, {1, 0, 1, 2, 2}, {2, 1, 0, 2, 2}, {3, 1, 1, 2, 2}}, alone, 4U, 2U));
  const auto [vectors, cubes, vector_cores, cube_cores] = places(kMixed, 30);
  EXPECT_THAT((std::array<std::size_t, 4>{vectors.size(), cubes.size(), vector_cores, cube_cores}),
              ElementsAre(60, 30, 48, 24));
}

TEST_F(CrossCore, TheOtherKindsCallsDoNothing) {
  const auto kernel = [&] {
    AT(line, Duplicate(ub_tensor(kRow), 7.0F, kRow));
    order<HardEvent::V_MTE3>();
    DataCopy(gm.tensor()[GetBlockIdx() * kRow], ub_tensor(kRow), kRow);
  };
  const Outcome on_cube = launch_on(CairnCoreType::kCube, kernel);
  EXPECT_THAT(on_cube.findings, ::testing::Each(::testing::Field(&emu::Finding::kind, "wrong-core")));
  EXPECT_EQ(on_cube.findings.at(0).line, line);
  EXPECT_EQ(first_of(0), 0);
  EXPECT_OUTCOME(launch_on(kMixed, kernel), is_clean());
  EXPECT_EQ(first_of(1), 7);
}

TEST_F(CrossCore, AFlagOrdersOnlyTheWorkOfItsPipe) {
  const auto kernel = [&](int flag_pipe) {
    return launch_on(
        kMixed,
        [&] {
          if (is_cube_core()) {
            AT(other, move(GetBlockIdx(), 100 + GetBlockIdx()));
            flag_pipe == PIPE_MTE3 ? CrossCoreSetFlag<2, PIPE_MTE3>(3) : CrossCoreSetFlag<2, PIPE_MTE2>(3);
            return;
          }
          CrossCoreWaitFlag(3);
          AT(line, move(100 + get_block_idx(), 200 + GetBlockIdx()));
        },
        3);
  };
  EXPECT_OUTCOME(kernel(PIPE_MTE3), is_clean());
  EXPECT_EQ(first_of(205), 2 * kRow);
  const Outcome early = kernel(PIPE_MTE2);
  EXPECT_THAT(early.findings, ElementsAre(::testing::Field(&emu::Finding::kind, "core-race")));
  EXPECT_THAT(early.findings.at(0).message, HasSubstr("cross-core flag"));
  EXPECT_THAT(early.findings.at(0).fix, HasSubstr("PIPE_MTE3 on the cube core or PIPE_MTE2 on the vector core"));
}

TEST_F(CrossCore, TheUsersWorkspaceFollowsTheSystems) {
  constexpr std::size_t kSystemFloats = std::size_t{4} << 20;
  const auto kernel = [&](const DeviceArray<float>& whole, bool is_used) {
    return launch_on(CairnCoreType::kVector, [&] {
      GlobalTensor<float> own;
      own.SetGlobalBuffer(
          reinterpret_cast<float*>(GetUserWorkspace(reinterpret_cast<GM_ADDR>(whole.tensor().GetPhyAddr()))));
      if (is_used) AT(line, own[8].SetValue(0, 5));
    });
  };
  const DeviceArray<float> enough{std::vector<float>(kSystemFloats + kRow)};
  EXPECT_OUTCOME(kernel(enough, true), is_clean());
  EXPECT_EQ(enough.to_host()[kSystemFloats + 8], 5);

  // The plain sum for `gm` may well lie in `enough`.
  EXPECT_OUTCOME(kernel(gm, false), is_clean());
  const Outcome missing = kernel(gm, true);
  EXPECT_THAT(missing.findings, ElementsAre(::testing::Field(&emu::Finding::line, line)));
  EXPECT_THAT(missing.findings.at(0).message, HasSubstr("the workspace ends within the 16 MiB that the system takes"));
}

TEST_F(CrossCore, AFlagOfModeTwoDoesNotOrderAnotherGroup) {
  const auto kernel = [&](bool joins_cube_cores) {
    return launch_on(
        kMixed,
        [&] {
          if (!is_cube_core()) {
            CrossCoreWaitFlag(1);
            return load(100 + (get_block_idx() + 1) % 3);
          }
          move(GetBlockIdx(), 100 + GetBlockIdx());
          if (joins_cube_cores) {
            CrossCoreSetFlag<0, PIPE_MTE3>(0);
            CrossCoreWaitFlag(0);
          }
          CrossCoreSetFlag<2, PIPE_MTE3>(1);
        },
        3);
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_THAT(kernel(false).findings, ElementsAre(::testing::Field(&emu::Finding::kind, "core-race")));
}

TEST_F(CrossCore, ASharedBufferNeedsAFlagBack) {
  const auto kernel = [&](bool is_given_back) {
    return launch_on(kMixed, [&] {
      for (int turn = 0; turn < 50; ++turn) {
        if (is_cube_core()) {
          if (turn > 0 && is_given_back) CrossCoreWaitFlag(1);
          move(turn, 100);
          CrossCoreSetFlag<2, PIPE_MTE3>(0);
        } else {
          CrossCoreWaitFlag(0);
          move(100, 101 + 2 * turn + GetSubBlockIdx());
          if (turn < 49 && is_given_back) CrossCoreSetFlag<2, PIPE_MTE2>(1);
        }
      }
    });
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  for (std::size_t row = 0; row < 100; ++row) EXPECT_EQ(first_of(101 + row), row / 2 * kRow);
  EXPECT_THAT(kernel(false).findings, ::testing::Contains(::testing::Field(&emu::Finding::kind, "core-race")));
}

TEST_F(CrossCore, ARaceThatASlowerCoreHidesIsAWarning) {
  const auto kernel = [&](int cube_loads, bool orders_store) {
    return launch_on(CairnCoreType::kMixedOneToOne, [&] {
      for (int turn = 0; turn < 4; ++turn) {
        if (is_cube_core()) {
          for (int i = 0; i < cube_loads; ++i) load(0);
          CrossCoreSetFlag<2, PIPE_MTE2>(0);
          continue;
        }
        CrossCoreWaitFlag(0);
        AT(line, Duplicate(stage(), 1.0F, kRow));
        if (orders_store) order<HardEvent::V_MTE3>();
        AT(other, store(100 + turn));
      }
    });
  };
  EXPECT_OUTCOME(kernel(500, true), has_race("pipe-race", line, other, Severity::kWarning));
  EXPECT_OUTCOME(kernel(0, true), has_race("pipe-race", line, other));
  EXPECT_THAT(kernel(500, false).findings,
              ::testing::Contains(::testing::Field(&emu::Finding::severity, Severity::kError)));
}

TEST_F(CrossCore, AnAnswerOrdersTheCoresOwnPipes) {
  const auto kernel = [&] {
    if (is_cube_core()) {
      CrossCoreWaitFlag(0);
      return CrossCoreSetFlag<2, PIPE_FIX>(1);
    }
    move(0, 100);
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    CrossCoreWaitFlag(1);
    load(100);
  };
  EXPECT_OUTCOME(launch_on(CairnCoreType::kMixedOneToOne, kernel), is_clean());
}

TEST_F(CrossCore, SyncAllJoinsBothKindsOnlyIfAsked) {
  const auto kernel = [&](bool joins_both) {
    return launch_on(
        kMixed,
        [&] {
          if (is_cube_core()) move(GetBlockIdx(), 100 + GetBlockIdx());
          joins_both ? SyncAll<false>() : SyncAll();
          if (!is_cube_core()) load(100 + GetBlockIdx() % 4);
        },
        4);
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_THAT(kernel(false).findings, ElementsAre(::testing::Field(&emu::Finding::kind, "core-race")));
  EXPECT_OUTCOME(launch([&] { AT(line, SyncAll<false>()); }), has_error("deadlock", line, "both kinds"));
}

TEST_F(CrossCore, ABarrierOfSomeCoresLetsNoOtherPassTheNext) {
  const auto kernel = [&] {
    if (GetBlockIdx() < 2) {
      SyncAll(workspace.tensor(), ub_tensor<std::int32_t>(256, 1024), 2);
      move(7 + GetBlockIdx(), 100 + GetBlockIdx());
    }
    SyncAll();
    if (GetBlockIdx() == 3) move(101, 102);
  };
  EXPECT_OUTCOME(launch(kernel, 4), is_clean());
  EXPECT_EQ(first_of(102), 8 * kRow);
}

TEST_F(CrossCore, AWaitThatCannotEndNamesWhoIsMissing) {
  const Outcome outcome = launch_on(
      kMixed,
      [&] {
        if (is_cube_core()) {
          AT(line, CrossCoreWaitFlag(5));
        } else if (GetSubBlockIdx() == 0) {
          CrossCoreSetFlag<2, PIPE_MTE3>(5);
        }
      },
      2);
  EXPECT_THAT(outcome, has_error("deadlock", line, "flag 5, which only 1 of 2 cores set: the others have ended"));
  EXPECT_THAT(emu::format_finding(outcome.findings.at(0)),
              AllOf(HasSubstr("cube cores 0-1: waiting here, in CrossCoreWaitFlag"), HasSubstr("cube core 0")));
  EXPECT_OUTCOME(launch([&] { AT(line, CrossCoreWaitFlag(1)); }), has_error("deadlock", line, "no core sets it"));
  const auto never_awaited = [&] {
    if (is_cube_core()) AT(line, CrossCoreSetFlag<2, PIPE_FIX>(2));
  };
  EXPECT_OUTCOME(launch_on(kMixed, never_awaited), has_warning("unpaired-flag", line, "flag 2 is set more often"));
}

TEST_F(CrossCore, AWaitTakesTheOtherCoresTime) {
  const auto time_us = [&](bool takes_turns) {
    const auto work = [&] {
      for (int i = 0; i < 3000; ++i) load(GetBlockIdx());
    };
    return launch_on(
               CairnCoreType::kMixedOneToOne,
               [&] {
                 if (!is_cube_core() && takes_turns) CrossCoreWaitFlag(0);
                 work();
                 if (is_cube_core() && takes_turns) CrossCoreSetFlag<2, PIPE_MTE2>(0);
               },
               2)
        .launch.time_us;
  };
  EXPECT_NEAR(time_us(true) / time_us(false), 2, 0.25);
}

TEST_F(CrossCore, BuffersFillTheirOwnMemories) {
  const auto kernel = [&](std::int64_t l0a_bytes) {
    return launch_on(CairnCoreType::kCube, [&] {
      TPipe pipe;
      TQue<TPosition::A1, 1> l1;
      TQue<TPosition::A2, 1> l0a;
      TBuf<TPosition::B2> l0b;
      pipe.InitBuffer(l1, 2, 200 << 10);
      pipe.InitBuffer(l0b, 64 << 10);
      AT(line, pipe.InitBuffer(l0a, 2, l0a_bytes));
    });
  };
  EXPECT_OUTCOME(kernel(32 << 10), is_clean());
  EXPECT_OUTCOME(kernel(33 << 10), has_error("cube-overflow", line, "need 67584 bytes, but L0A has 65536"));
  const auto peek = [&] { AT(line, stage().GetValue(0)); };
  EXPECT_OUTCOME(launch_on(CairnCoreType::kCube, peek), has_error("wrong-memory", line, "in L1"));
}

TEST_F(CrossCore, WorkspaceCallsOrderTheCoresThatTheyName) {
  const auto slots = [] { return ub_tensor<std::int32_t>(256, 1024); };
  const auto handed_on = [&] {
    if (GetBlockIdx() < 3) IBWait(workspace.tensor(), slots(), GetBlockIdx() + 1, 0);
    move(GetBlockIdx() == 3 ? 9 : 101 + GetBlockIdx(), 100 + GetBlockIdx());
    if (GetBlockIdx() > 0) IBSet(workspace.tensor(), slots(), GetBlockIdx(), 0);
  };
  EXPECT_OUTCOME(launch(handed_on, 4), is_clean());
  EXPECT_EQ(first_of(100), 9 * kRow);
  const auto past_the_end = [&] { AT(line, IBSet(workspace.tensor(), slots(), 0, 128)); };
  EXPECT_OUTCOME(launch(past_the_end), has_error("out-of-bounds", line, "gmWorkspace"));

  std::vector<std::int64_t> turns;
  const auto in_turn = [&] {
    InitDetermineComputeWorkspace(workspace.tensor(), slots());
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(workspace.tensor(), slots());
      turns.push_back(GetBlockIdx());
      move(GetBlockIdx(), 110);
      NotifyNextBlock(workspace.tensor(), slots());
    }
  };
  EXPECT_OUTCOME(launch(in_turn, 3), is_clean());
  EXPECT_THAT(turns, ElementsAre(0, 1, 2, 0, 1, 2));

  const auto in_groups = [&](std::uint32_t arriving) {
    return launch(
        [&] {
          GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<GM_ADDR>(workspace.data()), arriving, 3);
          if (GetBlockIdx() < 2) {
            move(GetBlockIdx(), 120 + GetBlockIdx());
            if (GetBlockIdx() < arriving) barrier.Arrive(GetBlockIdx());
          } else {
            barrier.Wait(GetBlockIdx() - 2);
            load(121);
          }
        },
        5);
  };
  EXPECT_OUTCOME(in_groups(2), is_clean());
  EXPECT_THAT(in_groups(1).findings, ElementsAre(::testing::Field(&emu::Finding::kind, "core-race")));
}

}  // namespace
}  // namespace cairn::testing
