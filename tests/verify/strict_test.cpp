// Honest kernels must pass, and their faulty near-twins must not.
#include <algorithm>
#include <functional>
#include <numeric>

#include "verify/fixtures.h"
#include "verify/limits.h"

namespace cairn::verify::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::size_t kRow = 64;

/// One operator three ways: in float64, as a library does it in float32, and as a kernel might.
struct Operator {
  std::string name;
  std::function<Values(const Values&)> golden;
  std::function<Values(const Values&)> native;
  std::function<Values(const Values&)> kernel;
};

/// `exact(x, y, z)` and `kernel(x, y, z)` take neighbouring elements, as doubles or as floats.
template <class Exact, class Kernel>
Operator elementwise(const std::string& name, const Exact& exact, const Kernel& kernel) {
  const auto apply = [](auto zero, auto function) {
    return [=](const Values& x) {
      using T = decltype(zero);
      Values y(x.size());
      for (std::size_t i = 0; i < x.size(); ++i)
        y[i] = function(T(x[i]), T(x[(i + 1) % x.size()]), T(x[(i + 2) % x.size()]));
      return y;
    };
  };
  return {name, apply(0.0, exact), apply(0.0F, exact), apply(0.0F, kernel)};
}

/// `compute(x, sum)` works in the type of `x`. The kernel's `sum` takes the terms in another order.
template <class Compute>
Operator summing(const std::string& name, const Compute& compute) {
  const auto apply = [=](auto zero, bool shuffled) {
    return [=](const Values& x) {
      using T = decltype(zero);
      std::mt19937 random(3);
      const auto y = compute(std::vector<T>(x.begin(), x.end()), [&](std::vector<T> terms) {
        if (shuffled) std::shuffle(terms.begin(), terms.end(), random);
        return std::accumulate(terms.begin(), terms.end(), T{0});
      });
      return Values(y.begin(), y.end());
    };
  };
  return {name, apply(0.0, false), apply(0.0F, false), apply(0.0F, true)};
}

std::vector<Operator> zoo() {
  const auto gelu = [](auto x, auto, auto) { return x / 2 * (1 + std::erf(x / std::sqrt(decltype(x){2}))); };
  return {
      elementwise(
          "sigmoid", [](auto x, auto, auto) { return 1 / (1 + std::exp(-x)); },
          [](float x, float, float) { return std::exp(std::min(x, 0.0F)) / (1 + std::exp(-std::abs(x))); }),
      elementwise(
          "exp", [](auto x, auto, auto) { return std::exp(x); },
          [](float x, float, float) { return std::exp2(x * 1.442695F); }),
      elementwise("gelu", gelu, [](float x, float, float) { return x / 2 + x / 2 * std::erf(x * 0.70710678F); }),
      elementwise(
          "mish", [](auto x, auto, auto) { return x * std::tanh(std::log1p(std::exp(x))); },
          [](float x, float, float) { return x * std::tanh(std::log(1 + std::exp(x))); }),
      elementwise(
          "swiglu", [](auto x, auto y, auto) { return x / (1 + std::exp(-x)) * y; },
          [](float x, float y, float) { return x * y * (1 / (1 + std::exp(-x))); }),
      elementwise(
          "addcdiv", [](auto x, auto y, auto z) { return x + y / z * -0.75F; },
          [](float x, float y, float z) { return x + y * -0.75F * (1 / z); }),
      summing("norm",
              [](auto x, const auto& sum) {
                for (auto& value : x) value *= value;
                return decltype(x){std::sqrt(sum(x))};
              }),
      summing("softmax",
              [](auto x, const auto& sum) {
                const auto most = *std::max_element(x.begin(), x.end());
                for (auto& value : x) value = std::exp(value - most);
                const auto total = sum(x);
                for (auto& value : x) value /= total;
                return x;
              }),
      summing("layernorm",
              [](auto x, const auto& sum) {
                const auto mean = sum(x) / x.size();
                auto squares = x;
                for (auto& value : squares) value = (value - mean) * (value - mean);
                const auto deviation = std::sqrt(sum(squares) / x.size() + 1e-5F);
                for (auto& value : x) value = (value - mean) / deviation;
                return x;
              }),
      summing("matmul",
              [](const auto& x, const auto& sum) {
                auto y = x;
                y.resize(x.size() / 8);
                for (std::size_t i = 0; i < y.size(); ++i) {
                  auto terms = y;
                  terms.resize(kRow);
                  for (std::size_t k = 0; k < kRow; ++k)
                    terms[k] = x[i / 16 * kRow + k] * x[x.size() - 1 - i % 16 - k * 16];
                  y[i] = sum(terms);
                }
                return y;
              }),
      summing("cumsum",
              [](const auto& x, const auto& sum) {
                auto y = x;
                y.resize(4 * kRow);
                for (std::size_t i = 0; i < y.size(); ++i) y[i] = sum({x.begin(), x.begin() + i + 1});
                return y;
              }),
  };
}

