// Loads, stores and atomics, and what the checker finds in them.
#include <algorithm>
#include <numeric>

#include "tile/harness.h"

namespace cairn::testing {
namespace {

using emu::Severity;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A window of random strides, with a box or a chequered mask: the text that makes %at and %mask, and its meaning.
struct Window {
  explicit Window(Dice& dice)
      : sizes(dice.sizes(dice.between(1, 3), 6)), offsets(product(sizes), kMiddle), holds(offsets.size(), true) {
    const std::string integers = type_text("i32", sizes);
    text =
        fmt::format("%o0: {} = const value={}\n%m0: {} = const value=1\n", integers, kMiddle, type_text("i1", sizes));
    const bool is_chequered = dice.between(0, 3) == 0;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      const Sizes choices = {0, 1, 1, 1, -1, 2, sizes.back(), sizes[0], 40, 40};
      const std::int64_t stride = choices[dice.between(0, std::ssize(choices) - 1)];
      const std::int64_t bound = dice.between(0, sizes[axis] + 2);
      const bool is_lower_bound = dice.between(0, 4) == 0;
      Sizes line(sizes.size(), 1);
      line[axis] = sizes[axis];
      text += fmt::format(
          "%i{0}: i32[{2}] = iota\n%j{0}: {3} = reshape %i{0}\n%k{0}: {4} = broadcast %j{0}\n%s{0}: i32 = const "
          "value={6}\n"
          "%t{0}: {4} = mul %k{0}, %s{0}\n%o{1}: {4} = add %o{0}, %t{0}\n%b{0}: i32 = const value={7}\n"
          "%c{0}: {5} = {8} %k{0}, %b{0}\n%m{1}: {5} = and %m{0}, %c{0}\n",
          axis, axis + 1, sizes[axis], type_text("i32", line), integers, type_text("i1", sizes), stride, bound,
          is_chequered     ? "ne"
          : is_lower_bound ? "ge"
                           : "lt");
      for (std::size_t at = 0; at < offsets.size(); ++at) {
        const std::int64_t index = unravel(static_cast<std::int64_t>(at), sizes)[axis];
        offsets[at] += index * stride;
        holds[at] = holds[at] && (is_chequered ? index != bound : (index >= bound) == is_lower_bound);
      }
    }
    text += fmt::format("%at: *{0} = offset %memory, %o{2}\n%mask: {1} = reshape %m{2}\n", type_text("i16", sizes),
                        type_text("i1", sizes), sizes.size());
  }

  static constexpr std::int64_t kMiddle = 20;
  static constexpr std::size_t kRoom = 700;
  Sizes sizes;
  Sizes offsets;
  std::vector<bool> holds;
  std::string text;
};

TEST(TileMemory, LoadsAndStoresThroughAnyStridesAndMasks) {
  Dice dice(6);
  std::vector<std::int16_t> numbers(Window::kRoom);
  std::iota(numbers.begin(), numbers.end(), -300);
  for (int round = 0; round < 600; ++round) {
    const Window window(dice);
    const std::string type = type_text("i16", window.sizes);
    const DeviceArray<std::int16_t> memory(numbers);
    const DeviceArray<std::int16_t> tile(window.offsets.size());
    const std::string body = window.text + pointers_text("tile", "i16", window.sizes) +
                             fmt::format(
                                 "%other: i16 = const value=777\n%x: {0} = load %at, %mask, %other\n"
                                 "store %tile_at, %x\n%y: {0} = add %x, %other\nstore %at, %y, %mask",
                                 type);
    const Outcome outcome = run_tiles("%memory: *i16, %tile_first: *i16", body, {memory, tile});
    ASSERT_EQ(outcome.status, ACL_SUCCESS) << outcome << body;
    std::vector<std::int16_t> loaded(window.offsets.size(), 777);
    std::vector<std::int16_t> stored = numbers;
    for (std::size_t at = 0; at < loaded.size(); ++at) {
      if (!window.holds[at]) continue;
      loaded[at] = numbers[window.offsets[at]];
      stored[window.offsets[at]] = static_cast<std::int16_t>(loaded[at] + 777);
    }
    ASSERT_EQ(tile.to_host(), loaded) << body;
    ASSERT_EQ(memory.to_host(), stored) << body;
  }
}

/// Lines 1 to 8. Program p has the 256 elements from p * %step on, and those below %n are inside.
const char* const kIndices = R"(
  %p: i32 = program_id
  %first: i32 = mul %p, %step
  %lanes: i32[256] = iota
  %index: i32[256] = add %lanes, %first
  %inside: i1[256] = lt %index, %n
  %from: *f32[256] = offset %x, %index
  %to: *f32[256] = offset %y, %index
  %one: f32 = const value=1
)";

