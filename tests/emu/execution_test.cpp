// Blocks, buffers, barriers and scalar helpers in kernels that are right.
#include <cmath>
#include <limits>

#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;

TEST(Execution, QueuesCarryEveryTileAndTheRecordCountsThem) {
  const int count = 50 * 7 * 64;
  const DeviceArray<float> x(counting(count));
  const DeviceArray<float> y(count);
  const Outcome outcome = launch(Doubling{x.tensor(), y.tensor(), 7, 64}, 50);
  EXPECT_THAT(outcome, is_clean());
  std::vector<float> expected = counting(count);
  for (float& value : expected) value *= 2;
  EXPECT_EQ(y.to_host(), expected);
  EXPECT_EQ(outcome.launch.gm_read_bytes, count * 4);
  EXPECT_EQ(outcome.launch.gm_written_bytes, count * 4);
  EXPECT_EQ(outcome.launch.ub_peak_bytes, 4 * 256);
}

TEST(Execution, EachOf65535BlocksRunsOnceOnPoisonedUb) {
  const DeviceArray<int> out(65535);
  int line = 0;
  const auto kernel = [&] {
    const auto scratch = ub_tensor<int>(8, 100000 / 32 * 32);
    WriteGmByPassDCache(out.data() + GetBlockIdx(),
                        static_cast<int>(GetBlockIdx()) + 1 + AT(line, scratch.GetValue(5)));
    scratch.SetValue(5, 9);
  };
  EXPECT_OUTCOME(launch(kernel, 65535), has_warning("uninitialized-read", line));
  EXPECT_EQ(out.to_host(), counting<int>(65535));
}

TEST(Execution, NothingDependsOnTheNumberOfThreads) {
  const int blocks = 60, tiles = 400, tile = 8;
  std::mt19937 random(3);
  std::vector<float> values(blocks * tiles * tile);
  for (float& value : values) value = std::ldexp(static_cast<float>(random() % 1000), static_cast<int>(random() % 20));

  const auto run = [&](const char* threads) {
    setenv("CAIRN_THREADS", threads, 1);
    const DeviceArray<float> x(values);  // Afresh, so that L2 is cold each time.
    const DeviceArray<float> y(values.size());
    const DeviceArray<float> sum(std::vector<float>(tile, 0));
    const auto kernel = [&] {
      Doubling{x.tensor(), y.tensor(), tiles, tile}();
      for (std::int64_t i = 0; i < 30 * (GetBlockIdx() % 7); ++i) {
        DataCopy(ub_tensor(16), x.tensor()[GetBlockIdx() * tiles + i], 9);
        PipeBarrier<PIPE_ALL>();
        SetAtomicAdd<float>();
        DataCopy(sum.tensor(), ub_tensor(16), tile);
        SetAtomicNone();
      }
      AscendC::printf("%d at %d\n", GetBlockIdx(), GetSystemCycle());
    };
    ::testing::internal::CaptureStdout();
    const Outcome outcome = launch(kernel, blocks);
    const std::string text = ::testing::internal::GetCapturedStdout();
    unsetenv("CAIRN_THREADS");
    EXPECT_TRUE(outcome.launch.completed);
    return std::tuple(outcome.launch, outcome.findings, sum.to_host(), text);
  };
  const auto alone = run("1");
  EXPECT_EQ(run("2"), alone);
  EXPECT_EQ(run("7"), alone);
}

TEST(Execution, SyncAllShowsEachCoreTheOthersStores) {
  const int blocks = 48;
  const DeviceArray<int> slots(blocks);
  const DeviceArray<int> out(blocks);
  const auto kernel = [&] {
    int held = static_cast<int>(GetBlockIdx());
    for (int round = 0; round < blocks; ++round) {
      WriteGmByPassDCache(slots.data() + GetBlockIdx(), held);
      SyncAll();
      held = ReadGmByPassDCache(slots.data() + (GetBlockIdx() + 1) % blocks);
      SyncAll();
    }
    WriteGmByPassDCache(out.data() + GetBlockIdx(), held);
  };
  EXPECT_THAT(launch(kernel, blocks), is_clean());
  EXPECT_EQ(out.to_host(), counting<int>(blocks));
}