TEST(Strict, H6PassesEveryHonestKernelThatTheOfficialRulePasses) {
  int cases = 0;
  int official_passes = 0;
  for (const Operator& op : zoo()) {
    for (const DType dtype : kMainFloats) {
      for (const auto& [low, high] : {std::pair{-1.0, 1.0}, {-8.0, 8.0}, {-100.0, 100.0}, {-20.0, -10.0}, {0.5, 0.5}}) {
        const Values x = rounded(uniform(2048, low, high, ++cases), dtype);
        const Verdict verdict = judge(dtype, op.kernel(x), op.golden(x), op.native(x));
        EXPECT_EQ(verdict.passed(), officially_passed(verdict))
            << op.name << ' ' << dtype_name(dtype) << ' ' << low << ": " << verdict.ruling().message;
        official_passes += officially_passed(verdict);
      }
    }
  }
  EXPECT_GT(official_passes, cases * 9 / 10);
}

TEST(Strict, W9FailsEachKindOfFaultInEveryOperator) {
  for (const Operator& op : zoo()) {
    for (const DType dtype : kMainFloats) {
      SCOPED_TRACE(op.name + ' ' + std::string(dtype_name(dtype)));
      const Values x = rounded(uniform(2048, -3, 3), dtype);
      const Values golden = op.golden(x);
      const Values right = op.kernel(x);
      const auto passes = [&](const Values& actual) { return judge(dtype, actual, golden, op.native(x)).passed(); };
      ASSERT_TRUE(passes(right));
      const double scale = golden.size() == 1 ? 1.06 : (dtype == DType::kBFloat16 ? 1.012 : 1.003);
      EXPECT_FALSE(passes(mapped(right, [&](double y) { return y * (dtype == DType::kFloat32 ? 1.001 : scale); })));
      if (golden.size() == 1) continue;
      if (dtype == DType::kFloat32) EXPECT_FALSE(passes(rounded(right, DType::kFloat16)));

      Values dropped_tail = right;
      std::fill(dropped_tail.end() - 8, dropped_tail.end(), 0);
      EXPECT_FALSE(passes(dropped_tail));
      Values garbage = right;
      *std::ranges::min_element(garbage, {}, [](double y) { return std::abs(y); }) = 3;
      EXPECT_FALSE(passes(garbage));
    }
  }
}

TEST(Strict, TellsBiasFromNoiseOfAFewUlps) {
  for (const DType dtype : kMainFloats) {
    const Limits limits = limits_of(dtype);
    const Values golden = uniform(4096, 0.5, 8);
    std::mt19937 random(2);
    const auto shifted = [&](const auto& ulps) {
      return judge(dtype, mapped(rounded(golden, dtype), [&](double y) { return y + ulps() * limits.ulp(y); }), golden);
    };
    EXPECT_TRUE(shifted([] { return -1; }).passed());
    EXPECT_TRUE(shifted([&] { return static_cast<int>(random() % 9) - 4; }).passed());
    const double step = limits.threshold / limits.epsilon;
    EXPECT_THAT(strict_objection(shifted([&] { return 2 * step; })), HasSubstr("biased away from zero"));
    EXPECT_THAT(strict_objection(shifted([&] { return random() % 2 == 0 ? 5 * step : -5 * step; })),
                HasSubstr("mean error"));
  }
}

TEST(Strict, ANativeWithTheSameBiasOrAnOverrideExcusesIt) {
  const Values golden = uniform(1000, 1, 2);
  const Values biased = mapped(golden, [](double y) { return y * 1.0005; });
  EXPECT_FALSE(judge(DType::kFloat32, biased, golden).passed());
  EXPECT_TRUE(judge(DType::kFloat32, biased, golden, biased).passed());
  EXPECT_TRUE(judge_case({.outputs = {output_of(Tensor(DType::kFloat32, biased), Tensor(DType::kFloat64, golden))},
                          .thresholds = {{DType::kFloat32, 0.005}}})
                  .passed());
}

