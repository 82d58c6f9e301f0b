// Each run-time check: a faulty call, and an honest twin that is as close to it as the rule allows.
#include "kernel_operator.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using enum RoundMode;

class Checks : public ::testing::Test {
 protected:
  /// Each has a buffer of 1 KiB, but for `big`.
  const LocalTensor<float> x = at<float>(0, 1024), y = at<float>(1024, 1024), z = at<float>(2048, 1024);
  const LocalTensor<half> h = at<half>(3072, 1024);
  const LocalTensor<std::int32_t> n = at<std::int32_t>(4096, 1024);
  const LocalTensor<std::uint32_t> offsets = at<std::uint32_t>(5120, 1024);
  const LocalTensor<std::uint8_t> bits = at<std::uint8_t>(6144, 32);
  const LocalTensor<float> big = at<float>(8192);
  std::uint64_t kept = 0;
};

TEST_F(Checks, BoundsOfCounts) {
  EXPECT_CLEAN(Add(x, y, z, 256));
  EXPECT_ERROR("out-of-bounds", "dst", Add(x, big, big, 257));
  EXPECT_WARNING("out-of-bounds", "src1", Add(big, big, z, 257));
  EXPECT_ERROR("out-of-bounds", "src1", Add(big, big, z, 320));
  EXPECT_CLEAN(Cast(big, h, CAST_NONE, 512));
  EXPECT_WARNING("out-of-bounds", "src", Cast(big, h, CAST_NONE, 513));
  EXPECT_CLEAN(Compare(bits, big, big, CMPMODE::LT, 256));
  EXPECT_ERROR("out-of-bounds", "dst", Compare(bits, big, big, CMPMODE::LT, 320));
  EXPECT_CLEAN(Select(big, bits, big, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 256));
  EXPECT_WARNING("out-of-bounds", "selMask", Select(big, bits, big, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 257));
  EXPECT_CLEAN(Abs(x[4000], y, 0));
  EXPECT_ERROR("counter-overflow", "count", Abs(x, y, -1));
}

TEST_F(Checks, BoundsCountOnlyLanesThatAreTouched) {
  EXPECT_CLEAN(Abs(x[248], y, 8, 1, {}));
  EXPECT_ERROR("out-of-bounds", "dst", Abs(x[248], y, 9, 1, {}));
  const std::uint64_t inside = 0x8001, outside = 0x10001;
  EXPECT_CLEAN(Abs(x, y, &inside, 2, {1, 15, 8, 16}));
  EXPECT_ERROR("out-of-bounds", "src", Abs(x, y, &outside, 2, {1, 15, 8, 16}));
  EXPECT_CLEAN(SetMaskCount(), Abs(x, y, 72, 1, {1, 1, 31, 8}), SetMaskNorm());
  EXPECT_ERROR("out-of-bounds", "dst", SetMaskCount(), Abs(x, y, 73, 1, {1, 1, 31, 8}));
}

TEST_F(Checks, BoundsOfReductionsAndGathers) {
  EXPECT_CLEAN(ReduceMax(x, big, y, 128 * 64));
  EXPECT_ERROR("out-of-bounds", "sharedTmpBuffer", ReduceMax(x, big, y, 128 * 64 + 1));
  EXPECT_CLEAN(BlockReduceSum(x, big, 32, 64, 1, 1, 8));
  EXPECT_ERROR("out-of-bounds", "dst", BlockReduceSum(x, big, 33, 64, 1, 1, 8));
  EXPECT_CLEAN(Brcb(x, y, 4, {}));
  EXPECT_ERROR("out-of-bounds", "dst", Brcb(x, y, 5, {}));
  EXPECT_CLEAN(offsets.SetValue(7, 1020), Gather(x, y, offsets, 0, 8));
  EXPECT_WARNING("out-of-bounds", "src", offsets.SetValue(7, 1024), Gather(x, y, offsets, 0, 8));
  EXPECT_CLEAN(GatherMask(x, big, 1, false, 0, {1, 8, 8, 0}, kept));
  EXPECT_ERROR("out-of-bounds", "dst", GatherMask(x, big, 1, false, 0, {1, 9, 8, 0}, kept));
  EXPECT_ERROR("out-of-bounds", "dst", GatherMask(x, big, 7, true, 4096, {0, 65535, 0, 0}, kept));
}

