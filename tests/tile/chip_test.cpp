// The chip's rules for tile kernels, their control flow, and the order of their modelled times.
#include "tile/harness.h"

namespace cairn::testing {
namespace {

using ::testing::ElementsAre;

constexpr const char* kParameters = "%x: *f32, %y: *f32, %n: i32";

/// y = exp(x) + y, in a loop over blocks. The loads are lines 11 and 12.
std::string looped_sum(std::int64_t block) {
  return fmt::format(R"(
    %p: i32 = program_id
    %programs: i32 = program_count
    %block: i32 = const value={0}
    %start: i32 = mul %p, %block
    %step: i32 = mul %programs, %block
    for %start, %n, %step (%first: i32) {{
      %lanes: i32[{0}] = iota
      %index: i32[{0}] = add %lanes, %first
      %from: *f32[{0}] = offset %x, %index
      %to: *f32[{0}] = offset %y, %index
      %a: f32[{0}] = load %from
      %b: f32[{0}] = load %to
      %e: f32[{0}] = exp %a
      %sum: f32[{0}] = add %e, %b
      store %to, %sum
    }})",
                     block);
}

class TileChip : public ::testing::Test {
 protected:
  Outcome run(const std::string& body, const TileOptions& options = {}, std::int64_t count = kCount) {
    return run_tiles(kParameters, body, {x, y, count}, options);
  }
  double time_us(const std::string& body, TileOptions options) {
    options.is_trial = true;
    return run(body, options).launch.time_us;
  }

