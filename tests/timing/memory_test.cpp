// L2 and HBM, against the vendor's published figures and the physical floor.
#include <random>

#include "timing/streams.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kCores = 48;
constexpr std::uint64_t kTileBytes = 32768;
constexpr std::uint64_t kMebibyte = 1 << 20;

/// Each core copies its share of the tensor, tile by tile.
void sweep(CoreClock& clock, std::uint64_t core, Allocation& tensor, bool is_write = false, bool bypasses_l2 = false) {
  const std::uint64_t share = tensor.bytes / kCores;
  for (std::uint64_t at = 0; at < share; at += kTileBytes) {
    clock.record(copy(tensor, core * share + at, {kTileBytes}, is_write, bypasses_l2));
  }
}

TEST(Rows, ThatArePaddedOnTheChipCostAsStridedOnes) {
  const auto time_us = [](std::uint64_t row_bytes, std::uint64_t stride_bytes) {
    Model model;
    Allocation& tensor = model.allocate(4000 * stride_bytes);
    const auto load = [&](CoreClock& clock, std::uint64_t) {
      clock.record(copy(tensor, 0, {row_bytes, 4000, stride_bytes}));
    };
    return model.launch(1, load).time_us;
  };
  EXPECT_NEAR(time_us(12, 12), time_us(12, 16), 0.05 * time_us(12, 16));
  EXPECT_LT(3 * time_us(32, 32), time_us(12, 12));
}

class Caching : public ::testing::Test {
 protected:
  Caching() { model.keeps_spans = true; }

  /// The bytes that pass HBM.
  double pass_over(Allocation& tensor, bool is_write = false, bool bypasses_l2 = false) {
    model.launch(kCores,
                 [&](CoreClock& clock, std::uint64_t core) { sweep(clock, core, tensor, is_write, bypasses_l2); });
    return model.sum(&Span::hbm_bytes);
  }

  Model model;
};

// The published hit rates are 0.005% and 75%.
TEST_F(Caching, FourPassesHitOnlyIfEachSliceFits) {
  constexpr std::uint64_t kRows = 12288;
  constexpr std::uint64_t kPitch = 2 * kRows;
  const auto hit_rate = [&](std::uint64_t slices) {
    Allocation& matrix = model.allocate(kRows * kPitch);
    model.launch(kCores, [&](CoreClock& clock, std::uint64_t core) {
      for (std::uint64_t pass = 0; pass < 4 * slices; ++pass) {
        for (std::uint64_t row = core * 256; row < (core + 1) * 256; row += 64) {
          for (std::uint64_t column = 0; column < kPitch / slices; column += 2048) {
            clock.record(copy(matrix, row * kPitch + pass / 4 * kPitch / slices + column, {2048, 64, kPitch}));
          }
        }
      }
    });
    return model.sum(&Span::l2_bytes) / static_cast<double>(4 * matrix.bytes);
  };
  EXPECT_NEAR(hit_rate(1), 0, 0.001);
  EXPECT_NEAR(hit_rate(4), 0.75, 0.001);
}

TEST_F(Caching, ALaunchFindsWhatTheLastOneLeftUnlessItIsForgotten) {
  Allocation& tensor = model.allocate(48 * kMebibyte);
  EXPECT_EQ(pass_over(tensor), 48 * kMebibyte);
  EXPECT_EQ(pass_over(tensor), 0);
  model.device.forget(tensor.begin + 3 * kMebibyte + 128, 5 * kMebibyte);
  EXPECT_EQ(pass_over(tensor), 5 * kMebibyte);
  model.device.forget(tensor.begin, tensor.bytes);
  EXPECT_EQ(pass_over(tensor), 48 * kMebibyte);
}

TEST_F(Caching, WritesReachHbmWhenTheyAreEvicted) {
  Allocation& output = model.allocate(120 * kMebibyte);
  Allocation& input = model.allocate(96 * kMebibyte);
  EXPECT_EQ(pass_over(output, true), 0);
  EXPECT_EQ(pass_over(input, false, true), 96 * kMebibyte);
  const double evicted_bytes = (120 + 96 - 192 * example_chip().l2_usable_share) * kMebibyte;
  EXPECT_NEAR(pass_over(input), 96 * kMebibyte + evicted_bytes, kTileBytes);
}

TEST_F(Caching, AWriteThatBypassesL2LeavesNothingThere) {
  Allocation& tensor = model.allocate(48 * kMebibyte);
  pass_over(tensor);
  EXPECT_EQ(pass_over(tensor, true, true), 48 * kMebibyte);
  EXPECT_EQ(pass_over(tensor), 48 * kMebibyte);
}

TEST(Sharing, CoresThatStartOnTheSameLinesAreSlowerThanStaggeredOnes) {
  const auto time_us = [](std::uint64_t stagger) {
    Model model;
    Allocation& tensor = model.allocate(kCores * kTileBytes);
    const auto block = [&](CoreClock& clock, std::uint64_t core) {
      for (std::uint64_t tile = 0; tile < 4 * kCores; ++tile) {
        clock.record(copy(tensor, (tile + core * stagger) % kCores * kTileBytes, {kTileBytes}, false, true));
      }
    };
    return model.launch(kCores, block).time_us;
  };
  EXPECT_NEAR(time_us(0) / time_us(1), 1.64, 0.2);
}