class TileChecks : public ::testing::Test {
 protected:
  Outcome run(const std::string& body, std::int64_t step = 256, std::int64_t programs = 2, bool is_trial = false) {
    return run_tiles("%x: *f32, %y: *f32, %n: i32, %step: i32", kIndices + body, {x, y, kCount, step},
                     {.grid = {programs, 1, 1}, .is_trial = is_trial});
  }
  /// What the host is told when it takes y.
  std::vector<emu::Finding> take_output() {
    (void)y.to_host();
    return emu::events_of<emu::Finding>(take_events());
  }

  static constexpr std::int64_t kCount = 300;
  DeviceArray<float> x{ramp()};
  DeviceArray<float> y{kCount};

 private:
  static std::vector<float> ramp() {
    std::vector<float> values(kCount);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }
};

TEST_F(TileChecks, AMaskedCopyIsCleanAndLabelledCoarse) {
  const Outcome outcome = run("%v: f32[256] = load %from, %inside\nstore %to, %v, %inside");
  EXPECT_THAT(outcome, is_clean());
  EXPECT_TRUE(outcome.launch.coarse);
  EXPECT_EQ(outcome.launch.gm_read_bytes, 1200);
  EXPECT_EQ(outcome.launch.gm_written_bytes, 1200);
  EXPECT_EQ(y.to_host(), x.to_host());
}

TEST_F(TileChecks, AMissingMaskIsOutOfBounds) {
  EXPECT_THAT(run("%v: f32[256] = load %from, %inside\nstore %to, %v"),
              has_error("out-of-bounds", 10, "store: writes bytes 1024 to 2047 of an allocation of 1200"));
  EXPECT_THAT(run("%v: f32[256] = load %from\nstore %to, %v, %inside"), has_error("out-of-bounds", 9, "load: reads"));
}

TEST_F(TileChecks, OverlappingProgramsRace) {
  const Outcome outcome = run("%v: f32 = cast %p\nstore %to, %v, %inside", /*step=*/200);
  ASSERT_EQ(outcome.findings.size(), 1) << outcome;
  EXPECT_EQ(outcome.findings[0].severity, Severity::kError);
  EXPECT_EQ(
      outcome.findings[0].message,
      "store: writes bytes 800 to 1023 of an allocation of 1200 in GM, which program 0 (store, line 10) writes too");
}

TEST_F(TileChecks, AProgramSeesItsOwnStores) {
  EXPECT_THAT(run("store %to, %one, %inside\n%v: f32[256] = load %to, %inside\n%w: f32[256] = add %v, %v\n"
                  "store %to, %w, %inside"),
              is_clean());
  EXPECT_THAT(y.to_host(), Each(2));
  EXPECT_THAT(emu::events_of<emu::Finding>(take_events()), ::testing::IsEmpty());
}

TEST_F(TileChecks, UnwrittenMemoryIsFollowedToTheOutput) {
  EXPECT_THAT(run("%v: f32[256] = load %to, %inside\n%w: f32[256] = max %v, %one\nstore %to, %w, %inside"), is_clean());
  const std::vector<emu::Finding> findings = take_output();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].line, 9);
  EXPECT_EQ(findings[0].message,
            "load: reads GM that nothing has written, and that reaches bytes 0 to 1199 of an output");
}

TEST_F(TileChecks, UndefinedPaddingMattersOnlyIfItIsUsed) {
  const std::string load = "%v: f32[256] = load %from, %inside padding=undefined\n";
  const std::string sum = "%s: f32 = reduce %w kind=add\nstore %to, %s, %inside";
  EXPECT_EQ(run(load + "%w: f32[256] = select %inside, %v, %one\n" + sum).status, ACL_SUCCESS);
  EXPECT_THAT(take_output(), ::testing::IsEmpty());
  EXPECT_THAT(run(load + "%w: f32[256] = mul %v, %one\n" + sum), is_clean());
  const std::vector<emu::Finding> findings = take_output();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].message, "load: pads with random values, and that reaches bytes 1024 to 1199 of an output");
}

TEST_F(TileChecks, BranchingOnUnwrittenMemoryIsAnError) {
  EXPECT_THAT(run("%v: f32 = load %y\n%c: i1 = lt %v, %one\nif %c () {\n}"),
              has_error("uninitialized-read", 11, "its condition comes from data that is undefined since line 9"));
}

