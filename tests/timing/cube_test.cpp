// The cube core's pipes, against the peaks that the vendor documents.
#include "timing/streams.h"

namespace cairn::emu {
namespace {

using Kind = CubeWork::Kind;

constexpr int kTurns = 200;

Instruction work(Pipe pipe, const CubeWork& cube, std::uint64_t l0c_address = 0, bool has_unit_flag = false) {
  return {.site = Site(),
          .pipe = pipe,
          .operation = Operation::kCube,
          .accesses = {{Memory::kL0C, pipe == Pipe::kCube, l0c_address, {65536}}},
          .cube = cube,
          .has_unit_flag = has_unit_flag};
}

class CubeClock : public ::testing::Test {
 protected:
  /// Of one turn of a long loop.
  double cycles_of(const std::vector<Instruction>& turn) {
    model.kind = CoreKind::kCube;
    const auto time_us = [&](int turns) {
      const auto loop = [&](CoreClock& clock, std::uint64_t) {
        for (int i = 0; i < turns; ++i) {
          for (const Instruction& instruction : turn) clock.record(instruction);
        }
      };
      return model.launch(1, loop).time_us;
    };
    return (time_us(2 * kTurns) - time_us(kTurns)) * 1e-6 * example_chip().clock_hz / kTurns;
  }

  Model model;
};

TEST_F(CubeClock, AProductTakesACycleForEachFractalOfItsType) {
  // 128 x 256 x 256.
  const auto product = [&](Element element, bool is_hf32 = false) {
    return cycles_of({work(Pipe::kCube, {Kind::kMultiply, 128, 256, element, is_hf32})}) -
           example_chip().mmad_issue_cycles;
  };
  EXPECT_NEAR(product(Element::kHalf), 2048, 1);
  EXPECT_NEAR(product(Element::kBFloat16), 2048, 1);
  EXPECT_NEAR(product(Element::kInt8), 1024, 1);
  EXPECT_NEAR(product(Element::kInt4), 512, 1);
  EXPECT_NEAR(product(Element::kFloat), 8192, 1);
  EXPECT_NEAR(product(Element::kFloat, true), 4096, 1);
}

TEST_F(CubeClock, LoadsShareAPipeAndOverlapProducts) {
  const Instruction left = work(Pipe::kMte1, {Kind::kLoadA, 32768});
  const Instruction right = work(Pipe::kMte1, {Kind::kLoadB, 32768});
  const double loading = 128 + 256 + 2 * example_chip().load_issue_cycles;
  EXPECT_NEAR(cycles_of({left, right}), loading, 1);
  EXPECT_NEAR(cycles_of({left, right, work(Pipe::kCube, {Kind::kMultiply, 16, 64})}), loading, 1);
}

TEST_F(CubeClock, AUnitFlagLetsFixpipeFollowTheProductClosely) {
  const CubeWork product{Kind::kMultiply, 64, 256};  // 1,024 cycles,
  const CubeWork drain{Kind::kDrain, 16384};         // and 256.
  const double with_flags =
      cycles_of({work(Pipe::kCube, product), order(Operation::kSetFlag, Pipe::kCube, 1),
                 order(Operation::kWaitFlag, Pipe::kFixpipe, 1), work(Pipe::kFixpipe, drain),
                 order(Operation::kSetFlag, Pipe::kFixpipe, 2), order(Operation::kWaitFlag, Pipe::kCube, 2)});
  EXPECT_GT(with_flags, 1024 + 256);
  EXPECT_LT(cycles_of({work(Pipe::kCube, product, 0, true), work(Pipe::kFixpipe, drain, 0, true)}), 1024 + 64);
}

TEST_F(CubeClock, ShortRowsToNzWasteHbm) {
  model.kind = CoreKind::kCube;
  // The vendor's data_copy example: 302 MB in tiles of 64 rows took 300.7 us with rows of 128 B, and 230.2 with 512 B.
  const auto time_us = [&](std::uint64_t row_bytes) {
    constexpr std::uint64_t kPitch = 24576;
    Allocation& matrix = model.allocate(12288 * kPitch);
    const auto loop = [&](CoreClock& clock, std::uint64_t core) {
      for (std::uint64_t row = core * 512; row < (core + 1) * 512; row += 64) {
        for (std::uint64_t column = 0; column < kPitch; column += row_bytes) {
          Instruction load = copy(matrix, row * kPitch + column, {row_bytes, 64, kPitch});
          load.converts_layout = true;
          clock.record(load);
        }
      }
    };
    return model.launch(24, loop).time_us;
  };
  EXPECT_NEAR(time_us(128) / 300.7, 1, 0.1);
  EXPECT_NEAR(time_us(512) / 230.2, 1, 0.1);
}

}  // namespace
}  // namespace cairn::emu
