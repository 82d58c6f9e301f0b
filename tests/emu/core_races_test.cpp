// Races between cores, the scalar cache, and cores that wait for each other through GM.
#include "emu/check/range_map.h"
#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using emu::Severity;
using ::testing::HasSubstr;

class CoreRaces : public ::testing::Test {
 protected:
  static void store(const GlobalTensor<float>& to, float value, std::uint32_t count, sdk::Site site = sdk::Site()) {
    Duplicate(ub_tensor(count), value, static_cast<int>(count));
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to, ub_tensor(count), DataCopyExtParams{1, count * 4, 0, 0, 0}, site);
    PipeBarrier<PIPE_ALL>();
  }

  template <class T>
  static void flush(const GlobalTensor<T>& place) {
    DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(place);
  }

  /// Ends the core's epoch a few times.
  static void idle() {
    for (int i = 0; i < 10000; ++i) Duplicate(ub_tensor(8, 4096), 0.0F, 8);
  }

  int line = 0;
  int other = 0;
  DeviceArray<float> gm{std::vector<float>(4096)};
  DeviceArray<int> flags{std::vector<int>(256)};
};

TEST_F(CoreRaces, OverlappingWritesAreAnErrorUnlessTheyAgree) {
  for (const bool lags : {false, true}) {
    const auto kernel = [&](std::uint32_t count, float step) {
      return launch(
          [&] {
            if (lags && GetBlockIdx() == 0) idle();
            AT(line, store(gm.tensor()[GetBlockIdx() * 9], step * static_cast<float>(GetBlockIdx()), count));
          },
          2);
    };
    // The first core writes the zeros that are there already, which must not pass for agreement.
    EXPECT_OUTCOME(kernel(9, 1), is_clean());
    EXPECT_OUTCOME(kernel(10, 1), has_race("core-race", line, line));
    EXPECT_OUTCOME(kernel(10, 0), has_race("core-race", line, line, Severity::kWarning));
  }
}

TEST_F(CoreRaces, OneOfManyTinyReadsStillRacesWithALaterWrite) {
  // In two passes the reads outgrow their table.
  for (const std::uint32_t passes : {1, 2}) {
    const auto kernel = [&](std::uint32_t written) {
      return launch(
          [&] {
            if (GetBlockIdx() == 1) return idle(), idle(), idle(), AT(line, store(gm.tensor()[written], 1, 1));
            for (std::uint32_t at = 0; at < passes * 3000; ++at) {
              const auto slot = ub_tensor(8, at * 32);
              AT(other, DataCopyPad(slot, gm.tensor()[at % 3000], DataCopyExtParams{1, 4, 0, 0, 0}, {}));
            }
          },
          2);
    };
    for (const std::uint32_t written : {0, 1500, 2999})
      EXPECT_OUTCOME(kernel(written), has_race("core-race", line, other));
    EXPECT_OUTCOME(kernel(3000), is_clean());
  }
}

TEST_F(CoreRaces, StoringTheSameAgainUnderAReaderIsAWarning) {
  const auto kernel = [&](float second, bool syncs) {
    const DeviceArray<float> shared(std::vector<float>(8, 5));
    return launch(
        [&] {
          if (GetBlockIdx() == 0) store(shared.tensor(), 1, 8);
          if (syncs) SyncAll();
          if (GetBlockIdx() == 0) return AT(other, store(shared.tensor(), second, 8));
          AT(line, DataCopy(ub_tensor(8), shared.tensor(), 8));
        },
        2);
  };
  EXPECT_OUTCOME(kernel(1, true), has_race("core-race", line, other, Severity::kWarning));
  EXPECT_OUTCOME(kernel(2, true), has_race("core-race", line, other));
  EXPECT_THAT(kernel(1, false).findings,
              ::testing::Contains(::testing::Field(&emu::Finding::severity, Severity::kError)));
}

TEST_F(CoreRaces, AReadOfAnotherCoresWriteNeedsABarrierWhicheverRanFirst) {
  for (const int reader : {0, 1}) {
    const auto kernel = [&](bool syncs) {
      return launch(
          [&] {
            if (GetBlockIdx() != reader) AT(other, store(gm.tensor()[2000], 1, 8));
            if (syncs) SyncAll();
            if (GetBlockIdx() == reader) AT(line, DataCopy(ub_tensor(4096), gm.tensor(), 4096));
          },
          2);
    };
    EXPECT_OUTCOME(kernel(true), is_clean());
    EXPECT_OUTCOME(kernel(false),
                   reader == 1 ? has_race("core-race", line, other) : has_race("core-race", other, line));
  }
}

TEST_F(CoreRaces, AWriteMeetsEveryEarlierReaderAndNotOnlyTheLast) {
  const auto kernel = [&] {
    AT(other, DataCopy(ub_tensor(8, 256), gm.tensor(), 8));
    PipeBarrier<PIPE_ALL>();
    if (GetBlockIdx() == 3) AT(line, store(gm.tensor(), 1, 8));
  };
  EXPECT_OUTCOME(launch(kernel, 4), has_race("core-race", line, other));
}

