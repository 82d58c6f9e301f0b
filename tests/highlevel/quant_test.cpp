// Quantisation against its documented steps, one element at a time.
#include "highlevel/math_harness.h"

namespace cairn::testing::elementwise {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using enum sdk::Element;

void expect_values(const Result& result, const std::vector<Real>& expected) {
  EXPECT_THAT(result.outcome, is_clean());
  const auto [actual, wanted] = std::ranges::mismatch(result.values, expected);
  if (wanted != expected.end())
    ADD_FAILURE() << "at " << wanted - expected.begin() << ": " << *actual << " instead of " << *wanted;
}

template <class T>
void test_quant(int form, std::mt19937_64& random) {
  constexpr Element kType = sdk::element_of<T>();
  const std::uint32_t channels = 32 * (1 + random() % 6), count = channels * (1 + random() % 9);
  SCOPED_TRACE(::testing::Message() << element_name(kType) << ", form " << form << ", " << count << " by " << channels);
  const Values x = random_values(kType, count, -90, 90, random), scales = random_values(kType, channels, -2, 2, random),
               offsets = random_values(kType, channels, -9, 9, random);
  std::vector<Real> expected;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Real scale = form < 2 ? 1.7F : scales.values[i % channels],
               offset = form < 4 ? 0.5 : offsets.values[i % channels];
    const Real product = rounded(kHalf, rounded(kHalf, x.values[i]) * rounded(kHalf, scale));
    expected.push_back(rounded(kInt8, rounded(kHalf, product + rounded(kHalf, offset))));
  }
  expect_values(run({filled(kInt8, count), x, scales, offsets}, 256 + random() % 2048,
                    [&](const Tensors& t) {
                      const LocalTensor<std::int8_t> y = t.at<std::int8_t>(0);
                      const LocalTensor<T> src = t.at<T>(1), scale = t.at<T>(2), offset = t.at<T>(3);
                      if (form == 0) AscendQuant(y, src, t.tmp, 1.7F, 0.5F, count);
                      if (form == 1) AscendQuant<T>(y, src, 1.7F, 0.5F);
                      if (form == 2) AscendQuant(y, src, t.tmp, scale, T(0.5), channels, count);
                      if (form == 3) AscendQuant(y, src, scale, T(0.5));
                      if (form == 4) AscendQuant(y, src, scale, offset, channels, channels, count);
                      if (form == 5) AscendQuant(y, src, t.tmp, scale, offset);
                    }),
                expected);
}

TEST(Quant, ScalesAndShiftsAsHalfAndSaturates) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 18; ++round) {
    test_quant<half>(round % 6, random);
    test_quant<float>(round % 6, random);
  }
}

constexpr AscendQuantConfig kTwoElements = {2, 0, 0, 256};

TEST(Quant, AFullConfigGivesTheCount) {
  const auto call = [](const Tensors& t) {
    AscendQuant<half, false, kTwoElements>(t.at<std::int8_t>(0), t.at<half>(1), t.tmp, 1, 0.5F, 3);
  };
  EXPECT_THAT(run({filled(kInt8, 3), {kHalf, {1, 2, 3}}}, 256, call).values, ElementsAre(2, 2, 77));
}

template <class T, class Scale>
void test_dequant(int form, std::mt19937_64& random) {
  constexpr Element kType = sdk::element_of<T>();
  constexpr bool kIsPacked = std::is_same_v<Scale, std::uint64_t>;
  const bool is_folded = form == 2, is_older = form == 3;
  const std::uint32_t rows = 1 + random() % (form == 0 ? 300 : 9),
                      width = (form < 2 ? 8 : 16) * (1 + random() % (rows > 9 ? 3 : 20));
  const std::uint32_t used = form < 2 ? 1 + random() % width : width, block = 32 / sizeof(T),
                      pitch = (width + block - 1) / block * block;
  SCOPED_TRACE(::testing::Message() << element_name(kType) << ", form " << form << ", " << rows << " x " << used
                                    << " of " << width);
  const Values x = random_values(kInt32, std::size_t{rows} * width, -20000, 20000, random);
  const Values scales =
      random_values(kIsPacked ? kFloat : sdk::element_of<Scale>(), kIsPacked ? 2 * width : width, -2, 2, random);
  const bool is_scalar = form == 1 && !kIsPacked;
  std::vector<Real> expected(std::size_t{rows} * pitch, 77);
  for (std::uint32_t i = 0; i < rows * width; ++i) {
    const std::uint32_t column = i % width;
    const Real scale = column >= used ? 1 : is_scalar ? 0.75 : scales.values[kIsPacked ? 2 * column : column];
    expected[i / width * pitch + column] = rounded(kType, rounded(kFloat, x.values[i] * scale));
  }
  expect_values(run({filled(kType, expected.size()), x, scales}, 2048,
                    [&](const Tensors& t) {
                      const LocalTensor<T> y = t.at<T>(0);
                      const LocalTensor<int> src = t.at<int>(1);
                      if (is_older) return AscendDequant(y, src, t.at<Scale>(2));
                      if (is_folded) return AscendDequant(y, src, t.at<Scale>(2), {1, rows * width, width});
                      if constexpr (!kIsPacked) {
                        if (is_scalar) return AscendDequant(y, src, Scale(0.75F), t.tmp, {rows, width, used});
                      }
                      AscendDequant<T, Scale, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(y, src, t.at<Scale>(2), t.tmp,
                                                                                   {rows, width, used});
                    }),
                expected);
}

