// What a timeline is told.
#include <map>
#include <random>

#include "timing/streams.h"

namespace cairn::emu {
namespace {

class Spans : public ::testing::Test {
 protected:
  Spans() { model.keeps_spans = true; }

  [[nodiscard]] std::vector<Span> spans_of(Pipe pipe, Wait wait) const {
    std::vector<Span> found;
    for (const Span& span : model.spans) {
      if (span.pipe == pipe && span.wait == wait) found.push_back(span);
    }
    return found;
  }

  const Chip& chip = example_chip();
  Model model;
  Allocation& tensor = model.allocate(1 << 20);
};

TEST_F(Spans, AreInOrderAndAddUpToTheTotals) {
  std::mt19937 random(7);
  const LaunchEvent launch = model.launch(3, [&](CoreClock& clock, std::uint64_t) {
    constexpr std::array kUsed = {Pipe::kScalar, Pipe::kVector, Pipe::kMte2, Pipe::kMte3};
    for (int i = 0; i < 500; ++i) {
      clock.record(copy(tensor, random() % 900'000, {1 + random() % 20'000}, random() % 2 == 0));
      clock.record(CairnScalarWork{"kernel.asc", 3, 5, 1, 0, 1, 0});
      clock.record(compute(random() % 200));
      if (random() % 2 == 0) continue;
      clock.record(order(Operation::kSetFlag, kUsed[random() % 4]));
      clock.record(order(Operation::kWaitFlag, kUsed[1 + random() % 3]));
      if (random() % 40 == 0) clock.record(order(Operation::kBarrier, Pipe::kAll));
    }
  });
  std::map<std::pair<std::int64_t, Pipe>, double> ends;
  std::map<Pipe, double> busy_us;
  for (const Span& span : model.spans) {
    double& end = ends[{span.core, span.pipe}];
    ASSERT_GE(span.start_cycle, end);
    ASSERT_GT(span.end_cycle, span.start_cycle);
    if (span.pipe == Pipe::kScalar) ASSERT_EQ(span.start_cycle, end) << "it always works or waits";
    end = span.end_cycle;
    if (span.wait == Wait::kNone) busy_us[span.pipe] += (span.end_cycle - span.start_cycle) / 3 / chip.clock_hz * 1e6;
  }
  EXPECT_NEAR(busy_us[Pipe::kScalar], launch.pipe_busy_us.scalar, 1e-6);
  EXPECT_NEAR(busy_us[Pipe::kVector], launch.pipe_busy_us.vector, 1e-6);
  EXPECT_NEAR(busy_us[Pipe::kMte2], launch.pipe_busy_us.mte2, 1e-6);
  EXPECT_NEAR(busy_us[Pipe::kMte3], launch.pipe_busy_us.mte3, 1e-6);
}

TEST_F(Spans, AWaitNamesThePipeThatItIsFor) {
  model.launch(1, [&](CoreClock& clock, std::uint64_t) {
    clock.record(copy(tensor, 0, {1 << 20}));
    clock.record(order(Operation::kSetFlag, Pipe::kMte2));
    clock.record(order(Operation::kWaitFlag, Pipe::kVector));
    for (std::uint64_t i = 0; i <= chip.pipe_queue_depth; ++i) clock.record(compute(200));
  });
  const Span load = spans_of(Pipe::kMte2, Wait::kNone).at(0);
  const Span wait = spans_of(Pipe::kVector, Wait::kFlag).at(0);
  EXPECT_STREQ(load.name, "DataCopy");
  EXPECT_EQ(wait.other, Pipe::kMte2);
  EXPECT_NEAR(wait.end_cycle, load.end_cycle + chip.flag_latency_cycles, 1e-3);
  EXPECT_EQ(spans_of(Pipe::kScalar, Wait::kQueueFull).at(0).other, Pipe::kVector);
  EXPECT_EQ(spans_of(Pipe::kScalar, Wait::kBarrier).at(0).other, Pipe::kVector);
}

TEST_F(Spans, ALoopOfPlainCodeIsOneSpanForEachLine) {
  const CairnScalarWork divide{"kernel.asc", 11, 0, 0, 1, 0, 0};
  const CairnScalarWork add{"kernel.asc", 12, 0, 2, 0, 0, 0};
  model.launch(1, [&](CoreClock& clock, std::uint64_t) {
    for (int i = 0; i < 10'000; ++i) {
      clock.record(divide);
      clock.record(add);
    }
  });
  const std::vector<Span> work = spans_of(Pipe::kScalar, Wait::kNone);
  ASSERT_EQ(work.size(), 4U);  // With the block's set-up and its last barrier.
  EXPECT_EQ(work[1].site.line, 11U);
  EXPECT_NEAR(work[1].end_cycle - work[1].start_cycle, 10'000 * chip.scalar_divide_cycles, 0.1);
  EXPECT_EQ(work[2].site.line, 12U);
  EXPECT_NEAR(work[2].end_cycle - work[2].start_cycle, 20'000 * chip.scalar_floating_cycles, 0.1);
}

TEST_F(Spans, TheScalarUnitWaitsBeforeItsOwnAccessAndAfterAFetchedResult) {
  Instruction read{.name = "GetValue", .site = Site(), .accesses = {{Memory::kUb, false, 0, {4}}}};
  Instruction reduce = compute(1000);
  read.awaited_pipes = reduce.awaited_pipes = 1 << static_cast<int>(Pipe::kVector);
  model.launch(1, [&](CoreClock& clock, std::uint64_t) {
    clock.record(compute(1000));
    clock.record(read);
    clock.record(reduce);
  });
  const std::vector<Span> work = spans_of(Pipe::kVector, Wait::kNone);
  const std::vector<Span> waits = spans_of(Pipe::kScalar, Wait::kFlag);
  ASSERT_EQ(waits.size(), 2U);
  EXPECT_STREQ(waits[0].name, "GetValue");
  EXPECT_GT(work.at(1).start_cycle, work[0].end_cycle + chip.scalar_read_cycles);
  EXPECT_GE(waits[1].end_cycle, work[1].end_cycle);
}

TEST_F(Spans, AMissInTheDataCacheHoldsTheScalarUnitForMemorysLatency) {
  Instruction read{
      .name = "GetValue", .site = Site(), .accesses = {{Memory::kGm, false, tensor.begin, {4}, "", &tensor}}};
  const auto cycles = [&] {
    return model.launch(1, [&](CoreClock& clock, std::uint64_t) { clock.record(read); }).time_us * 1e-6 * chip.clock_hz;
  };
  const double cached = cycles();
  read.misses_cache = true;
  EXPECT_NEAR(cycles() - cached, chip.read_latency_cycles + chip.hbm_latency_seconds * chip.clock_hz, 1e-3);
  EXPECT_NEAR(cycles() - cached, chip.read_latency_cycles, 1e-3);
}

}  // namespace
}  // namespace cairn::emu
