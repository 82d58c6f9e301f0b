// The element-wise functions against the C library in long double, or their plain formula.
#include "cairn/tiling/math.h"

#include <hwy/targets.h>

#include <numbers>

#include "highlevel/math_harness.h"

namespace cairn::testing::elementwise {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Form 0 takes sharedTmpBuffer, and form 1 the stack buffer.
using Invoke = void (*)(const Tensors& t, std::uint32_t n, int form);

struct Function {
  const char* name;
  Invoke on_float;
  Invoke on_half;
  Real (*reference)(Real a, Real b);
  double low, high;      ///< Of both sources.
  double ulps;           ///< The error allowed, in units of the last place of the result or of `least`,
  double least = 0;      ///< whichever is larger.
  double half_ulps = 1;  ///< More where the steps are in half.
};

// clang-format off
#define CALL_AS(T, with_tmp, without) [](const Tensors& t, [[maybe_unused]] std::uint32_t n, int form) { \
    using Type [[maybe_unused]] = T; \
    [[maybe_unused]] const auto y = t.at<T>(0), a = t.at<T>(1), b = t.at<T>(2); \
    if (form == 0) { with_tmp; } else { without; } }
#define FORMS(name, with_tmp, without, formula) #name, CALL_AS(float, with_tmp, without), CALL_AS(half, with_tmp, without), \
    []([[maybe_unused]] Real a, [[maybe_unused]] Real b) -> Real { return formula; }
#define UNARY(name, formula) FORMS(name, name(y, a, t.tmp, n), name(y, a, n), formula)
#define WHOLE(name, formula) FORMS(name, name(y, a, t.tmp, n), name(y, a), formula)
#define BINARY(name, formula) FORMS(name, name(y, a, b, t.tmp, n), name(y, a, b), formula)
// clang-format on

Real gelu(Real x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi_v<Real>) * (x + 0.044715L * x * x * x)));
}
Real logistic(Real x) { return 1 / (1 + std::exp(-x)); }

Real parabolic_gelu(Real x) {
  const Real gap = std::min(std::abs(0.7071L * x), 1.769L) - 1.769L;
  return x * (std::copysign(1.0L, x) * (0.5L - 0.1444L * gap * gap) + 0.5L);
}

/// The slope of lgamma, by a difference of the fourth order.
Real digamma(Real x) {
  const Real h = 1e-3L * (x > 0 ? x : std::abs(x - std::round(x)));
  const auto rise = [&](Real step) { return std::lgamma(x + step) - std::lgamma(x - step); };
  return h == 0 ? kNan : (8 * rise(h) - rise(2 * h)) / (12 * h);
}