TEST(Dequant, ScalesEachRowAsFloatAndPadsItToBlocks) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 12; ++round) {
    test_dequant<float, float>(round % 4, random);
    test_dequant<float, bfloat16_t>(round % 4, random);
    test_dequant<bfloat16_t, float>(round % 4, random);
    test_dequant<half, std::uint64_t>(round % 4, random);
  }
}

template <class From, class To, bool kTransposed>
void test_antiquant(int form, std::mt19937_64& random) {
  constexpr Element kFrom = sdk::element_of<From>(), kTo = sdk::element_of<To>();
  const std::uint32_t groups = 1 + random() % 3, run_length = kTransposed ? 64 * (1 + random() % 3) : 1 + random() % 5;
  const std::uint32_t k = groups * run_length, n = kTransposed ? 1 + random() % 24 : 64 * (1 + random() % 3);
  SCOPED_TRACE(::testing::Message() << element_name(kFrom) << " to " << element_name(kTo) << ", form " << form << ", k "
                                    << k << ", n " << n);
  const Values x = random_values(kFrom, std::size_t{k} * n, -128 >> (8 - element_bits(kFrom)),
                                 127 >> (8 - element_bits(kFrom)), random);
  const Values scales = random_values(kTo, std::size_t{groups} * n, -2, 2, random),
               offsets = random_values(kTo, std::size_t{groups} * n, -9, 9, random);
  constexpr Element kSteps = kTo == kHalf ? kHalf : kFloat;
  std::vector<Real> expected;
  for (std::uint32_t i = 0; i < k * n; ++i) {
    const std::uint32_t shared = kTransposed ? i / k * groups + i % k / run_length : i / n / run_length * n + i % n;
    const Real scale = form == 3 ? 0.75 : scales.values[shared], offset = form == 3   ? 1.5
                                                                          : form == 2 ? 0
                                                                                      : offsets.values[shared];
    expected.push_back(rounded(kTo, rounded(kSteps, rounded(kSteps, x.values[i] + offset) * scale)));
  }
  const std::uint32_t shape[] = {kTransposed ? n : groups, kTransposed ? groups : n};
  expect_values(run({filled(kTo, expected.size()), x, offsets, scales}, 1024 + random() % 4096,
                    [&](const Tensors& t) {
                      LocalTensor<To> y = t.at<To>(0), offset = t.at<To>(2), scale = t.at<To>(3);
                      const LocalTensor<From> src = t.at<From>(1);
                      const AntiQuantShapeInfo info{shape[0], shape[1], shape[0], shape[1]};
                      if (form == 1) offset.SetShapeInfo(ShapeInfo(2, shape));
                      if (form == 0) AscendAntiQuant<From, To, kTransposed>(y, src, offset, scale, t.tmp, k, info);
                      if (form == 1) AscendAntiQuant<From, To, kTransposed>(y, src, offset, scale, k);
                      if (form == 2) AscendAntiQuant<From, To, kTransposed>(y, src, scale, t.tmp, k, info);
                      if (form == 3) AscendAntiQuant<From, To, kTransposed>(y, src, To(1.5F), To(0.75F), t.tmp, k);
                    }),
                expected);
}

TEST(AntiQuant, SharesScalesByGroupAlongK) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 8; ++round) {
    test_antiquant<std::int8_t, half, false>(round % 4, random);
    test_antiquant<int4b_t, half, true>(round % 4, random);
    test_antiquant<int4b_t, bfloat16_t, false>(round % 4, random);
    test_antiquant<std::int8_t, bfloat16_t, true>(round % 4, random);
  }
}

TEST(QuantChecks, ShapesMustFit) {
  const auto findings = [](const std::function<void(const Tensors&)>& call) {
    return findings_of(run({filled(kFloat, 256), filled(kInt32, 256, 1), filled(kFloat, 64, 1)}, 1024, call).outcome);
  };
  EXPECT_THAT(findings([](const Tensors& t) { AscendDequant(t.at<float>(0), t.at<int>(1), 1.0F, {2, 12, 12}); }),
              only("error misaligned: AscendDequant: n is 12"));
  EXPECT_THAT(findings([](const Tensors& t) { AscendDequant(t.at<float>(0), t.at<int>(1), 1.0F, {2, 8, 9}); }),
              only("error parameter-range: AscendDequant: calCount is 9"));
  EXPECT_THAT(findings([](const Tensors& t) { AscendDequant(t.at<float>(1), t.at<int>(1), 1.0F, {2, 8, 8}); }),
              only("warning overlap: AscendDequant"));
  EXPECT_THAT(
      findings([](const Tensors& t) { AscendQuant(t.at<std::int8_t>(0), t.at<float>(1), t.at<float>(2), 0, 24, 48); }),
      only("error misaligned: AscendQuant: scaleCount is 24"));
  EXPECT_THAT(
      findings([](const Tensors& t) { AscendQuant(t.at<std::int8_t>(0), t.at<float>(1), t.at<float>(2), 0, 32, 48); }),
      only("warning parameter-range: AscendQuant: scaleCount is 32 and calCount 48"));
  EXPECT_THAT(findings([](const Tensors& t) {
                AscendAntiQuant<std::int8_t, half, false>(t.at<half>(0), t.at<std::int8_t>(1)[512], t.at<half>(2),
                                                          t.tmp, 3);
              }),
              only("error parameter-range: AscendAntiQuant: src has 512 elements, k is 3"));
}

}  // namespace
}  // namespace cairn::testing::elementwise
