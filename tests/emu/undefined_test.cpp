// Undefined data is reported when it reaches an output, and only then.
#include <cmath>
#include <functional>

#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using emu::Finding;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

template <class T>
std::vector<Finding> findings_of_taking(const DeviceArray<T>& array) {
  static_cast<void>(array.to_host());
  return emu::events_of<Finding>(take_events());
}

auto is_only(emu::Severity severity, const std::string& kind, int line, const std::string& text) {
  return ElementsAre(AllOf(Field("severity", &Finding::severity, severity), Field("kind", &Finding::kind, kind),
                           Field("line", &Finding::line, static_cast<std::uint32_t>(line)),
                           Field("message", &Finding::message, HasSubstr(text))));
}

auto is_only_error(const std::string& kind, int line, const std::string& text = "") {
  return is_only(emu::Severity::kError, kind, line, text);
}

class Undefined : public ::testing::Test {
 protected:
  /// Runs `body`, stores the first `count` elements of `result`, and takes them to the host.
  std::vector<Finding> output_of(const std::function<void()>& body, std::uint32_t count) {
    const DeviceArray<float> out(count);
    const Outcome outcome = launch([&] {
      body();
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(out.tensor(), result, DataCopyExtParams{1, count * 4, 0, 0, 0});
    });
    EXPECT_TRUE(outcome.launch.completed) << outcome;
    return findings_of_taking(out);
  }

  int line = 0;
  DeviceArray<float> gm{counting(100)};
  LocalTensor<float> x = ub_tensor(256);
  LocalTensor<float> y = ub_tensor(256, 1024);
  LocalTensor<float> result = ub_tensor(256, 2048);
  LocalTensor<std::uint8_t> bits = ub_tensor<std::uint8_t>(64, 3072);
};

TEST_F(Undefined, PaddingLanesAreLegalUntilTheyAreStored) {
  const auto body = [&] {
    Duplicate(x, 1.0F, 9);
    AT(line, Exp(y, x, 64));
    Cast(x.ReinterpretCast<half>(), y, RoundMode::CAST_NONE, 64);
    Cast(result, x.ReinterpretCast<half>(), RoundMode::CAST_NONE, 64);
  };
  EXPECT_THAT(output_of(body, 9), IsEmpty());
  const auto found = output_of(body, 11);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line,
                                   "Exp: reads UB that nothing has written, and that reaches bytes 36 to 43"));
}

TEST_F(Undefined, WhatOnlyFillsUpABlockIsAWarning) {
  const auto body = [&] { Duplicate(x, 1.0F, 9), AT(line, Abs(result, x, 64)); };
  auto found = output_of(body, 16);
  EXPECT_THAT(found, is_only(emu::Severity::kWarning, "uninitialized-output", line, "bytes 36 to 63"));
  found = output_of(body, 24);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line, "bytes 64 to 95"));
}

TEST_F(Undefined, AnInputThatTheHostFilledOnlyInPartIsAWarning) {
  const DeviceArray<float> input(16);
  const auto body = [&] { AT(line, DataCopy(result, input.tensor(), 16)); };
  auto found = output_of(body, 16);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line, "reads GM that nothing has written"));
  ASSERT_EQ(aclrtMemset(input.data(), 32, 0, 32), ACL_SUCCESS);
  found = output_of(body, 16);
  EXPECT_THAT(found, is_only(emu::Severity::kWarning, "uninitialized-output", line, "bytes 32 to 63"));
}

TEST_F(Undefined, ASumTakesInOnlyTheLanesOfItsCount) {
  const auto sum_of = [&](int count) {
    return output_of([&] { Duplicate(x, 1.0F, 70), AT(line, ReduceSum(result, x, y, count)); }, 1);
  };
  EXPECT_THAT(sum_of(70), IsEmpty());
  const auto found = sum_of(71);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line));
}