const Function kFunctions[] = {
    {WHOLE(Acos, std::acos(a)), -1, 1, 1},
    {WHOLE(Acosh, std::acosh(a)), 1, 1000, 1},
    {WHOLE(Asin, std::asin(a)), -1, 1, 1},
    {WHOLE(Asinh, std::asinh(a)), -100, 100, 1},
    {WHOLE(Atan, std::atan(a)), -20, 20, 1},
    {WHOLE(Atanh, std::atanh(a)), 0.002, 0.98, 1},
    {WHOLE(Cos, std::cos(a)), -60000, 60000, 1},
    {WHOLE(Cos, std::cos(a)), -7, 7, 1},
    {WHOLE(Cosh, std::cosh(a)), -10, 10, 1},
    {UNARY(Digamma, digamma(a)), -6, 30, 1, 1},
    {WHOLE(Erf, std::erf(a)), -5, 5, 1},
    {WHOLE(Erf, std::erf(a)), -0.01, 0.01, 1},
    {WHOLE(Erfc, std::erfc(a)), -4, 9, 1},
    {UNARY(Lgamma, std::lgamma(a)), -6, 100, 1},
    {WHOLE(Sin, std::sin(a)), -60000, 60000, 1},
    {WHOLE(Sin, std::sin(a)), -7, 7, 1},
    {WHOLE(Sinh, std::sinh(a)), -10, 10, 1},
    {WHOLE(Tan, std::tan(a)), -100, 100, 1},
    {BINARY(Power, std::pow(a, b)), 0.1, 5, 24},
    {FORMS(Power, Power(y, a, Type(3), t.tmp, n), Power(y, a, Type(3)), a* a* a), -9, 9, 24, 1},
    {FORMS(Power, Power(y, Type(2), b, t.tmp), Power(y, Type(2), b, n), std::exp2(b)), -9, 9, 24},
    {UNARY(Ceil, std::ceil(a)), -9, 9, 0, 0, 0},
    {UNARY(Floor, std::floor(a)), -9, 9, 0, 0, 0},
    {UNARY(Round, std::rint(a)), -900, 900, 0, 0, 0},
    {WHOLE(Trunc, std::trunc(a)), -9, 9, 0, 0, 0},
    {WHOLE(Frac, a - std::trunc(a)), -9, 9, 0, 0, 0},
    {WHOLE(Sign, (a > 0) - (a < 0)), -9, 9, 0, 0, 0},
    {BINARY(Fmod, std::fmod(a, b)), 1, 9, 1, 8},
    {FORMS(ClampMax, ClampMax(y, a, t.tmp, 2, n), ClampMax(y, a, 2, n), std::min(a, 2.0L)), -9, 9, 0, 0, 0},
    {FORMS(ClampMin, ClampMin(y, a, t.tmp, 2, n), ClampMin(y, a, 2, n), std::max(a, 2.0L)), -9, 9, 0, 0, 0},
    {FORMS(Exp, (Exp<Type, 12>(y, a, t.tmp, n)), (Exp<Type, 0>(y, a, n)), std::exp(a)), -10, 10, 8},
    {FORMS(Exp, (Exp<Type, 2>(y, a, t.tmp, n)), (Exp<Type, 2>(y, a, n)), 1 + a + a * a / 2), 0, 0.99, 2},
    {FORMS(Log, Log(y, a, n), Log(y, a), std::log(a)), 0.01, 99, 1},
    {FORMS(Log10, Log10(y, a, n), Log10(y, a), std::log10(a)), 0.01, 99, 3, 0, 3},
    {WHOLE(Log2, std::log2(a)), 0.01, 99, 3},
    {FORMS(Axpy, Axpy(y, a, 3, t.tmp, n), Axpy(y, a, Type(3), t.tmp, n), 3 * a + 77), -9, 9, 1},
    {WHOLE(Tanh, std::tanh(a)), -12, 12, 2, 1},
    {WHOLE(Sigmoid, logistic(a)), -9, 9, 4, 0, 3},
    {FORMS(Silu, Silu(y, a, n), Swish(y, a, n, 1), logistic(a) * a), -9, 9, 4, 0, 3},
    {FORMS(Swish, Swish(y, a, n, 0.5), Swish(y, a, n, Type(0.5)), logistic(a / 2) * a), -9, 9, 4, 0, 3},
    {UNARY(Gelu, gelu(a)), -6, 6, 3, 1, 2},
    {FORMS(Gelu, (Gelu<Type, true>(y, a, t.tmp, n)), (Gelu<Type, true>(y, a, n)), gelu(a)), -3, 3, 32, 0, 0.51},
    {UNARY(FasterGelu, a* logistic(1.702L * a)), -6, 6, 3, 1, 2},
    {UNARY(FasterGeluV2, parabolic_gelu(a)), -6, 6, 3, 1, 2},
    {BINARY(GeGLU, a* gelu(b)), -3, 3, 8, 1},
    {FORMS(ReGlu, ReGlu(y, a, b, t.tmp, n), ReGlu(y, a, b, n), a* std::max(b, 0.0L)), -9, 9, 0.5, 0, 0.5},
    {FORMS(SwiGLU, SwiGLU(y, a, b, 2, t.tmp, n), SwiGLU(y, a, b, 2), a* b* logistic(2 * b)), -4, 4, 6},
};