  static constexpr std::int64_t kCount = std::int64_t{3} << 16;
  DeviceArray<float> x{std::vector<float>(kCount, 0)};
  DeviceArray<float> y{std::vector<float>(kCount, 1)};
};

// The sizes are those that the makers' compiler plans for this kernel.
TEST_F(TileChip, UbHoldsTheLiveTilesButNoIndices) {
  EXPECT_EQ(run(looped_sum(8192), {.multibuffer = false}).launch.ub_peak_bytes, 65536);
  EXPECT_THAT(run(looped_sum(8192)), is_clean());
  const Outcome single = run(looped_sum(24576));
  EXPECT_THAT(single, has_warning("no-double-buffer", 12));
  EXPECT_EQ(single.launch.ub_peak_bytes, 196608);

  const Outcome refused = run(looped_sum(32768));
  EXPECT_THAT(refused, has_error("ub-overflow", 12, "need at least 262144 bytes of UB, of 196608"));
  EXPECT_THAT(refused.findings[0].notes, ElementsAre(emu::Note{"k.py", 11, "131072 bytes for f32[32768]"},
                                                     emu::Note{"k.py", 12, "131072 bytes for f32[32768]"}));
  EXPECT_NE(refused.status, ACL_SUCCESS);
}

TEST_F(TileChip, ShortRowsDoNotOverflowByTheirPadding) {
  const std::string body = pointers_text("a", "f32", {8192, 4}) + "%a: f32[8192, 4] = load %a_at\nstore %a_at, %a";
  const Outcome outcome = run_tiles("%a_first: *f32", body, {x});
  EXPECT_EQ(outcome.status, ACL_SUCCESS);
  EXPECT_EQ(outcome.launch.ub_peak_bytes, 131072);
  EXPECT_EQ(outcome.findings.at(0).kind, "unaligned-row");
}

TEST_F(TileChip, SomeOperationsNeedScratch) {
  const auto peak = [&](const std::string& operation) {
    const std::string body =
        "%i: i32[1024] = iota\n%at: *f32[1024] = offset %x, %i\n%a: f32[1024] = load %at\n"
        "%c: f32 = const value=2\n%b: f32[1024] = " +
        operation + "\nstore %at, %b";
    return run(body).launch.ub_peak_bytes;
  };
  EXPECT_EQ(peak("div %a, %c"), 4096);
  EXPECT_EQ(peak("div %c, %a"), 8192);
  EXPECT_EQ(peak("max %a, %c nan=propagate"), 4096);
  EXPECT_EQ(peak("max %a, %c"), 12288);
}

std::string matrix_product(std::int64_t rows, const std::string& epilogue) {
  const Sizes sizes = {rows, 256};
  return pointers_text("a", "f32", sizes) + pointers_text("b", "f32", {256, 256}) +
         fmt::format(
             "%a: f32[{0}, 256] = load %a_at\n%b: f32[256, 256] = load %b_at\n%c: f32[{0}, 256] = dot %a, %b\n"
             "%d: f32[{0}, 256] = {1} %c\nstore %a_at, %d",
             rows, epilogue);
}

TEST_F(TileChip, ProductsUseTheCubesBuffers) {
  const auto multiply = [&](std::int64_t rows, const char* epilogue) {
    return run_tiles("%a_first: *f32, %b_first: *f32", matrix_product(rows, epilogue), {x, y});
  };
  const Outcome plain = multiply(128, "cast");
  EXPECT_THAT(plain, is_clean());
  EXPECT_EQ(plain.launch.ub_peak_bytes, 0);
  EXPECT_EQ(plain.launch.narrowest_float_bits, 32);
  // 8 x 16 x 64 steps of a cycle each.
  EXPECT_GT(plain.launch.pipe_busy_us.cube, 8192 / 1800.0);
  EXPECT_EQ(multiply(128, "abs").launch.ub_peak_bytes, 65536);
  EXPECT_THAT(multiply(144, "cast"), has_error("cube-overflow", 9, "its result needs 147456 bytes of L0C, of 131072"));
}

TEST_F(TileChip, AKernelForBothUnitsWantsLongerRows) {
  const auto square = [&](const std::string& epilogue) {
    const std::string body = pointers_text("a", "f32", {16, 16}) +
                             "%a: f32[16, 16] = load %a_at\n"
                             "%b: f32[16, 16] = dot %a, %a\n%c: f32[16, 16] = " +
                             epilogue + " %b\nstore %a_at, %c";
    return run_tiles("%a_first: *f32", body, {x});
  };
  EXPECT_THAT(square("cast"), is_clean());
  EXPECT_THAT(square("abs").findings.at(0).message,
              ::testing::StartsWith("load: rows of 64 bytes are no multiple of 512"));
}

TEST_F(TileChip, TypesAndSizesThatTheChipLacksAreRefused) {
  EXPECT_THAT(run("%a: f64 = cast %n\nprint %a"), has_error("unsupported-type", 1, "the 910B2 has no float64"));
  EXPECT_THAT(run("%a: u32[8] = const value=1\n%b: f32[8] = cast %a\nprint %b"),
              has_error("unsupported-type", 2, "cast: the 910B2 cannot do this with uint32"));
  EXPECT_THAT(run("%a: *u32[8] = cast %y\n%b: u32 = const value=1\nstore %a, %b"), has_warning("undocumented-type", 3));
  EXPECT_THAT(run("%i: i32[8] = iota\n%a: u32[8] = cast %i lowered=1\n%b: f32[8] = cast %a lowered=1\n"
                  "%s: f32 = reduce %b kind=add\nstore %y, %s"),
              is_clean());
  EXPECT_THAT(
      run("%a: *f32[1025, 1024] = broadcast %y\n%no: i1 = const value=0\n%v: f32 = const value=0\nstore %a, %v, %no"),
      has_error("tile-too-large", 1, "1025 x 1024"));
}

TEST_F(TileChip, AComparisonIsSlowOnlyWhereItIsComputed) {
  const std::string start =
      "%i: i32[512] = iota\n%m: i1[512] = lt %i, %n\n%at: *f32[512] = offset %y, %i\n%v: f32[512] = load %at, %m\n";
  const std::string selected = start + "%z: f32 = const value=0\n%w: f32[512] = select %m, %v, %z\nstore %at, %w";
  EXPECT_THAT(run(start + "store %at, %v, %m"), is_clean());
  EXPECT_THAT(run(selected), has_warning("slow-scalar", 2, "lt: of i32[512], this becomes a scalar loop"));
  EXPECT_GT(time_us(selected, {}), time_us(start + "store %at, %v", {}) + 512 * 10 / 1800.0);
}

TEST_F(TileChip, AddressesFromDataAreSlowOnlyAlongTheLastAxis) {
  const auto gather = [&](const char* index_sizes, const char* lane_sizes) {
    return run(fmt::format(R"(
      %i: i32[8] = iota
      %at: *f32[8] = offset %x, %i
      %f: f32[8] = load %at
      %j: i32[8] = cast %f
      %j1: i32[{}] = reshape %j
      %i1: i32[{}] = reshape %i
      %j2: i32[8, 8] = broadcast %j1
      %i2: i32[8, 8] = broadcast %i1
      %index: i32[8, 8] = add %j2, %i2
      %from: *f32[8, 8] = offset %y, %index
      %v: f32[8, 8] = load %from
      %sums: f32[8] = reduce %v kind=add
      store %at, %sums)",
                           index_sizes, lane_sizes));
  };
  EXPECT_THAT(gather("8, 1", "1, 8"), is_clean());
  EXPECT_THAT(gather("1, 8", "8, 1"), has_warning("slow-scalar", 11, "one element at a time"));
}