TEST_F(Checks, Alignment) {
  EXPECT_CLEAN(Muls(x[8], y[16], 2.0F, 8));
  EXPECT_ERROR("misaligned", "dst", Muls(x[4], y, 2.0F, 8));
  EXPECT_ERROR("misaligned", "src", Muls(x, y[1], 2.0F, 8, 2, {1, 1, 2, 2}));
  EXPECT_CLEAN(ReduceSum(x[1], y, z, 64), WholeReduceMax(x[2], y, 64, 1, 1, 1, 8));
  EXPECT_ERROR("misaligned", "dst", WholeReduceMax(x[1], y, 64, 1, 1, 1, 8));
  EXPECT_CLEAN(BlockReduceMax(h[8], h[128], 1, 128, 1, 1, 8));
  EXPECT_ERROR("misaligned", "dst", BlockReduceMax(h[4], h[128], 1, 128, 1, 1, 8));
  EXPECT_CLEAN(Gather(x, y, offsets, 4, 8));
  EXPECT_ERROR("misaligned", "offset", Gather(x, y, offsets, 2, 8));
  const auto unwritten = at<std::uint32_t>(kImageBytes, 32);
  EXPECT_ERROR("misaligned", "some offsets are undefined", Gather(x, y, unwritten, 0, 8));
}

TEST_F(Checks, MasksAndRepeats) {
  EXPECT_CLEAN(Abs(x, y, 64, 1, {}), Abs(h, h, 128, 1, {}), Abs(x[4000], y, 0, 1, {}));
  EXPECT_WARNING("mask-range", "only 64", Abs(x, y, 65, 1, {}));
  EXPECT_WARNING("mask-range", "only 128", SetVectorMask<half>(129), ResetMask());
  EXPECT_ERROR("parameter-range", "mask", Abs(x, y, -1, 1, {}));
  EXPECT_ERROR("mask-range", "counter mode", SetMaskCount(), Abs<float, false>(x, y, MASK_PLACEHOLDER, 1, {}));
  EXPECT_CLEAN(Abs(big, big, 64, 255, {}), ReduceSum(x, big, y, 64, 256, 8));
  EXPECT_ERROR("counter-overflow", "256", Abs(big, big, 64, 256, {}));
  EXPECT_ERROR("counter-overflow", "256", WholeReduceSum(x, big, 64, 256, 1, 1, 8));
  EXPECT_ERROR("counter-overflow", "256", Compares(bits, big, 0.0F, CMPMODE::LT, 64, 256, {}));
  EXPECT_CLEAN(Abs(x, y, 8, 1, {0, 1, 8, 8}));
  EXPECT_ERROR("parameter-range", "block stride", Abs(x, y, 9, 1, {0, 1, 8, 8}));
}

TEST_F(Checks, OtherParameters) {
  EXPECT_CLEAN(ShiftLeft(n, n, 32, 8));
  EXPECT_ERROR("parameter-range", "shift", ShiftLeft(n, n, 33, 8));
  EXPECT_ERROR("parameter-range", "shift", ShiftRight(n, n, -1, 8));
  EXPECT_CLEAN(Copy(x, y, 64, 1, {1, 1, 4095, 8}));
  EXPECT_ERROR("parameter-range", "dstRepeatSize", Copy(x, y, 64, 1, {1, 1, 4096, 8}));
  EXPECT_ERROR("parameter-range", "src1Pattern", GatherMask(x, y, 8, false, 0, {1, 1, 8, 0}, kept));
  EXPECT_ERROR("parameter-range", "srcRepStride", WholeReduceSum(x, y, 64, 2, 1, 1, -8));
}