Real ulp_of(Element type, Real size) {
  const int lowest = 1 - exponent_bias(type);
  return std::ldexp(1.0L, std::max(size == 0 ? lowest : std::ilogb(size), lowest) - fraction_bits(type));
}

void expect_close(const Function& function, const Values& a, const Values& b, std::uint32_t scratch_bytes, int form,
                  bool allows_warnings = false) {
  const std::size_t count = a.values.size();
  SCOPED_TRACE(::testing::Message() << function.name << " of " << count << ' ' << element_name(a.type) << ", form "
                                    << form);
  const bool is_half = a.type == Element::kHalf;
  const Result result = run({filled(a.type, count + 3), a, b}, scratch_bytes, [&](const Tensors& t) {
    (is_half ? function.on_half : function.on_float)(t, count, form);
  });
  if (!allows_warnings) ASSERT_THAT(result.outcome, is_clean());
  for (std::size_t i = 0; i < count; ++i) {
    const Real expected = function.reference(a.values[i], b.values[i]), actual = result.values[i];
    if (actual == rounded(a.type, expected) || (std::isnan(actual) && std::isnan(expected))) continue;
    const Real unit = ulp_of(a.type, std::max<Real>(std::abs(expected), function.least));
    ASSERT_LE(std::abs(actual - expected) / unit, is_half ? function.half_ulps : function.ulps)
        << "at " << a.values[i] << ", " << b.values[i] << ": " << actual << " instead of " << expected;
  }
  EXPECT_EQ(result.values[count], 77) << "it wrote past its count";
}

TEST(Math, EachFunctionMatchesItsReference) {
  std::mt19937_64 random(1);
  for (const Function& function : kFunctions) {
    for (const Element type : {Element::kFloat, Element::kHalf}) {
      for (const int form : {0, 1}) {
        const std::size_t count = 1 + random() % 700;
        expect_close(function, random_values(type, count, function.low, function.high, random),
                     random_values(type, count, function.low, function.high, random), 1024 + random() % 4096, form);
      }
    }
  }
}

