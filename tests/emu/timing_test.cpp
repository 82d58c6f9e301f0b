// Modelled times of whole kernels, against arithmetic on the chip's figures. None of these tests reads a clock.
#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr double kCyclesPerUs = 1800;
constexpr double kHbmBytesPerUs = 1.49e6;

double time_us(const auto& kernel, int blocks = 1) {
  const Outcome outcome = launch(kernel, blocks);
  EXPECT_TRUE(outcome.launch.completed) << outcome;
  return outcome.launch.time_us;
}

void compute(int calls) {
  for (int i = 0; i < calls; ++i) Duplicate(ub_tensor(6400, 65536), 1.0F, 6400);
}

class Timing : public ::testing::Test {
 protected:
  static constexpr int kCount = 48 * 16 * 4096;
  DeviceArray<float> x{kCount};
  DeviceArray<float> y{kCount};

  void load(int copies, int count = 4096, int offset = 0) const {
    for (int i = 0; i < copies; ++i) DataCopy(ub_tensor(4096), x.tensor()[offset], count);
  }
};

TEST_F(Timing, AVectorCallCostsItsRepeatsAndAFixedAmount) {
  const Outcome outcome = launch([] { compute(50); });
  EXPECT_NEAR(outcome.launch.pipe_busy_us.vector * kCyclesPerUs, 50 * (100 + 24), 1e-6);
  EXPECT_NEAR((time_us([] { compute(150); }) - outcome.launch.time_us) * kCyclesPerUs, 100 * 124, 1e-6);
}

TEST_F(Timing, PipesOverlapUnlessAFlagOrBarrierOrdersThem) {
  const auto run = [&](void (*between)()) {
    return time_us([&] {
      load(25);
      between();
      compute(25);
    });
  };
  run([] {});  // Fills L2.
  const double overlapped = run([] {});
  const double with_barrier = run([] { PipeBarrier<PIPE_ALL>(); });
  const double with_flag = run([] {
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
  });
  EXPECT_NEAR(overlapped, time_us([&] { load(25); }), 0.01);
  EXPECT_NEAR(with_flag - overlapped, 25 * 124 / kCyclesPerUs, 0.05);
  EXPECT_NEAR(with_barrier, with_flag, 0.05);
}

TEST_F(Timing, AScalarReadWaitsOnlyForThePipeThatWritesItsTensor) {
  const auto run = [](std::uint32_t address) {
    return time_us([&] {
      ub_tensor(8).SetValue(0, 1);
      for (int i = 0; i < 10; ++i) Duplicate(ub_tensor(25600, 65536), 1.0F, 25600);
      for (int i = 0; i < 2000; ++i) ub_tensor(8, address).GetValue(0);
    });
  };
  // The scalar unit sends the calls while the first ones run.
  EXPECT_NEAR((run(65536) - run(0)) * kCyclesPerUs, 10 * 424 - 300, 300);
}

TEST_F(Timing, DoubleBufferingGains) {
  const double single = time_us(Doubling{x.tensor(), y.tensor(), 200, 4096, 1});
  EXPECT_LT(time_us(Doubling{x.tensor(), y.tensor(), 200, 4096, 2}), 0.7 * single);
}

TEST_F(Timing, CoresShareHbmUntilL2HasTheBytes) {
  const double floor_us = 4.0 * kCount / kHbmBytesPerUs;
  const Doubling kernel{x.tensor(), y.tensor(), 16, 4096};
  const double cold = time_us(kernel, 48);
  EXPECT_GT(cold, floor_us);
  EXPECT_LT(cold, floor_us + 5);
  EXPECT_LT(time_us(kernel, 48), cold - 3);

  const std::vector<float> values(kCount);
  ASSERT_EQ(aclrtMemcpy(x.data(), x.bytes(), values.data(), x.bytes(), ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(time_us(kernel, 48), cold);
}

TEST_F(Timing, HbmIsSharedAcrossEpochsAndUnevenCores) {
  const auto kernel = [&] {
    GlobalTensor<float> uncached = x.tensor();
    uncached.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    for (int i = 0; i < 3000; ++i) {
      DataCopy(ub_tensor(512), uncached[GetBlockIdx() * 4096], 512);
      if (GetBlockIdx() % 2 == 0) PipeBarrier<PIPE_MTE3>();
    }
  };
  EXPECT_NEAR(time_us(kernel, 48), 48 * 3000 * 2048 / kHbmBytesPerUs + 3, 3);
}

TEST_F(Timing, MisalignedAndSmallCopiesAreSlower) {
  const auto in_pieces = [&](int count, int offset) { return time_us([&] { load(kCount / count, count, offset); }); };
  const double best = in_pieces(4096, 0);
  EXPECT_NEAR(in_pieces(4096, 8) / best, 33.0 / 32, 0.01);
  EXPECT_NEAR(in_pieces(512, 8) / best, 5.0 / 4, 0.01);
  EXPECT_GT(in_pieces(128, 0) / best, 3);
}

TEST_F(Timing, ExtraBlocksRunInWaves) {
  const auto kernel = [] { compute(200); };
  const double one_block = time_us(kernel) - time_us([] {});
  const double one_wave = time_us(kernel, 48);
  EXPECT_GT(time_us(kernel, 49), one_wave + one_block);
  EXPECT_LT(time_us(kernel, 49), one_wave + one_block + 1);
  EXPECT_EQ(time_us(kernel, 96), time_us(kernel, 49));
}

TEST_F(Timing, SyncAllWaitsForTheSlowestCore) {
  const auto kernel = [] {
    compute(GetBlockIdx() == 0 ? 100 : 0);
    SyncAll();
    compute(GetBlockIdx() == 0 ? 0 : 100);
  };
  EXPECT_GT(time_us(kernel, 2), 200 * 124 / kCyclesPerUs);
}

}  // namespace
}  // namespace cairn::testing
