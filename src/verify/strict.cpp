// docs/precision.md states this rule and gives the reason for each number.
#include "verify/strict.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "tensor/convert.h"
#include "verify/cann_bench.h"

namespace cairn::verify {
namespace {

constexpr double kOutlierPerNativeOutlier = 8;
constexpr double kOutlierThresholdsOfScale = 4;
constexpr double kBiasUlps = 1.25;
constexpr double kMeanErrorUlps = 3;
constexpr double kErrorPerNativeError = 2;
constexpr double kStandardErrors = 3;
constexpr double kIntegerBiasPerTolerance = 0.25;

/// The absolute error left where float32 terms of up to about 16 cancel, as in 1 + erf(x) or ln(1 + e^x).
constexpr double kFloat32Noise = 0x1p-20;

/// How far a mean over so many elements may stray by chance, in units of one element's error.
double chance(double elements) { return kStandardErrors / std::sqrt(elements); }

/// The absolute error that rounding of larger terms may leave in an element that has cancelled.
double outlier_bound(const FloatTally& tally, const Limits& limits) {
  const double scale = tally.kept > 0 ? tally.magnitude_sum / tally.kept : 0;
  const double from_scale = std::min(kOutlierThresholdsOfScale * limits.threshold * scale, limits.cancellation_bound);
  return std::max(
      {limits.small_error, kFloat32Noise, from_scale, kOutlierPerNativeOutlier * tally.native.worst_outlier});
}

/// Calls `visit(index)` on elements spread over the tensor, until it returns false.
template <class Visit>
void sample(const TensorView& view, const Visit& visit) {
  constexpr std::uint64_t kSamples = 1024;
  const std::uint64_t count = view.elements();
  for (std::uint64_t index = 0; index < count && visit(index);) index += (count / kSamples) | 1;
}

/// Equal elements repeat one rounding error, so only distinct ones are independent. Infinite if there are many.
double count_distinct(const TensorView& golden) {
  constexpr std::size_t kMany = 16;
  std::set<float> seen;
  sample(golden, [&](std::uint64_t index) {
    if (const auto value = read_element<float>(golden, index); !std::isnan(value)) seen.insert(value);
    return seen.size() < kMany;
  });
  return seen.size() < kMany ? std::max<double>(seen.size(), 1) : HUGE_VAL;
}

Finding check_means(const TensorView& golden, const FloatTally& tally, const Limits& limits) {
  if (tally.weight_sum == 0) return {};
  const double typical_weight = tally.weight_square_sum / tally.weight_sum;
  const double elements = tally.weight_sum / typical_weight;
  const double native_mean = tally.native.absolute_sum / tally.weight_sum;
  const double ulp = limits.epsilon * (1 + chance(std::min(elements, count_distinct(golden))));
  const auto base_limit = [&](double ulps) {
    return std::max(limits.threshold * (1 + chance(elements)), ulps * ulp) +
           chance(elements) * (native_mean + kFloat32Noise / typical_weight);
  };
  const Tolerance noticeable{.relative = std::max(limits.threshold, limits.epsilon) / 2};

  const double bias = tally.actual.signed_sum / tally.weight_sum;
  const double bias_limit =
      base_limit(kBiasUlps) + kErrorPerNativeError * std::abs(tally.native.signed_sum) / tally.weight_sum;
  if (std::abs(bias) > bias_limit) {
    return {wrong_values(fmt::format("the values are biased {} zero by {:.4g} ULP on average ({:.4g} allowed)",
                                     bias > 0 ? "away from" : "toward", std::abs(bias) / limits.epsilon,
                                     bias_limit / limits.epsilon)),
            noticeable};
  }
  const double mean = tally.actual.absolute_sum / tally.weight_sum;
  const double mean_limit = base_limit(kMeanErrorUlps) + kErrorPerNativeError * native_mean +
                            std::min(kFloat32Noise, limits.small_error) / typical_weight;
  if (mean <= mean_limit) return {};
  return {wrong_values(fmt::format("the mean error is {:.4g} ULP ({:.4g} allowed)", mean / limits.epsilon,
                                   mean_limit / limits.epsilon)),
          noticeable};
}

/// True if `values` are the golden cut toward zero. Samples the distinct goldens that lie between two values of
/// the dtype: a bias of the same size from a rounded constant does not follow their fractions so closely.
bool is_truncated(const TensorView& values, const TensorView& golden, const Limits& limits) {
  constexpr int kLeastEachWay = 64;
  constexpr int kMostExceptions = 8;
  std::set<float> seen;
  int nearest_is_above = 0;
  int exceptions = 0;
  sample(golden, [&](std::uint64_t index) {
    const auto exact = read_element<float>(golden, index);
    const double magnitude = std::abs(exact);
    if (!(magnitude >= limits.least_normal && magnitude < limits.largest)) return true;
    const double step = limits.ulp(magnitude);
    const double excess = std::fmod(magnitude, step);
    if (excess == 0 || !seen.insert(exact).second) return true;
    nearest_is_above += excess > step / 2;
    exceptions += read_element<double>(values, index) != std::copysign(magnitude - excess, exact);
    return exceptions <= kMostExceptions;
  });
  const int sampled = static_cast<int>(seen.size());
  return std::min(nearest_is_above, sampled - nearest_is_above) >= kLeastEachWay &&
         exceptions <= std::min(sampled / 128, kMostExceptions);
}

Finding check_truncation(const Operands& operands, const FloatTally& tally, const Limits& limits) {
  // Truncation errs toward zero only, so most outputs need no sample.
  if (element_bytes(operands.actual.dtype) > 2 || tally.actual.signed_sum >= -0.9 * tally.actual.absolute_sum ||
      !is_truncated(operands.actual, operands.golden, limits) ||
      (operands.native != nullptr && is_truncated(*operands.native, operands.golden, limits))) {
    return {};
  }
  return {wrong_values(
              fmt::format("the values are truncated to {}, not rounded to nearest", dtype_name(operands.actual.dtype))),
          Tolerance{}};
}

}  // namespace

Finding strict_floats(const Finding& official, const Operands& operands, const FloatTally& tally,
                      const Limits& limits) {
  if (operands.actual.dtype == DType::kBool) {
    const Finding exact =
        bits_differ(count_different_bits(operands.actual, operands.golden), operands.actual.elements());
    return exact.ruling.passed() ? official : exact;
  }
  const double bound = outlier_bound(tally, limits);
  const Tolerance beyond_noise{kThresholdsPerError * limits.threshold, bound};
  const bool has_outlier = tally.actual.worst_outlier > bound;
  if (!official.ruling.passed()) {
    // Where it can, the diagnosis leaves out the noise that the native has too.
    const bool gross = has_outlier || tally.nan_mismatches > 0 || tally.opposite_infinities > 0;
    return {official.ruling, gross ? beyond_noise : official.tolerance};
  }
  if (has_outlier) {
    return {wrong_values(fmt::format("an element is off by {:.3g}, more than the {:.3g} that rounding can explain",
                                     tally.actual.worst_outlier, bound)),
            beyond_noise};
  }
  const Finding means = check_means(operands.golden, tally, limits);
  return means.ruling.passed() ? check_truncation(operands, tally, limits) : means;
}

Finding strict_integers(const Finding& official, const Operands& operands, const IntegerTally& tally,
                        double tolerance) {
  const std::uint64_t count = operands.actual.elements();
  if (!official.ruling.passed()) return official;
  if (tally.beyond_tolerance > 0) return integers_differ(tally.beyond_tolerance, count, tolerance);
  if (tally.fractional_goldens > 0 && tolerance < 1) {
    return {wrong_values(fmt::format("the output is {}, but {} of {} golden values are not whole numbers",
                                     dtype_name(operands.actual.dtype), tally.fractional_goldens, count))};
  }
  if (tally.max_difference == 0) return {};

  const double bias = std::max(std::abs(tally.signed_sum), std::abs(tally.outward_sum)) / count;
  double limit = kIntegerBiasPerTolerance * tolerance * (1 + chance(count));
  if (bias > limit && operands.native != nullptr) {
    limit += kErrorPerNativeError * scan_integers(*operands.native, operands.golden, tolerance).absolute_sum / count;
  }
  if (bias <= limit) return {};
  return {wrong_values(fmt::format("the values are biased by {:.3g} on average ({:.3g} allowed)", bias, limit)),
          Tolerance{}};
}

}  // namespace cairn::verify