TEST_F(Checks, Casts) {
  EXPECT_CLEAN(Cast(n, x, CAST_RINT, 8));
  EXPECT_ERROR("rounding-mode", "no CAST_NONE from float to int32_t", Cast(n, x, CAST_NONE, 8));
  EXPECT_ERROR("rounding-mode", "bfloat16_t", Cast(h.ReinterpretCast<bfloat16_t>(), x, CAST_NONE, 8));
  EXPECT_ERROR("rounding-mode", "no CAST_RINT from half to float", Cast(x, h, CAST_RINT, 8));
  EXPECT_CLEAN(SetDeqScale(half(1)), Cast(h, n, CAST_NONE, 8));
  EXPECT_ERROR("scale-not-set", "has not set", Cast(h, n, CAST_NONE, 8));
  EXPECT_CLEAN(Cast(n.ReinterpretCast<int4b_t>(), h, CAST_RINT, 8));
  EXPECT_WARNING("mask-range", "int4b_t", Cast(n.ReinterpretCast<int4b_t>(), h, CAST_RINT, 7));
}

TEST_F(Checks, CompareAndSelect) {
  EXPECT_CLEAN(Compare(bits, n, n, CMPMODE::EQ, 128));
  EXPECT_ERROR("compare-mode", "only with CMPMODE::EQ", Compare(bits, n, n, CMPMODE::LT, 128));
  EXPECT_WARNING("compare-count", "the last 36", CompareScalar(bits, x, 0.0F, CMPMODE::LT, 100));
  EXPECT_CLEAN(Select(x, bits, y, z, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64));
  EXPECT_ERROR("select-mode", "is a tensor", Select(x, bits, y, z, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64));
  EXPECT_WARNING("select-mode", "is a scalar", Select(x, bits, y, 0.0F, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64));
}

TEST_F(Checks, SelectNeedsTheEndOfUb) {
  const auto select_with = [&](std::uint32_t allocated_bytes, SELMODE mode) {
    return launch_on_zeros([&] {
      TPipe pipe;
      TBuf<TPosition::VECCALC> buffer;
      pipe.InitBuffer(buffer, allocated_bytes);
      Select(x, bits, y, z, mode, 64);
    });
  };
  const int line = __LINE__ - 3;
  EXPECT_THAT(select_with(TMP_UB_OFFSET, SELMODE::VSEL_TENSOR_TENSOR_MODE), is_clean());
  EXPECT_THAT(select_with(TMP_UB_OFFSET + 32, SELMODE::VSEL_CMPMASK_SPR), is_clean());
  EXPECT_THAT(select_with(TMP_UB_OFFSET + 32, SELMODE::VSEL_TENSOR_TENSOR_MODE), has_warning("reserved-ub", line));
}

