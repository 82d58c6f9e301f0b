// UB's banks, against the vendor's examples and guide. None of these figures is in the fit.
#include "timing/streams.h"

namespace cairn::emu {
namespace {

constexpr Footprint kDense{64 * kRepeatBytes};

Access source(const char* role, std::uint64_t address, Footprint footprint = kDense) {
  return {Memory::kUb, false, address, footprint, role};
}

Access result(std::uint64_t address, Footprint footprint = kDense) {
  return {Memory::kUb, true, address, footprint, "dst"};
}

double repeat_cycles(const std::vector<Access>& operands) {
  return UbBanks(example_chip()).repeat_cycles(operands, 64);
}

TEST(Banks, TheEightLayoutsOfThePublishedAddAreWithinAnEighth) {
  struct Layout {
    Footprint first;
    std::uint64_t second;
    std::uint64_t sum;
    double measured_ticks;  ///< Of 50 MHz, for 1000 calls.
  };
  const std::vector<Layout> layouts = {{kDense, 0x10100, 0x20000, 2390},
                                       {kDense, 0x4000, 0x10000, 4167},
                                       {kDense, 0x10000, 0x14100, 4167},
                                       {kDense, 0x10100, 0x4000, 2389},
                                       {kDense, 0x10100, 0x4020, 3751},
                                       {kDense, 0x10100, 0x10100, 2390},
                                       {{32, 1, 0, 64, 32}, 0x10100, 0x10100, 3584},
                                       {{32, 1, 0, 64, 256}, 0x10100, 0x10100, 2389}};
  for (const Layout& layout : layouts) {
    const Instruction add =
        compute(64, {source("src0", 0, layout.first), source("src1", layout.second), result(layout.sum)},
                VectorClass::kTwoSource);
    const LaunchEvent launch = Model().launch(1, [&](CoreClock& clock, std::uint64_t) {
      for (int i = 0; i < 1000; ++i) clock.record(add);
    });
    EXPECT_NEAR(launch.pipe_busy_us.vector * 50 / layout.measured_ticks, 1, 0.12) << &layout - layouts.data() + 1;
  }
}

TEST(Banks, ABlockStrideCostsTheBlocksThatShareAGroup) {
  for (const auto& [stride, cycles] : {std::pair{16U, 8}, {8U, 4}, {4U, 2}, {2U, 1}, {17U, 1}, {144U, 8}, {145U, 1}}) {
    const Footprint strided{32, 8, stride * 32UL, 64, 32};
    EXPECT_EQ(repeat_cycles({source("src", 0), result(0x10000, strided)}), cycles) << stride;
    EXPECT_EQ(repeat_cycles({source("src", 0, strided), result(0x10000)}), cycles) << stride;
  }
}

TEST(Banks, WhatIsReadOnceMeetsNothing) {
  EXPECT_EQ(repeat_cycles({source("src0", 0), source("src1", 0), result(0x10000)}), 1);
  EXPECT_EQ(repeat_cycles({source("src0", 0), source("src1", 0x4000, {256, 1, 0, 64, 0}), result(0x10000)}), 1);
}

}  // namespace
}  // namespace cairn::emu