TEST_F(TileChip, K11AGridPastSixteenBitsFails) {
  const char* const body = R"(
    %column: i32 = program_id axis=0
    %row: i32 = program_id axis=2
    %first: i32 = mul %row, %n
    %index: i32 = add %first, %column
    %at: *f32 = offset %x, %index
    %value: f32 = cast %index
    store %at, %value)";
  EXPECT_THAT(run(body, {.grid = {256, 1, 256}}, 256),
              has_error("grid-too-large", 99, "has 65536 programs, of at most 65535"));
  EXPECT_THAT(run(body, {.grid = {257, 1, 255}}, 257), has_warning("oversubscribed-grid", 99));
  EXPECT_EQ(x.to_host()[65534], 65534);
  EXPECT_THAT(run(body, {.grid = {256, 1, 257}, .allows_any_grid = true}, 256), is_clean());
  EXPECT_EQ(x.to_host()[65791], 65791);
  EXPECT_THAT(run(body, {.grid = {0, 1, 1}}), is_clean());
}

TEST_F(TileChip, TimesFollowTheKnownAdvice) {
  const TileOptions few{.grid = {4, 1, 1}};
  const double tuned = time_us(looped_sum(4096), few);
  EXPECT_LT(tuned, 0.8 * time_us(looped_sum(4096), {.grid = few.grid, .multibuffer = false}));
  EXPECT_LT(tuned, 0.5 * time_us(looped_sum(128), few));
  EXPECT_LT(tuned, 0.5 * time_us(looped_sum(4096), {}));
  EXPECT_LT(time_us(looped_sum(128), {.grid = {48, 1, 1}}), 0.5 * time_us(looped_sum(128), {.grid = {1536, 1, 1}}));
}

TEST_F(TileChip, LoopsCarryAndSwapValues) {
  const char* const body = R"(
    %zero: i32 = const value=0
    %down: i32 = const value=-2
    %ones: f32[2] = const value=1
    %counts: i32[2] = iota
    %ramp: f32[2] = cast %counts
    %at: *f32[2] = offset %y, %counts
    %last: f32[2], %next: f32[2] = for %n, %zero, %down, %ramp, %ones (%i: i32, %a: f32[2], %b: f32[2]) {
      %sum: f32[2] = add %a, %b
      yield %b, %sum
    }
    %twelve: i32 = const value=12
    %gcd: i32, %rest: i32 = while %n, %twelve (%p: i32, %q: i32) {
      %goes_on: i1 = ne %q, %zero
      yield %goes_on
    } (%p: i32, %q: i32) {
      %r: i32 = rem %p, %q
      yield %q, %r
    }
    %is_all: i1 = eq %gcd, %twelve
    %scale: f32 = if %is_all () {
      return
    } () {
      %f: f32 = cast %gcd
      yield %f
    }
    %scaled: f32[2] = mul %last, %scale
    store %at, %scaled)";
  const auto first_two = [&] { return std::pair(y.to_host()[0], y.to_host()[1]); };
  EXPECT_THAT(run(body, {}, 24), is_clean());
  EXPECT_EQ(first_two(), std::pair(1.0F, 1.0F));
  // Eight turns give the Fibonacci numbers 21 and 34.
  EXPECT_THAT(run(body, {}, 15), is_clean());
  EXPECT_EQ(first_two(), std::pair(63.0F, 102.0F));
}

}  // namespace
}  // namespace cairn::testing