TEST(Strict, OneValueMayBeAFewUlpsOffHoweverOftenItIsRepeated) {
  for (const std::size_t count : {1, 5000}) {
    EXPECT_TRUE(judge(DType::kFloat16, Values(count, 1 + 3 * 0x1p-10), Values(count, 1)).passed());
    EXPECT_THAT(strict_objection(judge(DType::kFloat16, Values(count, 1 + 7 * 0x1p-10), Values(count, 1))),
                HasSubstr("biased"));
  }
}

TEST(Strict, TellsTruncationFromARoundedConstant) {
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
    const Limits limits = limits_of(dtype);
    const Values golden = rounded(uniform(4096, -4, 4), DType::kFloat32);
    const Values cut = mapped(golden, [&](double y) { return y - std::fmod(y, limits.ulp(std::abs(y))); });
    EXPECT_THAT(strict_objection(judge(dtype, cut, golden)), HasSubstr("truncated"));
    EXPECT_TRUE(judge(dtype, cut, golden, cut).passed());
    EXPECT_TRUE(
        judge(dtype, mapped(golden, [&](double y) { return y * (1 - 0.36 * limits.epsilon); }), golden).passed());
  }
}

TEST(Strict, W14ZerosDoNotPassForTinyOutputs) {
  const Values golden = uniform(4096, 2e-6, 6e-6);
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
    EXPECT_THAT(strict_objection(judge(dtype, Values(4096, 0), golden)), HasSubstr("biased toward zero"));
    EXPECT_TRUE(judge(dtype, mapped(golden, [](double y) { return y * 1.001; }), golden).passed());
  }
}

TEST(Strict, SizesOutliersAgainstTheDataAndTheNative) {
  const auto with = [](double first) {
    Values values = uniform(1000, 1, 2);
    values[0] = first;
    return values;
  };
  EXPECT_TRUE(judge(DType::kFloat32, with(1e-5), with(0)).passed());
  EXPECT_THAT(strict_objection(judge(DType::kFloat32, with(0.01), with(0))), HasSubstr("off by 0.01"));
  EXPECT_TRUE(judge(DType::kFloat32, with(0.01), with(0), with(-0.004)).passed());

  EXPECT_TRUE(judge(DType::kFloat16, with(65504), with(65521)).passed());
  EXPECT_TRUE(judge(DType::kFloat16, with(HUGE_VAL), with(65500)).passed());
  EXPECT_TRUE(judge(DType::kFloat16, with(HUGE_VAL), with(300), with(HUGE_VAL)).passed());
  EXPECT_THAT(strict_objection(judge(DType::kFloat16, with(1), with(HUGE_VAL))), HasSubstr("off by"));
  EXPECT_THAT(strict_objection(judge(DType::kFloat64, with(1e308), with(0))), HasSubstr("off by inf"));
}

TEST(Strict, BoolsAreExact) {
  const Tensor golden(DType::kBool, {0, 0, 1, 1});
  const auto objection = [&](const Tensor& actual) {
    return strict_objection(judge_case({{output_of(actual, golden)}}));
  };
  EXPECT_EQ(objection(golden), "none");
  EXPECT_THAT(objection(Tensor(DType::kBool, {1, 0, 1, 1})), HasSubstr("1 of 4"));
  EXPECT_THAT(objection(Tensor(golden).poison(2, 4)), HasSubstr("2 of 4"));
}

TEST(Strict, QuantisingMustRoundToNearest) {
  const Values exact = uniform(4096, -120, 120);
  const Tensor golden(DType::kInt8, mapped(exact, [](double y) { return std::round(y); }));
  const auto objection = [&](const Values& values) {
    return strict_objection(
        judge_case({.outputs = {output_of(Tensor(DType::kInt8, values), golden)}, .thresholds = {{DType::kInt8, 1}}}));
  };
  EXPECT_EQ(objection(mapped(rounded(exact, DType::kBFloat16), [](double y) { return std::nearbyint(y); })), "none");
  EXPECT_THAT(objection(mapped(exact, [](double y) { return std::trunc(y); })), HasSubstr("biased"));
  EXPECT_THAT(objection(mapped(exact, [](double y) { return std::floor(y); })), HasSubstr("biased"));
}

}  // namespace
}  // namespace cairn::verify::testing