TEST_F(TileChecks, TheSourceOfUndefinedDataIsNamedWithItsFile) {
  const DeviceArray<std::int32_t> unwritten(1);
  const char* const text = R"(tile 1
    file "k.py"
    file "lib/helpers.py"
    kernel "k" (%x: *i32) {
      %v: i32 = load %x @1:7
      %c: i1 = lt %v, %v @0:2
      if %c () {
      }
    })";
  CairnTileKernel kernel{};
  ASSERT_EQ(cairnTileLoad(text, &kernel), ACL_SUCCESS);
  const Argument argument(unwritten);
  const CairnTileLaunch request{kernel.handle, {1, 1, 1}, &argument.bits, "k.py", 99, false, false};
  ASSERT_EQ(cairnTileLaunch(&request, nullptr), ACL_SUCCESS);
  EXPECT_NE(aclrtSynchronizeDevice(), ACL_SUCCESS);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("undefined since line 7 of helpers.py"));
}

TEST_F(TileChecks, AnAssertionNamesTheElement) {
  EXPECT_EQ(run("assert %inside text=\"too far\"").findings.back().message,
            "assert: fails in element 44 of program (1, 0, 0): too far");
}

TEST_F(TileChecks, AtomicSumsDoNotRaceButNeedAStart) {
  const std::string add = "%old: f32[256] = atomic %to, %one, %inside kind=add";
  EXPECT_THAT(run(add, /*step=*/0, /*programs=*/40), is_clean());
  EXPECT_THAT(take_output().front().message, HasSubstr("accumulates into GM that nothing has written"));
  EXPECT_THAT(run("store %to, %one, %inside"), is_clean());
  EXPECT_THAT(run(add, /*step=*/0, /*programs=*/40), is_clean());
  EXPECT_EQ(y.to_host()[255], 41);
  EXPECT_EQ(y.to_host()[256], 1);
}

TEST_F(TileChecks, ATrialLeavesNoTrace) {
  const std::string copy = "%v: f32[256] = load %from, %inside\nstore %to, %v, %inside\nstore %from, %one, %inside";
  const std::vector<float> before = x.to_host();
  const Outcome trial = run(copy, 256, 2, /*is_trial=*/true);
  EXPECT_THAT(trial, is_clean());
  EXPECT_EQ(trial.launch.kernel, "");
  EXPECT_EQ(x.to_host(), before);
  EXPECT_THAT(y.to_host(), Each(::testing::IsNan()));
  EXPECT_EQ(run(copy).launch.time_us, trial.launch.time_us);

  const Outcome faulty = run("store %to, %one", 256, 2, /*is_trial=*/true);
  EXPECT_NE(faulty.status, ACL_SUCCESS);
  EXPECT_THAT(faulty.findings, ::testing::IsEmpty());
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
}

TEST(TileAtomics, TicketsAreUnique) {
  const DeviceArray<std::int32_t> counter(std::vector<std::int32_t>{0});
  const DeviceArray<std::int32_t> owners(40);
  const char* const body = R"(
    %p: i32 = program_id
    %one: i32 = const value=1
    %ticket: i32 = atomic %counter, %one kind=add
    %place: *i32 = offset %owners, %ticket
    store %place, %p)";
  EXPECT_THAT(run_tiles("%counter: *i32, %owners: *i32", body, {counter, owners}, {.grid = {40, 1, 1}}), is_clean());
  std::vector<std::int32_t> expected(40);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(owners.to_host(), expected);
}

const char* const kLock = R"(
  %zero: i32 = const value=0
  %one: i32 = const value=1
  while () {
    %held: i32 = compare_exchange %lock, %zero, %one
    %again: i1 = eq %held, %one
    yield %again
  } () {
  }
  %old: i32 = load %sum
  %new: i32 = add %old, %one
  store %sum, %new
)";

TEST(TileAtomics, ALockProtectsASum) {
  const DeviceArray<std::int32_t> lock(std::vector<std::int32_t>{0});
  const DeviceArray<std::int32_t> sum(std::vector<std::int32_t>{0});
  const Outcome outcome =
      run_tiles("%lock: *i32, %sum: *i32", std::string(kLock) + "%was: i32 = atomic %lock, %zero kind=exchange",
                {lock, sum}, {.grid = {20, 1, 1}});
  EXPECT_EQ(outcome.status, ACL_SUCCESS) << outcome;
  EXPECT_THAT(sum.to_host(), ElementsAre(20));
}

TEST(TileAtomics, ALockThatIsNeverFreedIsADeadlock) {
  const DeviceArray<std::int32_t> lock(std::vector<std::int32_t>{0});
  const DeviceArray<std::int32_t> sum(std::vector<std::int32_t>{0});
  EXPECT_THAT(run_tiles("%lock: *i32, %sum: *i32", kLock, {lock, sum}, {.grid = {2, 1, 1}}), has_error("deadlock", 4));
}

}  // namespace
}  // namespace cairn::testing
