#include <hwy/targets.h>

#include "base/text.h"
#include "verify/compare_files.h"
#include "verify/fixtures.h"
#include "verify/limits.h"

namespace cairn::verify::testing {
namespace {

TEST(CannBench, ReproducesTheOfficialVectors) {
  const fs::path folder = cairn::testing::shared_dir() / "cann-bench/verdicts";
  if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
  int vectors = 0;
  for (const std::string& line : split(read_text_file(folder / "expected.csv"), '\n')) {
    if (!line.starts_with('v')) continue;
    SCOPED_TRACE(line);
    const std::vector<std::string> cells = split(line, ',');
    CompareRequest request{.files = {folder / cells[0]}};
    if (!cells[2].empty()) request.threshold = std::stod(cells[2]);
    const Verdict verdict = compare_files(request);
    EXPECT_EQ(officially_passed(verdict), cells[3] == "true");
    EXPECT_NEAR(verdict.statistics.mere, std::stod(cells[4]), 1e-12 * std::stod(cells[4]));
    EXPECT_NEAR(verdict.statistics.mare, std::stod(cells[5]), 1e-12 * std::stod(cells[5]));
    if (cells[3] == "false" || cells[6].starts_with("quirk:")) EXPECT_FALSE(verdict.passed());
    ++vectors;
  }
  EXPECT_EQ(vectors, 118);
}

struct Expected {
  bool passed = true;
  double mere = 0;
  double mare = 0;
  std::array<std::uint64_t, 6> errors{};  ///< Candidate and native, in the small, cancellation and normal regions.
};

/// The published rule, one element at a time. All three sides are already rounded, and agree on NaN.
Expected by_the_book(const Values& actual, const Values& golden, const Values& native, const Limits& limits) {
  Expected result;
  Values all;
  Values normal;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (std::isnan(golden[i]) || (std::isinf(actual[i]) && std::isinf(golden[i]))) continue;
    const double a = std::clamp(actual[i], -limits.largest, limits.largest);
    const double g = std::clamp(golden[i], -limits.largest, limits.largest);
    const auto relative = [&](double value) { return std::abs(value - g) / (std::abs(g) + 1e-7); };
    const bool cancels = std::abs(g) < limits.cancellation_bound && std::abs(a) < limits.cancellation_bound;
    const int region = std::abs(g) < limits.small_bound ? 0 : (cancels ? 1 : 2);
    const auto errs = [&](double value) {
      return region == 0 ? std::abs(value - g) > limits.small_error : relative(value) > 10 * limits.threshold;
    };
    result.errors[2 * region] += errs(a);
    result.errors[2 * region + 1] += errs(native[i]);
    all.push_back(relative(a));
    if (region == 2) normal.push_back(relative(a));
  }
  const auto report = [&](const Values& errors) {
    result.mere = result.mare = 0;
    for (const double error : errors) {
      result.mere += error / errors.size();
      result.mare = std::max(result.mare, error);
    }
  };
  report(all);
  if (result.mere < limits.threshold && result.mare < 10 * limits.threshold) return {true, result.mere, result.mare};
  const auto holds = [&](int region, std::uint64_t least) {
    return result.errors[2 * region] <= 2 * std::max(result.errors[2 * region + 1], least);
  };
  result.passed = holds(0, 1) && holds(1, 1) && holds(2, 0);
  if (result.passed || !holds(2, 0)) report(normal);
  return result;
}

/// Errors of every size, many of them right on a limit.
Values disturb(Values values, const Limits& limits, std::mt19937& random) {
  const unsigned rarity = 1U << (random() % 10);
  for (double& value : values) {
    if (random() % rarity != 0) continue;
    const double choices[] = {value * (1 + limits.threshold),
                              value + 10 * limits.threshold * (value + std::copysign(1e-7, value)),
                              value + limits.small_error,
                              std::isnan(value) ? value : -limits.small_error,
                              value * 2,
                              value * 1e-30};
    value = choices[random() % std::size(choices)];
  }
  return values;
}

TEST(CannBench, EveryTargetAgreesWithTheRuleOnRandomData) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(7);
    int passes = 0;
    for (int round = 0; round < 200; ++round) {
      SCOPED_TRACE(std::string(hwy::TargetName(target)) + " round " + std::to_string(round));
      const DType dtype = round % 4 == 3 ? DType::kFloat64 : kMainFloats[round % 4];
      const Limits limits = limits_of(dtype);
      Values golden = mapped(uniform(1 + random() % 2100, -1, 1, round),
                             [&](double value) { return std::ldexp(value, static_cast<int>(random() % 60) - 40); });
      golden[random() % golden.size()] = round % 3 == 0 ? NAN : 0;
      golden = rounded(golden, dtype);
      const Values actual = rounded(disturb(golden, limits, random), dtype);
      const Values native = rounded(disturb(golden, limits, random), dtype);

      const Expected expected = by_the_book(actual, golden, native, limits);
      const Verdict verdict = judge(dtype, actual, golden, native, Standard::kCannBench);
      const Statistics& got = verdict.statistics;
      EXPECT_EQ(verdict.passed(), expected.passed);
      EXPECT_NEAR(got.mere, expected.mere, 1e-12 * expected.mere);
      EXPECT_EQ(got.mare, expected.mare);
      EXPECT_EQ((std::array{got.small.errors, got.small.native_errors, got.cancellation.errors,
                            got.cancellation.native_errors, got.normal.errors, got.normal.native_errors}),
                expected.errors);
      EXPECT_TRUE(expected.passed || !verdict.rulings.at(Standard::kStrict).passed());
      passes += expected.passed;
    }
    EXPECT_TRUE(passes > 40 && passes < 160) << passes;
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(CannBench, NeitherThreadsNorANarrowedGoldenChangeTheResult) {
  const Values golden = uniform(300001, -2, 2);
  const Tensor actual(DType::kFloat16, mapped(golden, [](double value) { return value + 0.001; }));
  const auto report = [&](const char* threads, DType golden_dtype) {
    setenv("CAIRN_THREADS", threads, 1);
    const Json json = to_json(judge_case({{output_of(actual, Tensor(golden_dtype, golden))}}));
    unsetenv("CAIRN_THREADS");
    return dump_json(json);
  };
  const std::string expected = report("1", DType::kFloat64);
  EXPECT_EQ(report("5", DType::kFloat64), expected);
  EXPECT_EQ(report("2", DType::kFloat32), expected);
}

TEST(CannBench, IntegersAreExactAndOnlyTheOfficialDifferenceWraps) {
  for (const DType dtype : {DType::kInt8, DType::kUInt8, DType::kInt16, DType::kInt32, DType::kUInt32, DType::kInt64}) {
    const Tensor actual(dtype, {1, 5, 100, 7});
    const Tensor golden(dtype, {1, 6, 3, 7});
    const Verdict verdict = judge_case({.outputs = {output_of(actual, golden)}, .thresholds = {{dtype, 1}}});
    EXPECT_EQ(verdict.ruling().message, "y: 1 of 4 elements differ from the golden by more than 1");
    EXPECT_EQ(verdict.statistics.max_diff, 97);
    EXPECT_EQ(verdict.statistics.mean_diff, 24.5);
  }
  EXPECT_EQ(strict_objection(judge_case({{output_of(Tensor(DType::kInt64, {-0x1p63}), Tensor(DType::kInt64, {0}))}})),
            "y: 1 of 1 elements differ from the golden");
}

}  // namespace
}  // namespace cairn::verify::testing