TEST_F(Undefined, SelectPassesOnOnlyWhatItChooses) {
  const auto choose = [&](CMPMODE mode, std::uint32_t count) {
    return output_of(
        [&] {
          Duplicate(x, 1.0F, 5);
          CompareScalar(bits, x, 0.0F, mode, 64);
          Select(result, bits, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
        },
        count);
  };
  EXPECT_THAT(choose(CMPMODE::GT, 5), IsEmpty());
  EXPECT_THAT(choose(CMPMODE::GT, 6), ::testing::SizeIs(1));
  EXPECT_THAT(choose(CMPMODE::LT, 5), ::testing::SizeIs(1));
}

TEST_F(Undefined, IntegersCanBeClearedByArithmeticButFloatsCannot) {
  const auto whole = result.ReinterpretCast<int>();
  EXPECT_THAT(output_of([&] { Muls(whole, whole, 0, 8); }, 8), IsEmpty());
  EXPECT_THAT(output_of([&] { Sub(whole, whole, whole, 8); }, 8), IsEmpty());
  const auto halves = result.ReinterpretCast<std::uint16_t>();
  const auto mask = x.ReinterpretCast<std::uint16_t>();
  const auto masked = [&](std::uint16_t kept) {
    return output_of([&] { Duplicate(mask, kept, 16), And(halves, halves, mask, 16); }, 8);
  };
  EXPECT_THAT(masked(0), IsEmpty());
  EXPECT_THAT(masked(4), ::testing::SizeIs(1));
  const auto masked_by_one_block = [&](std::uint16_t kept) {
    return output_of([&] { Duplicate(mask, kept, 16), And(halves, halves, mask, 128, 2, {1, 1, 0, 8, 8, 0}); }, 128);
  };
  EXPECT_THAT(masked_by_one_block(0), IsEmpty());
  EXPECT_THAT(masked_by_one_block(4), ::testing::SizeIs(1));
  EXPECT_THAT(output_of([&] { Muls(result, result, 0.0F, 8); }, 8), ::testing::SizeIs(1));
}

TEST_F(Undefined, ItPassesThroughTheScalarUnit) {
  const auto scaled_by = [&](int index) {
    return output_of([&] { Duplicate(x, 1.0F, 8), Muls(result, x, 1 / AT(line, x.GetValue(index)), 8); }, 8);
  };
  EXPECT_THAT(scaled_by(7), IsEmpty());
  auto found = scaled_by(8);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line));
  found = output_of([&] { result.SetValue(0, 2 * AT(line, x.GetValue(0))); }, 1);
  EXPECT_THAT(found, is_only_error("uninitialized-output", line));
}

TEST_F(Undefined, ADroppedTailOrAnOverreadIsAnErrorOnceItIsUsed) {
  const auto drops = [&] {
    Duplicate(result, 0.0F, 16), PipeBarrier<PIPE_ALL>(), AT(line, DataCopy(result, gm.tensor(), 11));
  };
  EXPECT_THAT(output_of(drops, 8), IsEmpty());
  auto found = output_of(drops, 11);
  EXPECT_THAT(found, is_only_error("unaligned-tail", line, "bytes 32 to 43"));

  const auto overreads = [&] { AT(line, DataCopy(result, gm.tensor(), 104)); };
  EXPECT_THAT(output_of(overreads, 100), IsEmpty());
  found = output_of(overreads, 101);
  EXPECT_THAT(found, is_only_error("out-of-bounds", line, "bytes 400 to 403"));
}

TEST_F(Undefined, AnOutputThatIsNotWrittenToItsEndIsReported) {
  const auto store = [&](int count) {
    const DeviceArray<float> out(19);
    launch([&] { Duplicate(x, 1.0F, 24), PipeBarrier<PIPE_ALL>(), AT(line, DataCopy(out.tensor(), x, count)); });
    return findings_of_taking(out);
  };
  auto found = store(19);
  EXPECT_THAT(found, is_only_error("unaligned-tail", line, "bytes 64 to 75"));
  found = store(16);
  EXPECT_THAT(found, is_only(emu::Severity::kWarning, "uninitialized-output", line, "bytes 64 to 75"));
}