TEST_F(Checks, ABufferInL1DoesNotTakeTheEndOfUb) {
  const auto kernel = [&] {
    TPipe pipe;
    TBuf<TPosition::A1> buffer;
    pipe.InitBuffer(buffer, 256 * 1024);
    Select(x, bits, y, z, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  };
  EXPECT_THAT(launch_on_zeros(kernel), is_clean());
}

TEST_F(Checks, Overlap) {
  EXPECT_CLEAN(Add(x, x, x, 256), Add(x, x, x[128], 128), Abs(x, x[64], 192));
  EXPECT_ERROR("overlap", "earlier repeat", Abs(big[64], big, 384));
  EXPECT_ERROR("overlap", "earlier repeat", Abs(big[192], big, 256));
  EXPECT_WARNING("overlap", "old values", Abs(x[64], x, 128));
  EXPECT_WARNING("overlap", "within a repeat", Abs(x, x[8], 128));
  EXPECT_WARNING("overlap", "within a repeat", Abs(x[8], x, 64));
  EXPECT_CLEAN(Abs(x[8], x, 64, 2, {2, 2, 16, 16}));  // Their blocks alternate.
  EXPECT_CLEAN(Cast(x.ReinterpretCast<half>(), x, CAST_NONE, 256));
  EXPECT_ERROR("overlap", "earlier repeat", Cast(big, big.ReinterpretCast<half>(), CAST_NONE, 384));
  EXPECT_CLEAN(Add(x, y, x, 64, 4, {1, 1, 1, 0, 8, 0}));
  EXPECT_WARNING("overlap", "only for src1", Add(x, x, y, 64, 4, {1, 1, 1, 0, 0, 8}));
  EXPECT_ERROR("overlap", "src1", Div(x, y, x, 64, 4, {1, 1, 1, 0, 8, 0}));
}

TEST_F(Checks, OverlapOfReductionsAndGathers) {
  EXPECT_CLEAN(WholeReduceSum(x[64], x, 64, 2, 1, 1, 16));
  EXPECT_ERROR("overlap", "earlier repeat", WholeReduceSum(x[64], x, 64, 2, 1, 1, 8));
  EXPECT_CLEAN(Brcb(x, x[128], 2, {}));
  EXPECT_ERROR("overlap", "earlier repeat", Brcb(x, x, 2, {}));
  EXPECT_CLEAN(Gather(x, x, offsets, 512, 128));
  EXPECT_WARNING("overlap", "within a repeat", Gather(x, x, offsets, 0, 64));
  EXPECT_ERROR("overlap", "earlier repeat", offsets.SetValue(64, -512), Gather(x, x, offsets, 512, 128));
  EXPECT_CLEAN(Gather(offsets, n.ReinterpretCast<std::uint32_t>(), offsets, 0, 128));
  EXPECT_ERROR("overlap", "srcOffset", Gather(offsets[64], n.ReinterpretCast<std::uint32_t>(), offsets, 0, 128));
  EXPECT_CLEAN(GatherMask(x, x, 2, false, 0, {1, 4, 8, 0}, kept));
  EXPECT_ERROR("overlap", "earlier repeat", GatherMask(x[64], x, 2, false, 0, {1, 4, 8, 0}, kept));
}

TEST_F(Checks, Gatherb) {
  const auto words = n.ReinterpretCast<std::uint32_t>();
  EXPECT_CLEAN(Gatherb(words, words[128], offsets, 2, {}));
  EXPECT_ERROR("misaligned", "offset", offsets.SetValue(3, 16), Gatherb(words, words[128], offsets, 2, {}));
  EXPECT_ERROR("out-of-bounds", "src", offsets.SetValue(3, 1024), Gatherb(words, words[128], offsets, 2, {}));
  EXPECT_WARNING("overlap", "within a repeat", Gatherb(words, words, offsets, 1, {}));
  EXPECT_ERROR("overlap", "earlier repeat", Duplicate(offsets, 512U, 8), Gatherb(words, words, offsets, 2, {}));
}

TEST_F(Checks, AllowedOverlapsGiveTheChipsValues) {
  float sum = 0, moved = 0;
  const Outcome outcome = launch_on_zeros([&] {
    CreateVecIndex(y, 0.0F, 256);
    Add(x, y, x, 64, 4, {1, 1, 1, 0, 8, 0});
    Abs(y[8], y, 64);
    sum = x.GetValue(1), moved = y.GetValue(71);
  });
  EXPECT_TRUE(outcome.launch.completed);
  EXPECT_EQ(sum, 1 + 65 + 129 + 193);
  EXPECT_EQ(moved, 63);
}

TEST_F(Checks, EstimatesWarnOnceForALine) {
  EXPECT_CLEAN(Sqrt(x, y, 8), Div(x, y, z, 8));
  EXPECT_WARNING("coarse-result", "8 fraction bits", for (int i = 0; i < 3; ++i) Rsqrt(x, y, 8));
  EXPECT_WARNING("coarse-result", "8 fraction bits", Reciprocal(x, y, 8));
}

TEST_F(Checks, OperatorsReportTheirLine) {
  LocalTensor<float> dst = x;
  EXPECT_CLEAN(dst = y + z);
  EXPECT_WARNING("out-of-bounds", "src1", dst = y + z[8]);
}

TEST_F(Checks, EachCallIsOneInstructionWithACost) {
  const auto cost = [&](int count) {
    return launch([&] { Duplicate(big, 1.0F, count), Exp(big, big, count); }).launch;
  };
  const emu::LaunchEvent small = cost(64), large = cost(64 * 501);
  EXPECT_EQ(large.instructions - launch([] {}).launch.instructions, 2);
  // 500 more repeats, of 1 and 2 cycles, at 1800 MHz.
  EXPECT_NEAR(large.pipe_busy_us.vector - small.pipe_busy_us.vector, 500 * 3 / 1800.0, 1e-3);
}

}  // namespace
}  // namespace cairn::testing