TEST(Math, SimdLoopsAreRightOnEachTarget) {
  constexpr std::string_view kSimd[] = {"Sin", "Cos", "Erf", "Power"};
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937_64 random(2);
    for (const Function& function : kFunctions) {
      if (std::ranges::count(kSimd, function.name) == 0) continue;
      const Values values = random_values(Element::kFloat, 1000, function.low, function.high, random);
      expect_close(function, values, values, 4096, 0);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Math, SpecialValuesFollowTheCLibrary) {
  const std::vector<Real> special = {0, -0.0L, kInf, -kInf, kNan, 1, -1, -2, 0.5, 0x1p100L, -0x1p100L, 0x1p-140L};
  Values a, b;
  for (const Real first : special) {
    for (const Real second : special) {
      a.values.push_back(first);
      b.values.push_back(second);
    }
  }
  for (const std::string_view name :
       {"Acos", "Acosh", "Asinh", "Atan",  "Atanh", "Cos",  "Cosh", "Erf", "Erfc", "Lgamma", "Sin",     "Sinh",
        "Tan",  "Ceil",  "Floor", "Round", "Trunc", "Sign", "Exp",  "Log", "Log2", "Tanh",   "Sigmoid", "Power"}) {
    Function function = *std::ranges::find(kFunctions, name, &Function::name);
    if (name == "Power") function.ulps = 128;  // The error grows with y ln x.
    expect_close(function, a, b, 4096, 0, true);
  }
}

TEST(Math, ATileLongerThanAPassIsComputedWhole) {
  std::mt19937_64 random(3);
  for (const std::string_view name : {"Exp", "Fmod"}) {
    const Function& function = *std::ranges::find(kFunctions, name, &Function::name);
    const Values values = random_values(Element::kHalf, 17000, 1, 9, random);
    expect_close(function, values, random_values(Element::kHalf, 17000, 1, 9, random), 80 << 10, name == "Exp" ? 0 : 1);
  }
}

TEST(Math, HalfOverflowsWhereTheStepsAreInHalf) {
  const auto sigmoid_of = [](Element type) {
    return run({filled(type, 1), filled(type, 1, -12)}, 256,
               [&](const Tensors& t) {
                 type == Element::kHalf ? Sigmoid(t.at<half>(0), t.at<half>(1))
                                        : Sigmoid(t.at<float>(0), t.at<float>(1));
               })
        .values[0];
  };
  EXPECT_EQ(sigmoid_of(Element::kHalf), 0);  // e^12 is infinite as a half, though the result is a subnormal one.
  EXPECT_NEAR(sigmoid_of(Element::kFloat), 6.1441746e-6, 1e-11);
}

TEST(Math, MixedAndIntegerTypes) {
  const Values base{Element::kInt32, {2, -3, 7, 0, 5, -1, -1, 1, 3}},
      exponent{Element::kInt32, {10, 3, 0, 0, -1, -3, -2, -5, 21}};
  const auto power = [](const Tensors& t) { Power(t.at<int>(0), t.at<int>(1), t.at<int>(2)); };
  EXPECT_THAT(run({base, base, exponent}, 0, power).values,
              ElementsAre(1024, -27, 1, 1, 0, -1, 1, 1, 10460353203 % (1LL << 32)));

  const Values left{Element::kInt16, {3, -1, 0x1234}}, right{Element::kInt16, {5, 0xFF, 0x1234}};
  const auto exclusive = [](const Tensors& t) { Xor(t.at<short>(0), t.at<short>(1), t.at<short>(2)); };
  EXPECT_THAT(run({left, left, right}, 0, exclusive).values, ElementsAre(6, -256, 0));

  const auto axpy = [](const Tensors& t) { Axpy(t.at<float>(0), t.at<half>(1), 2047, t.tmp, 1); };
  EXPECT_THAT(run({filled(Element::kFloat, 1, 1), filled(Element::kHalf, 1, 2047)}, 512, axpy).values,
              ElementsAre(2047 * 2047 + 1));

  const Values gates{Element::kBFloat16, {-2, 3}};
  const auto reglu = [](const Tensors& t) { ReGlu(t.at<bfloat16_t>(0), t.at<bfloat16_t>(1), t.at<bfloat16_t>(1), 2); };
  EXPECT_THAT(run({gates, gates}, 0, reglu).values, ElementsAre(0, 9));
}

TEST(Math, ArangeCountsOnFromItsFirstValue) {
  std::mt19937_64 random(4);
  for (const int count : {1, 7, 8, 17, 64, 129, 1 + static_cast<int>(random() % 600)}) {
    const auto expect = [&](Element type, const std::function<void(const Tensors&)>& call) {
      std::vector<Real> expected(count + 1, 77);
      for (int i = 0; i < count; ++i) expected[i] = -5 + 3 * i;
      const Result result = run({filled(type, count + 1)}, 0, call);
      EXPECT_THAT(result.outcome, is_clean());
      EXPECT_EQ(result.values, expected) << element_name(type);
    };
    expect(Element::kInt16, [&](const Tensors& t) { Arange<short>(t.at<short>(0), -5, 3, count); });
    expect(Element::kInt32, [&](const Tensors& t) { ArithProgression(t.at<int>(0), -5, 3, count); });
    expect(Element::kHalf, [&](const Tensors& t) { Arange<half>(t.at<half>(0), -5, 3, count); });
    expect(Element::kFloat, [&](const Tensors& t) { Arange(t.at<float>(0), -5.0F, 3.0F, count); });
  }
}

constexpr CumSumConfig kDownColumns{false, false, true};

TEST(Math, CumSumAddsInOrderAsFloat) {
  std::mt19937_64 random(5);
  for (int round = 0; round < 8; ++round) {
    const bool along_rows = round % 2 == 0, is_half = round % 4 < 2;
    const Element type = is_half ? Element::kHalf : Element::kFloat;
    const std::uint32_t rows = 1 + random() % 20, columns = 16 * (1 + random() % 5), count = rows * columns;
    const Values x = random_values(type, count, -9, 9, random);
    std::vector<Real> sums = x.values;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (along_rows ? i % columns != 0 : i >= columns)
        sums[i] = rounded(Element::kFloat, sums[i] + sums[i - (along_rows ? 1 : columns)]);
    }
    for (std::uint32_t i = 0; i < columns; ++i) sums.push_back(sums[count - columns + i]);
    for (Real& sum : sums) sum = rounded(type, sum);

    const Result result = run({filled(type, count + columns), x}, 1024, [&](const Tensors& t) {
      const auto sum_up = [&]<class T>(const LocalTensor<T>& y) {
        along_rows ? CumSum(y, y[count], t.at<T>(1), t.tmp, {rows, columns})
                   : CumSum<T, kDownColumns>(y, y[count], t.at<T>(1), {rows, columns});
      };
      is_half ? sum_up(t.at<half>(0)) : sum_up(t.at<float>(0));
    });
    EXPECT_THAT(result.outcome, is_clean());
    EXPECT_EQ(result.values, sums) << "round " << round;
  }
}