// CANN Bench's float32 and float16 baselines on a 910B2 with L2 cold. Two parameters come from the second and third.
TEST(Sharing, LargeStreamsTakeAboutAsLongAsTheVendorsOperators) {
  struct Baseline {
    const char* name;
    std::size_t inputs;
    std::uint64_t bytes;
    double measured_us;
  };
  const Chip chip = load_chip("910B2");
  for (const Baseline& baseline : {Baseline{"sigmoid", 1, 10912759UL * 4, 37.14},
                                   {"sigmoid", 1, 128 * kMebibyte, 142.2},
                                   {"sigmoid", 1, 256 * kMebibyte, 360.23},
                                   {"maximum", 2, 16 * kMebibyte, 30.22},
                                   {"maximum", 2, 49691433UL * 2, 188.04},
                                   {"maximum", 2, 256 * kMebibyte, 641.75}}) {
    Model model(chip);
    std::vector<Allocation*> tensors;
    while (tensors.size() <= baseline.inputs) tensors.push_back(&model.allocate(baseline.bytes));
    const LaunchEvent launch = model.launch(kCores, [&](CoreClock& clock, std::uint64_t core) {
      for (std::uint64_t at = core * kTileBytes; at < baseline.bytes; at += kCores * kTileBytes) {
        const Footprint tile{std::min(kTileBytes, baseline.bytes - at)};
        for (std::size_t input = 0; input < baseline.inputs; ++input) clock.record(copy(*tensors[input], at, tile));
        clock.record(order(Operation::kSetFlag, Pipe::kMte2));
        clock.record(order(Operation::kWaitFlag, Pipe::kMte3));
        clock.record(copy(*tensors.back(), at, tile, true));
      }
    });
    RecordProperty(std::string(baseline.name) + std::to_string(baseline.bytes), std::to_string(launch.time_us));
    EXPECT_NEAR(launch.time_us / baseline.measured_us, 1, 0.2) << baseline.name << " on " << baseline.bytes;
  }
}

TEST(Sharing, CopiesLongerThanTheCalendarRemembersStillShareHbm) {
  Model model;
  Allocation& tensor = model.allocate(4096 * kMebibyte);
  const LaunchEvent launch = model.launch(32, [&](CoreClock& clock, std::uint64_t core) {
    clock.record(copy(tensor, core * 128 * kMebibyte, {128 * kMebibyte}));
  });
  EXPECT_GT(launch.time_us * 1e-6, static_cast<double>(tensor.bytes) / example_chip().hbm_bytes_per_second);
}

/// Random copies of every byte of `input` and `output`, once each.
LaunchEvent random_launch(Model& model, Allocation& input, Allocation& output, unsigned seed) {
  std::mt19937 random(seed);
  const std::uint64_t cores = std::uint64_t{1} << random() % 6;
  return model.launch(cores, [&](CoreClock& clock, std::uint64_t core) {
    const std::uint64_t share = input.bytes / cores;
    for (std::uint64_t at = 0, bytes = 0; at < share; at += bytes) {
      bytes = std::min<std::uint64_t>(1 + random() % (2 << random() % 18), share - at);
      clock.record(copy(input, core * share + at, {bytes}, false, random() % 4 == 0));
      clock.record(copy(output, core * share + at, {bytes}, true, random() % 16 == 0));
    }
  });
}

TEST(Sharing, NoRateInAChipFileTakesALaunchUnderTheFloor) {
  Chip chip = example_chip();
  chip.l2_bytes = kMebibyte;
  chip.hbm_bytes_per_second = chip.l2_bytes_per_second = 1e15;
  chip.core_read_bytes_per_cycle = chip.core_write_bytes_per_cycle = 1e4;
  chip.hbm_write_efficiency = 1;
  for (unsigned seed = 0; seed < 20; ++seed) {
    Model model(chip);
    Allocation& input = model.allocate(32 * kMebibyte);
    const LaunchEvent launch = random_launch(model, input, model.allocate(input.bytes), seed);
    EXPECT_GT(launch.time_us * 1e-6, 63.0 * kMebibyte / chip.peaks.hbm_bytes_per_second) << seed;
  }
}

TEST(Sharing, TimesDependNeitherOnHostAddressesNorOnATimeline) {
  Chip chip = example_chip();
  chip.l2_bytes = 8 * kMebibyte;
  const auto run = [&](unsigned seed, std::uintptr_t first_address, bool keeps_spans) {
    Model model(chip, first_address);
    model.keeps_spans = keeps_spans;
    Allocation& first = model.allocate(6 * kMebibyte);
    Allocation& second = model.allocate(first.bytes);
    random_launch(model, first, second, seed);
    return random_launch(model, second, first, seed + 1);
  };
  for (unsigned seed = 0; seed < 10; ++seed) EXPECT_EQ(run(seed, 1 << 21, false), run(seed, 0x7F1234563000, true));
}

}  // namespace
}  // namespace cairn::emu