TEST_F(CoreRaces, BlocksThatShareACoreAreUnorderedToo) {
  const auto kernel = [&] { AT(line, store(gm.tensor()[GetBlockIdx() % 48], static_cast<float>(GetBlockIdx()), 1)); };
  EXPECT_OUTCOME(launch(kernel, 48), is_clean());
  EXPECT_OUTCOME(launch(kernel, 49), has_race("core-race", line, line));
}

TEST_F(CoreRaces, AtomicsNeedNoOrderButClearingTheirTargetDoes) {
  const auto kernel = [&](bool syncs) {
    return launch(
        [&] {
          if (GetBlockIdx() == 0) AT(other, store(gm.tensor(), 0, 8));
          if (syncs) SyncAll();
          SetAtomicAdd<float>();
          if (GetBlockIdx() > 0) AT(line, store(gm.tensor(), 1, 8));
          SetAtomicNone();
        },
        4);
  };
  EXPECT_OUTCOME(kernel(true), is_clean());
  EXPECT_OUTCOME(kernel(false), has_race("core-race", line, other));
}

TEST_F(CoreRaces, ScalarStoresOfTwoCoresMustNotShareALine) {
  const auto kernel = [&](int step, int value_step) {
    return launch([&] { AT(line, flags.tensor().SetValue(GetBlockIdx() * step, 1 + GetBlockIdx() * value_step)); }, 4);
  };
  EXPECT_OUTCOME(kernel(16, 1), is_clean());
  EXPECT_OUTCOME(kernel(8, 1), has_race("cache-race", line, line));
  EXPECT_OUTCOME(kernel(0, 1), has_race("core-race", line, line));
  EXPECT_OUTCOME(kernel(0, 0), has_race("core-race", line, line, Severity::kWarning));
}

TEST_F(CoreRaces, AScalarStoreIsSeenOnlyAfterAFlushAndABarrier) {
  enum Flush : std::uint8_t { kNone, kLine, kOtherLine, kAll, kAround };
  const auto kernel = [&](Flush how) {
    return launch(
        [&] {
          if (GetBlockIdx() == 0 && how == kAround) WriteGmByPassDCache(gm.data() + 3, 1.0F);
          if (GetBlockIdx() == 0 && how != kAround) AT(other, gm.tensor().SetValue(3, 1));
          if (how == kLine || how == kOtherLine) flush(gm.tensor()[how == kLine ? 15 : 16]);
          if (how == kAll) DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(gm.tensor());
          SyncAll();
          if (GetBlockIdx() == 1) AT(line, gm.tensor().GetValue(3));
        },
        2);
  };
  for (const Flush how : {kLine, kAll, kAround}) EXPECT_OUTCOME(kernel(how), is_clean());
  for (const Flush how : {kNone, kOtherLine}) EXPECT_OUTCOME(kernel(how), has_race("cache-race", line, other));
}

TEST_F(CoreRaces, CopiesPassByTheCoresOwnCache) {
  const auto stores_first = [&](bool flushes) {
    return launch([&] {
      AT(other, gm.tensor().SetValue(0, 1));
      if (flushes) flush(gm.tensor());
      AT(line, DataCopy(ub_tensor(8), gm.tensor(), 8));
    });
  };
  EXPECT_OUTCOME(stores_first(true), is_clean());
  EXPECT_OUTCOME(stores_first(false), has_race("cache-race", line, other));

  const auto reads_twice = [&](bool flushes) {
    return launch([&] {
      gm.tensor().GetValue(0);
      AT(other, store(gm.tensor(), 2, 8));
      if (flushes) flush(gm.tensor());
      AT(line, gm.tensor().GetValue(1));
    });
  };
  EXPECT_OUTCOME(reads_twice(true), is_clean());
  EXPECT_OUTCOME(reads_twice(false), has_race("cache-race", line, other));
}

TEST_F(CoreRaces, WaitingThroughGmIsNotARaceButIsSaidToBeUnchecked) {
  const DeviceArray<float> fresh(8);
  float seen = 0;
  const auto kernel = [&] {
    if (GetBlockIdx() == 1) {
      idle();
      store(fresh.tensor(), 7, 8);
      return WriteGmByPassDCache(flags.data(), 1);
    }
    while (AT(line, ReadGmByPassDCache(flags.data())) == 0) {
    }
    seen = fresh.tensor().GetValue(0);
  };
  EXPECT_OUTCOME(launch(kernel, 2), has_warning("unchecked-sync", line));
  EXPECT_EQ(seen, 7);
}

TEST_F(CoreRaces, APollThatNobodyAnswersIsADeadlock) {
  const auto kernel = [&] {
    if (GetBlockIdx() == 2) return;
    if (GetBlockIdx() == 1) AT(other, SyncAll());
    do {
      flush(flags.tensor());
    } while (AT(line, flags.tensor().GetValue(0)) == 0);
  };
  const Outcome outcome = launch(kernel, 3);
  ASSERT_THAT(outcome, has_error("deadlock", line, "polls GM for ever"));
  EXPECT_THAT(
      outcome.findings[0].notes,
      ::testing::ElementsAre(emu::Note{__FILE__, static_cast<std::uint32_t>(line), "core 0: polling GM here"},
                             emu::Note{__FILE__, static_cast<std::uint32_t>(other), "core 1: waiting here, in SyncAll"},
                             emu::Note{"", 0, "core 2: ended"}));
}