// The checks.

/// On a result, and a source of 1,024 floats.
Result run_on_floats(std::uint32_t scratch_bytes,
                     const std::function<void(LocalTensor<float>, LocalTensor<float>, LocalTensor<std::uint8_t>)>& call,
                     Real value = 0.5) {
  return run({filled(Element::kFloat, 1024), filled(Element::kFloat, 1024, value)}, scratch_bytes,
             [&](const Tensors& t) { call(t.at<float>(0), t.at<float>(1), t.tmp); });
}

#define FINDINGS(scratch_bytes, ...)                                                                                \
  findings_of(                                                                                                      \
      run_on_floats(scratch_bytes, []([[maybe_unused]] LocalTensor<float> y, [[maybe_unused]] LocalTensor<float> x, \
                                      [[maybe_unused]] LocalTensor<std::uint8_t> tmp) {                             \
        __VA_ARGS__;                                                                                                \
      }).outcome)

TEST(Scratch, MustBeLargeEnough) {
  EXPECT_THAT(FINDINGS(0, Sigmoid(y, x, tmp)),
              only("error scratch-size: Sigmoid: needs at least 256 bytes of scratch, but sharedTmpBuffer has 0"));
  EXPECT_THAT(FINDINGS(64, Sigmoid(y, x, tmp)), only("warning scratch-size"));
  EXPECT_THAT(FINDINGS(256, Sigmoid(y, x, tmp)), IsEmpty());
  EXPECT_THAT(FINDINGS(0, Floor(y, x, tmp, 1024)), IsEmpty());
  EXPECT_THAT(
      FINDINGS(196352 - 8192, Tanh(y, x)),
      only("error scratch-size: Tanh: needs at least 256 bytes of scratch, but the TPipe has only 0 of UB left"));
  EXPECT_THAT(FINDINGS(190000 - 8192, Tanh(y, x)), IsEmpty());
  EXPECT_THAT(FINDINGS(0, GetTPipePtr()->Destroy(), Tanh(y, x)),
              only("error scratch-size: Tanh: needs at least 256 bytes of scratch, but there is no TPipe"));
}

TEST(Scratch, MustBeApartFromTheOperands) {
  EXPECT_THAT(FINDINGS(0, Sigmoid(y, x, y.ReinterpretCast<std::uint8_t>())),
              only("error scratch-overlap: Sigmoid: sharedTmpBuffer overlaps a destination from its byte 0 on"));
  EXPECT_THAT(FINDINGS(0, Sigmoid(y, x, x.ReinterpretCast<std::uint8_t>())), only("warning scratch-overlap"));
  EXPECT_THAT(FINDINGS(0, Sigmoid(y, x[512], x.ReinterpretCast<std::uint8_t>(), 512)), IsEmpty());
  EXPECT_THAT(FINDINGS(4096, Sigmoid(y, x, tmp[4])), only("error misaligned: Sigmoid: sharedTmpBuffer"));
}