TEST(Execution, ASpinningCoreLetsTheOthersRun) {
  const DeviceArray<int> turn(std::vector<int>{9});
  int line = 0;
  const auto kernel = [&] {
    while (AT(line, turn.tensor().GetValue(0)) != GetBlockIdx()) {
      DataCacheCleanAndInvalid<int, CacheLine::SINGLE_CACHE_LINE>(turn.tensor());
    }
    turn.tensor().SetValue(0, static_cast<int>(GetBlockIdx()) - 1);
  };
  EXPECT_OUTCOME(launch(kernel, 10), has_warning("unchecked-sync", line));
  EXPECT_THAT(turn.to_host(), ElementsAre(-1));
}

TEST(Execution, RawPointersReachEveryAllocation) {
  std::vector<std::unique_ptr<DeviceArray<int>>> arrays(40);
  for (auto& array : arrays) array = std::make_unique<DeviceArray<int>>(std::vector<int>{20});
  EXPECT_THAT(launch([&] { ++*arrays[GetBlockIdx()]->data(); }, 40), is_clean());
  for (const auto& array : arrays) EXPECT_THAT(array->to_host(), ElementsAre(21));
}

template <class T>
std::uint32_t address_of(const LocalTensor<T>& tensor) {
  return static_cast<std::uint32_t>(tensor.GetPhyAddr());
}

TEST(Buffers, PoolsShareAndResetTheirMemory) {
  std::vector<std::uint32_t> addresses;
  const auto kernel = [&] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> first, second;
    TBuf<> buffer;
    const auto take = [&](auto& owner, int bytes) {
      owner.InitBuffer(buffer, bytes);
      addresses.push_back(address_of(buffer.Get<half>()));
    };
    take(pipe, 33);
    pipe.InitBufPool(first, 256);
    pipe.InitBufPool(second, 128, first);
    take(pipe, 32);
    take(first, 96);
    take(first, 32);
    take(second, 32);
    first.Reset();
    take(first, 32);
    pipe.Reset();
    take(pipe, 32);
    LocalMemAllocator<> allocator;
    allocator.Alloc<half, 17>();
    addresses.push_back(address_of(allocator.Alloc<float>(8)));
  };
  EXPECT_THAT(launch(kernel), is_clean());
  EXPECT_THAT(addresses, ElementsAre(0, 320, 64, 160, 64, 64, 0, 64));
}

TEST(Buffers, QueuesKeepOrderAndAlternateBuffers) {
  std::vector<std::uint32_t> addresses;
  const auto kernel = [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> deep;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> in_place;
    pipe.InitBuffer(deep, 2, 32);
    pipe.InitBuffer(in_place, 2, 32);
    for (int i = 0; i < 2; ++i) deep.EnQue(deep.AllocTensor<int>());
    EXPECT_FALSE(deep.VacantInQue() || deep.HasIdleBuffer());
    while (deep.HasTensorInQue()) {
      const auto taken = deep.DeQue<int>();
      addresses.push_back(address_of(taken));
      deep.FreeTensor(taken);
    }
    LocalTensor<int> tensor;
    for (int i = 0; i < 3; ++i) {
      in_place.AllocTensor(tensor);
      in_place.EnQue(tensor);
      in_place.DeQue(tensor);
      addresses.push_back(address_of(tensor));
      in_place.FreeTensor(tensor);
    }
  };
  EXPECT_THAT(launch(kernel), is_clean());
  EXPECT_THAT(addresses, ElementsAre(0, 32, 64, 96, 64));
}

TEST(Tensors, ViewsShareTheirBytes) {
  const auto kernel = [&] {
    const auto words = ub_tensor<std::uint32_t>(16, 64);
    words.SetValue(9, 0x3C00F871);
    EXPECT_EQ(words(9), 0x3C00F871);
    EXPECT_EQ(static_cast<float>(words[8].ReinterpretCast<half>().GetValue(3)), 1);
    EXPECT_EQ(words[8].ReinterpretCast<half>().GetSize(), 16);
    const auto nibbles = words[9].ReinterpretCast<int4b_t>();
    nibbles.SetValue(1, -2);
    EXPECT_EQ(static_cast<int>(nibbles.GetValue(2)), -8);
    EXPECT_EQ(*reinterpret_cast<__ubuf__ std::uint32_t*>(words.GetPhyAddr(9)), 0x3C00F8E1);
  };
  EXPECT_THAT(launch(kernel), is_clean());
}