TEST_F(Undefined, ItPassesThroughTheFrameworksStridedAndConvertingCopies) {
  const DeviceArray<float> rows(16);  // Two rows of 8, whose last 2 elements are undefined.
  launch([&] {
    Duplicate(x, 1.0F, 6), Duplicate(x[8], 1.0F, 6);
    AT(line, Exp(y, x, 16));
    PipeBarrier<PIPE_ALL>(), DataCopyPad(rows.tensor(), y, DataCopyExtParams{1, 64, 0, 0, 0});
  });
  const auto copied = [&](std::int64_t columns, std::array<std::int64_t, 2> to_strides) {
    const DeviceArray<half> out(2 * columns);
    const std::array<std::int64_t, 2> sizes{2, columns}, from_strides{8, 1};
    const CairnTensor from{rows.data(), "float32", 2, sizes.data(), from_strides.data()};
    const CairnTensor to{out.data(), "float16", 2, sizes.data(), to_strides.data()};
    EXPECT_EQ(cairnCopyTensor(&to, &from), ACL_SUCCESS);
    return findings_of_taking(out);
  };
  EXPECT_THAT(copied(6, {6, 1}), IsEmpty());
  EXPECT_THAT(copied(6, {1, 2}), IsEmpty());
  const auto reaches = [&](const char* bytes) {
    return ElementsAre(AllOf(Field(&Finding::line, line), Field(&Finding::message, HasSubstr(bytes))));
  };
  EXPECT_THAT(copied(7, {7, 1}), reaches("bytes 12 to 13 and 2 more"));
  EXPECT_THAT(copied(8, {1, 2}), reaches("bytes 24 to 31 of"));
}

TEST_F(Undefined, ItPassesThroughAWorkspaceAndFromOneLaunchToTheNext) {
  const DeviceArray<float> workspace(16);
  const auto save = [&] {
    Duplicate(x, 1.0F, 9);
    AT(line, Abs(x, x, 16));
    PipeBarrier<PIPE_ALL>();
    DataCopy(workspace.tensor(), x, 16);
    PipeBarrier<PIPE_ALL>();
  };
  const auto restore = [&] { DataCopy(result, workspace.tensor(), 16); };
  EXPECT_THAT(output_of([&] { save(), restore(); }, 9), IsEmpty());
  EXPECT_THAT(output_of([&] { save(), restore(); }, 10), is_only_error("uninitialized-output", line));
  EXPECT_THAT(output_of(restore, 9), IsEmpty());
  EXPECT_THAT(output_of(restore, 10), is_only_error("uninitialized-output", line));
}