TEST(Scratch, IsUndefinedAfterwardsAsFarAsTheCallMayUseIt) {
  EXPECT_THAT(FINDINGS(4096, DataCopy(tmp.ReinterpretCast<float>(), x, 1024), Sigmoid(y, x, tmp, 512),
                       DataCopy(y, tmp.ReinterpretCast<float>(), 512)),
              only("error uninitialized-output: Sigmoid: leaves its own intermediate values"));
  EXPECT_THAT(FINDINGS(4096, DataCopy(tmp.ReinterpretCast<float>(), x, 1024), Sigmoid(y, x, tmp, 512),
                       DataCopy(y, tmp.ReinterpretCast<float>()[512], 512)),
              IsEmpty());
  EXPECT_THAT(FINDINGS(4096, (Sin<float, true>(y, x, tmp)), DataCopy(y, x, 1024)),
              only("error uninitialized-output: Sin: leaves its own"));
}

TEST(Scratch, IsWrittenOnTheVectorPipe) {
  const DeviceArray<std::uint8_t> other(std::vector<std::uint8_t>(256));
  const Result result = run_on_floats(256, [&](auto y, auto x, auto tmp) {
    Sigmoid(y, x, tmp);
    DataCopy(tmp, other.tensor(), 256);
  });
  EXPECT_THAT(findings_of(result.outcome),
              ElementsAre(::testing::ContainsRegex("error pipe-race: .*the Sigmoid at line")));
}

TEST(Scratch, ASmallOneCostsTime) {
  const auto time_with = [](std::uint32_t bytes) {
    return run_on_floats(bytes, [](auto y, auto x, auto tmp) { Tanh(y, x, tmp); }).outcome.launch.time_us;
  };
  EXPECT_GT(time_with(256), time_with(1024));
  EXPECT_GT(time_with(1024), time_with(4096));
  EXPECT_EQ(time_with(4096), time_with(8192));
}

TEST(Scratch, TheHostGivesTheSizesThatTheChecksUse) {
  std::uint32_t most = 0, least = 0;
  GetTanhMaxMinTmpSize(TensorShape{{4, 256}}, sizeof(float), false, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(4096U, 256U));
  GetTanhMaxMinTmpSize(TensorShape{{1LL << 40, 1LL << 10}}, sizeof(half), false, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(UINT32_MAX, 1024U));
}

TEST(MathChecks, OperandsAreCheckedUnderTheCallsName) {
  EXPECT_THAT(FINDINGS(8192, Erf(y, x, tmp, 2048)),
              ::testing::Contains(::testing::StartsWith("error out-of-bounds: Erf: src")));
  EXPECT_THAT(FINDINGS(4096, Gelu(y[1], x, tmp, 8)), only("error misaligned: Gelu: dst"));
  EXPECT_THAT(FINDINGS(4096, Gelu(y, x, tmp, -1)), only("error counter-overflow: Gelu"));
  EXPECT_THAT(FINDINGS(4096, CumSum(y, y[512], x, tmp, {4, 12})), only("error misaligned: CumSum: inner"));
}

TEST(MathChecks, WorkInPlaceIsJudgedByTheFunction) {
  EXPECT_THAT(FINDINGS(4096, Gelu(x, x, tmp, 1024)), IsEmpty());
  EXPECT_THAT(FINDINGS(4096, Silu(x, x, 1024)), only("error overlap: Silu"));
  const Result result = run_on_floats(4096, [](auto y, auto, auto tmp) { Sigmoid(y, y, tmp); });
  EXPECT_THAT(findings_of(result.outcome), only("warning overlap: Sigmoid"));
  EXPECT_THAT(result.values, ::testing::Each(1));
}