TEST(Tensors, AListDescribesItsTensors) {
  const DeviceArray<float> first(counting(6));
  const DeviceArray<float> second(counting(20));
  const auto pointer = [](const auto& array) { return reinterpret_cast<std::uint64_t>(array.data()); };
  const DeviceArray<std::uint64_t> words({56, 2, 2, 3, 2 | 1UL << 32, 4, 5, pointer(first), pointer(second)});
  const auto kernel = [&] {
    const ListTensorDesc list(words.data());
    std::uint64_t sizes[2];
    TensorDesc<float> description;
    description.SetShapeAddr(sizes);
    list.GetDesc(description, 1);
    EXPECT_EQ(list.GetSize(), 2);
    EXPECT_EQ(list.GetDataPtr<float>(0), first.data());
    EXPECT_EQ(description.GetIndex(), 1);
    EXPECT_THAT(sizes, ElementsAre(4, 5));
    EXPECT_EQ(description.GetDataObj().GetValue(19), 19);
  };
  EXPECT_THAT(launch(kernel), is_clean());
}

TEST(Printing, TextComesOutInCoreOrder) {
  const DeviceArray<std::int8_t> values({-1, 2, 3, 4});
  const auto kernel = [&] {
    AscendC::printf("%d: %.1f\n", block_idx, static_cast<half>(1.5F));
    const std::uint32_t sizes[] = {2, 2};
    if (GetBlockIdx() == 0) DumpTensor(values.tensor(), 7, 4, ShapeInfo(2, sizes));
  };
  ::testing::internal::CaptureStdout();
  launch(kernel, 2);
  EXPECT_EQ(
      ::testing::internal::GetCapturedStdout(),
      "0: 1.5\nDumpTensor: desc=7, core=0, data_type=int8_t, position=GM, dump_size=4\n[-1, 2,\n 3, 4]\n1: 1.5\n");
}

TEST(Scalars, CastsRoundAsTheirModeSays) {
  EXPECT_EQ((ScalarCast<float, int, RoundMode::CAST_RINT>(2.5F)), 2);
  EXPECT_EQ((ScalarCast<float, int, RoundMode::CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((ScalarCast<float, int, RoundMode::CAST_FLOOR>(-0.25F)), -1);
  EXPECT_EQ((ScalarCast<float, int, RoundMode::CAST_CEIL>(1e20F)), INT32_MAX);
  // Halves from 2048 to 4096 are the even numbers, and 2050 has an odd last bit.
  const auto to_odd = [](float value) { return static_cast<float>(Cast<float, half, RoundMode::CAST_ODD>(value)); };
  EXPECT_THAT((std::vector{to_odd(2048.5F), to_odd(2050), -to_odd(-2051.5F)}), Each(2050));
  EXPECT_EQ(to_odd(2052), 2052);
}

TEST(Scalars, Bfloat16RoundsOnceToTheNearest) {
  std::mt19937 random(5);
  for (int round = 0; round < 1000; ++round) {
    // From 128 to 256 its values are the whole numbers. A nudge of 2^-30 is lost in a float.
    const double tie = 128.5 + static_cast<double>(random() % 127);
    const double value = tie + (static_cast<int>(random() % 3) - 1) * 0x1p-30;
    EXPECT_EQ(ToFloat(static_cast<bfloat16_t>(value)), std::nearbyint(value));
    EXPECT_EQ(ToFloat(ToBfloat16(static_cast<float>(tie))), std::nearbyint(tie));
  }
}

TEST(Scalars, LimitsAndBitCounts) {
  EXPECT_EQ(NumericLimits<float>::Lowest(), std::numeric_limits<float>::lowest());
  EXPECT_EQ(NumericLimits<float>::Min(), std::numeric_limits<float>::min());
  EXPECT_EQ(static_cast<float>(NumericLimits<half>::Max()), 65504);
  EXPECT_EQ(NumericLimits<std::int16_t>::Min(), -32768);
  EXPECT_EQ(NumericLimits<std::uint32_t>::Max(), UINT32_MAX);
  EXPECT_EQ(GetBitCount<0>(0xFF), 56);
  EXPECT_EQ(GetSFFValue<1>(0x500), 8);
  EXPECT_EQ(GetSFFValue<1>(0), -1);
  EXPECT_EQ(CountBitsCntSameAsSignBit(-5), 60);
  EXPECT_EQ(AlignUp(33, 32), 64);
}

}  // namespace
}  // namespace cairn::testing