TEST_F(CoreRaces, TheSoftwareBarrierNeedsAZeroedWorkspace) {
  const auto kernel = [&](const DeviceArray<int>& workspace) {
    return launch([&] { AT(line, SyncAll(workspace.tensor(), ub_tensor<int>(64))); }, 4);
  };
  EXPECT_OUTCOME(kernel(flags), is_clean());
  EXPECT_OUTCOME(kernel(DeviceArray<int>(std::vector<int>(31))), has_error("out-of-bounds", line, "gmWorkspace"));
  const Outcome outcome = kernel(DeviceArray<int>(32));
  ASSERT_EQ(outcome.findings.size(), 1);
  EXPECT_THAT(emu::format_finding(outcome.findings[0]), HasSubstr("error: SyncAll: gmWorkspace is not zero at byte 0"));
}

/// A strided copy by one block between two barriers, in blocks of 32 B.
struct RandomCopy {
  int phase, block, kind;
  std::uint16_t first, rows, length, gap;

  enum : std::uint8_t { kRead, kWrite, kAtomic };
  [[nodiscard]] bool covers(int place) const {
    return place >= first && (place - first) / (length + gap) < rows && (place - first) % (length + gap) < length;
  }
  [[nodiscard]] bool races_with(const RandomCopy& other) const {
    if (phase != other.phase || block == other.block || (kind == other.kind && kind != kWrite)) return false;
    for (int place = 0; place < 512; ++place) {
      if (covers(place) && other.covers(place)) return true;
    }
    return false;
  }
  void run(const GlobalTensor<float>& memory, float value) const {
    Duplicate(ub_tensor(512), value, 512);
    PipeBarrier<PIPE_ALL>();
    if (kind == kAtomic) SetAtomicAdd<float>();
    if (kind == kRead) DataCopy(ub_tensor(512), memory[first * 8UL], {rows, length, gap, 0});
    if (kind != kRead) DataCopy(memory[first * 8UL], ub_tensor(512), {rows, length, 0, gap});
    SetAtomicNone();
    PipeBarrier<PIPE_ALL>();
  }
};

TEST_F(CoreRaces, AreFoundExactlyWhenTwoRandomCopiesConflict) {
  std::mt19937 random(9);
  const auto pick = [&](int count) { return static_cast<std::uint16_t>(random() % count); };
  int racy = 0;
  float value = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<RandomCopy> copies(9);
    for (RandomCopy& copy : copies) {
      copy = {pick(2),
              pick(3),
              pick(3),
              pick(300),
              static_cast<std::uint16_t>(1 + pick(4)),
              static_cast<std::uint16_t>(1 + pick(12)),
              pick(40)};
    }
    const bool has_race = std::ranges::any_of(copies, [&](const RandomCopy& one) {
      return std::ranges::any_of(copies, [&](const RandomCopy& two) { return one.races_with(two); });
    });
    value += 16;
    const auto kernel = [&] {
      for (const int phase : {0, 1}) {
        for (std::size_t i = 0; i < copies.size(); ++i) {
          if (copies[i].phase == phase && copies[i].block == GetBlockIdx())
            copies[i].run(gm.tensor(), value + static_cast<float>(i));
        }
        SyncAll();
      }
    };
    const Outcome outcome = launch(kernel, 3);
    ASSERT_EQ(outcome.status != ACL_SUCCESS, has_race) << "round " << round << '\n' << outcome;
    racy += has_race;
  }
  EXPECT_THAT(racy, ::testing::AllOf(::testing::Gt(80), ::testing::Lt(320)));
}

TEST(RangeMap, HoldsWhatAnArrayDoes) {
  std::mt19937 random(7);
  emu::RangeMap<int> map;
  std::vector<int> bytes(20000);
  for (int round = 0; round < 3000; ++round) {
    const std::uint64_t begin = random() % bytes.size();
    const std::uint64_t end =
        std::min<std::uint64_t>(bytes.size(), begin + 1 + random() % (round % 50 == 0 ? 9000 : 60));
    const int step = static_cast<int>(random() % 3);
    const auto change = [&](int old) { return round % 2 == 0 ? step : (old + step) % 3; };
    map.update(begin, end, [&](std::uint64_t, std::uint64_t, int old) { return change(old); });
    for (std::uint64_t at = begin; at < end; ++at) bytes[at] = change(bytes[at]);
    if (round % 100 != 0) continue;
    std::vector<int> seen(bytes.begin(), bytes.begin() + round);
    map.visit(round, bytes.size(),
              [&](std::uint64_t from, std::uint64_t to, int value) { seen.insert(seen.end(), to - from, value); });
    ASSERT_EQ(seen, bytes) << "round " << round;
  }
}

}  // namespace
}  // namespace cairn::testing