TEST(MathChecks, WarnsWhereTheChipIsLessPrecise) {
  const auto sine = [](auto y, auto x, auto tmp) { Sin(y, x, tmp); };
  EXPECT_THAT(findings_of(run_on_floats(4096, sine, 70000).outcome), only("warning input-range: Sin: src holds 70000"));
  EXPECT_THAT(FINDINGS(4096, (Gelu<float, false, true>(y, x, tmp, 8))), only("warning coarse-result"));
}

TEST(MathChecks, SomeFunctionsUseTheEndOfUb) {
  EXPECT_THAT(FINDINGS(190000 - 8192, Sign(y, x, tmp)), only("warning reserved-ub: Sign"));
  EXPECT_THAT(FINDINGS(190000 - 8192, Fmod(y, x, x, tmp)), IsEmpty());
}

TEST(MathChecks, UndefinedLanesStayInTheirPlace) {
  // The scratch's first block is written, and the rest is not.
#define FROM_HALF_WRITTEN(...) \
  FINDINGS(4096, const auto z = tmp.ReinterpretCast<float>(); DataCopy(z, x, 8); __VA_ARGS__)
  EXPECT_THAT(FROM_HALF_WRITTEN(Erf(x, z, 16); DataCopy(y, x, 8)), IsEmpty());
  EXPECT_THAT(FROM_HALF_WRITTEN(Erf(x, z, 16); DataCopy(y, x, 16)), only("error uninitialized-output: Erf: reads UB"));
  EXPECT_THAT(FROM_HALF_WRITTEN(Sign(x, z, 16); DataCopy(y, x, 8)), IsEmpty());
  EXPECT_THAT(FROM_HALF_WRITTEN(CumSum(x, x[512], z, {1, 16}); DataCopy(y, x, 8)), IsEmpty());
  EXPECT_THAT(FROM_HALF_WRITTEN(DataCopy(z[16], x, 8); CumSum(x, x[512], z, {1, 24}); DataCopy(y, x[16], 8)),
              only("error uninitialized-output: CumSum"));
}

TEST(MathChecks, StepsNeedNoAutomaticSync) {
  take_events();
  const auto kernel = [](const void*) {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 2048);
    const LocalTensor<half> x = buffer.Get<half>();
    Arange<half>(x, 0, 1, 200);
    Tanh(x[256], x, 200);
    Sin(x[512], x[256], 200);
    Fmod(x, x[256], x[512], 200);
  };
  const CairnLaunch call{
      .kernel = "unsynced", .file = __FILE__, .blocks = 1, .run_block = kernel, .auto_sync_off = true};
  cairnLaunch(&call);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
  EXPECT_THAT(emu::events_of<emu::Finding>(take_events()), IsEmpty());
}

TEST(MathChecks, ACubeCoreSkipsTheCall) {
  const auto kernel = [] {
    const LocalTensor<float> nowhere;
    if (is_cube_core()) Sigmoid(nowhere, nowhere, 8);
  };
  EXPECT_THAT(launch_on(CairnCoreType::kMixedOneToOne, kernel), is_clean());
}

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF_ARR(std::uint32_t, 3, values);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(std::uint32_t, first);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(std::uint32_t, last);
END_TILING_DATA_DEF;

TEST(HostTiling, AStructStartsAndEndsOnEightBytes) {
  constexpr std::uint32_t kValues[] = {2, 3, 4, 9};
  Outer tiling;
  tiling.set_first(1);
  tiling.inner.set_values(kValues);
  tiling.set_last(5);
  std::array<std::uint32_t, 9> words{};
  words.back() = 77;
  tiling.SaveToBuffer(words.data(), sizeof words);
  EXPECT_EQ(tiling.GetDataSize(), 32);
  using ::testing::_;
  EXPECT_THAT(words, ElementsAre(1, _, 2, 3, 4, _, 5, _, 77));
}

}  // namespace
}  // namespace cairn::testing::elementwise