TEST_F(Undefined, MinusOneInAFreshWorkspaceIsAValueLikeAnyOther) {
  const DeviceArray<int> workspace(8);
  const auto body = [&] {
    Duplicate(x.ReinterpretCast<int>(), -1, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(workspace.tensor(), x.ReinterpretCast<int>(), 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(result.ReinterpretCast<int>(), workspace.tensor(), 8);
  };
  EXPECT_THAT(output_of(body, 8), IsEmpty());
}

TEST_F(Undefined, AtomicsNeedAClearedTarget) {
  const auto add_to = [&](const DeviceArray<float>& out) {
    launch([&] {
      Duplicate(x, 1.0F, 8);
      PipeBarrier<PIPE_ALL>();
      SetAtomicAdd<float>();
      AT(line, DataCopy(out.tensor(), x, 8));
      SetAtomicNone();
    });
    return findings_of_taking(out);
  };
  EXPECT_THAT(add_to(gm), IsEmpty());
  EXPECT_THAT(add_to(DeviceArray<float>(8)), is_only_error("uninitialized-output", line, "accumulates into GM"));
}

TEST_F(Undefined, LoadsOverEachOtherAreAnErrorOnlyWhereTheResultUsesThem) {
  const auto body = [&] { DataCopy(result, gm.tensor(), 16), AT(line, DataCopy(result[8], gm.tensor()[50], 16)); };
  EXPECT_THAT(output_of(body, 8), IsEmpty());
  const auto found = output_of(body, 24);
  EXPECT_THAT(found, is_only_error("pipe-race", line, "bytes 32 to 63 of"));
}

TEST_F(Undefined, ALoadIsUnreadOnlyIfAllOfItIsOverwritten) {
  const auto fill_after_load = [&](std::uint64_t lanes) {
    std::uint64_t mask[2] = {lanes, 0};
    return launch([&] {
      DataCopy(x, gm.tensor(), 64);
      PipeBarrier<PIPE_ALL>();
      AT(line, Duplicate(x, 0.0F, mask, 1, 1, 8));
    });
  };
  EXPECT_OUTCOME(fill_after_load(~0ULL), has_warning("unread-load", line, "overwrites UB bytes 0 to 255"));
  EXPECT_THAT(fill_after_load(0x8000'0000'0000'0001), is_clean());
}

TEST_F(Undefined, ALineOfAnotherFileIsNamedWithIt) {
  const Outcome outcome = launch([&] {
    DataCopy(x, gm.tensor(), 64, sdk::Site(sdk::Site::Here(), "common/tiles.h", 7));
    PipeBarrier<PIPE_ALL>();
    AT(line, Duplicate(x, 0.0F, 64));
  });
  EXPECT_THAT(outcome, has_warning("unread-load", line, "which line 7 of tiles.h loaded"));
}

/// Fresh UB holds NaN, and these instructions pass NaN on exactly where they pass on undefined data.
void random_instruction(std::mt19937& random) {
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const int first = pick(4);
  const auto slot = [&](int index) { return ub_tensor(256, (first + index) % 4 * 1024); };
  const auto dst = slot(0), a = slot(1), b = slot(2 + pick(2));
  const auto scratch = ub_tensor<std::uint32_t>(256, 4096);
  const int count = 1 + pick(256);
  const std::uint64_t mask[2] = {std::uint64_t{random()} << 32 | random() | 1, 0};
  std::uint64_t kept = 0;
  switch (pick(14)) {
    case 0:
      return Max(dst, a, b, count);
    case 1:
      return Abs(dst, a, mask, 2, {2, 1, 16, 8});
    case 2:
      return Axpy(dst, a, 0.25F, count);
    case 3:
      Cast(scratch.ReinterpretCast<half>(), a, RoundMode::CAST_NONE, count);
      return Cast(dst, scratch.ReinterpretCast<half>(), RoundMode::CAST_NONE, count);
    case 4:
      return WholeReduceMax(dst, a, 1 + pick(8), 4, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    case 5:
      return BlockReduceMax(dst, a, 4, 1 + pick(64), 1, 1, 8);
    case 6:
      return Brcb(dst, a, 1 + pick(4), {1, 8});
    case 7:
      for (int i = 0; i < count; ++i) scratch.SetValue(i, pick(256) * 4);
      return Gather(dst, a, scratch, 0, count);
    case 8:
      return GatherMask(dst, a, static_cast<std::uint8_t>(1 + pick(7)), false, 0, {1, 4, 8, 0}, kept);
    case 9:
      for (int i = 0; i < 8; ++i) scratch.SetValue(i, random());
      return Select(dst, scratch.ReinterpretCast<std::uint8_t>(), a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    case 10:
      return DataCopy(dst, a, {static_cast<std::uint16_t>(1 + pick(4)), 2, 1, 3});
    case 11:
      return Duplicate(dst, 0.5F, mask, 1 + pick(4), 1, 8);
    default:
      return Duplicate(dst, 0.5F, count);
  }
}

TEST_F(Undefined, TheShadowMarksExactlyTheElementsThatHoldPoison) {
  std::mt19937 random(11);
  int undefined = 0;
  for (int round = 0; round < 120; ++round) {
    const DeviceArray<float> out(1024);
    ASSERT_THAT(launch([&] {
                  for (int i = 0; i < 12; ++i) random_instruction(random);
                  PipeBarrier<PIPE_ALL>();
                  DataCopy(out.tensor(), ub_tensor(1024), 1024);
                }),
                is_clean());
    for (std::size_t i = round % 11; i < out.size(); i += 11) {
      float value = 0;
      ASSERT_EQ(aclrtMemcpy(&value, 4, out.data() + i, 4, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
      ASSERT_EQ(emu::events_of<Finding>(take_events()).size(), std::isnan(value))
          << "round " << round << ", element " << i;
      undefined += std::isnan(value);
    }
  }
  EXPECT_THAT(undefined, ::testing::AllOf(::testing::Gt(2000), ::testing::Lt(10000)));
}

}  // namespace
}  // namespace cairn::testing
