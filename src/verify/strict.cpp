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

/// A mean over few elements may be large by chance, so its limit widens.
double small_sample_factor(double elements) { return 1 + kStandardErrors / std::sqrt(elements); }

/// The absolute error that rounding of larger terms may leave in an element that has cancelled.
double outlier_bound(const FloatTally& tally, const Limits& limits) {
  const double scale = tally.kept > 0 ? tally.magnitude_sum / tally.kept : 0;
  const double from_scale = std::min(kOutlierThresholdsOfScale * limits.threshold * scale, limits.cancellation_bound);
  return std::max({limits.small_error, from_scale, kOutlierPerNativeOutlier * tally.native.worst_outlier});
}

Finding check_means(const FloatTally& tally, const Limits& limits) {
  if (tally.weight_sum == 0) return {};
  const double elements = tally.weight_sum * tally.weight_sum / tally.weight_square_sum;
  const double widening = small_sample_factor(elements);
  const double bias = tally.actual.signed_sum / tally.weight_sum;
  const double mean = tally.actual.absolute_sum / tally.weight_sum;
  const double native_bias = tally.native.signed_sum / tally.weight_sum;
  const double native_mean = tally.native.absolute_sum / tally.weight_sum;
  const Tolerance noticeable{.relative = std::max(limits.threshold, limits.epsilon) / 2};

  const double bias_limit = std::max(limits.threshold, kBiasUlps * limits.epsilon) * widening +
                            kErrorPerNativeError * std::abs(native_bias) + (widening - 1) * native_mean;
  if (std::abs(bias) > bias_limit) {
    return {wrong_values(fmt::format("the values are biased {} zero by {:.4g} ULP on average ({:.4g} allowed)",
                                     bias > 0 ? "away from" : "toward", std::abs(bias) / limits.epsilon,
                                     bias_limit / limits.epsilon)),
            noticeable};
  }
  const double mean_limit =
      std::max(limits.threshold, kMeanErrorUlps * limits.epsilon) * widening + kErrorPerNativeError * native_mean;
  if (mean > mean_limit) {
    return {wrong_values(fmt::format("the mean error is {:.4g} ULP ({:.4g} allowed)", mean / limits.epsilon,
                                     mean_limit / limits.epsilon)),
            noticeable};
  }
  return {};
}

/// True if `values` are the golden cut toward zero. Samples the distinct goldens that lie between two values of
/// the dtype: a bias of the same size from a rounded constant does not follow their fractions so closely.
bool is_truncated(const TensorView& values, const TensorView& golden, const Limits& limits) {
  constexpr std::uint64_t kSamples = 1024;
  constexpr int kLeastEachWay = 64;
  constexpr int kMostExceptions = 8;
  const std::uint64_t count = golden.elements();
  std::set<float> seen;
  int nearest_is_above = 0;
  int exceptions = 0;
  for (std::uint64_t index = 0; index < count && exceptions <= kMostExceptions; index += (count / kSamples) | 1) {
    const auto exact = read_element<float>(golden, index);
    const double magnitude = std::abs(exact);
    if (!(magnitude >= limits.least_normal && magnitude < limits.largest)) continue;
    const double step = limits.ulp(magnitude);
    const double excess = std::fmod(magnitude, step);
    if (excess == 0 || !seen.insert(exact).second) continue;
    nearest_is_above += excess > step / 2;
    exceptions += read_element<double>(values, index) != std::copysign(magnitude - excess, exact);
  }
  const int sampled = static_cast<int>(seen.size());
  return std::min(nearest_is_above, sampled - nearest_is_above) >= kLeastEachWay && exceptions <= sampled / 128;
}

Finding check_truncation(const Operands& operands, const FloatTally& tally, const Limits& limits) {
  // Truncation leaves a bias of half a step, so most outputs need no sample.
  if (element_bytes(operands.actual.dtype) > 2 || tally.actual.signed_sum >= -limits.epsilon / 4 * tally.weight_sum ||
      !is_truncated(operands.actual, operands.golden, limits) ||
      (operands.native != nullptr && is_truncated(*operands.native, operands.golden, limits))) {
    return {};
  }
  return {wrong_values(fmt::format("the values are truncated to {}, not rounded to nearest",
                                   dtype_name(operands.actual.dtype))),
          Tolerance{}};
}

}  // namespace

Finding strict_floats(const Finding& official, const Operands& operands, const FloatTally& tally,
                      const Limits& limits) {
  if (operands.actual.dtype == DType::kBool) {
    const Finding exact = bits_differ(count_different_bits(operands.actual, operands.golden), operands.actual.elements());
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
  const Finding means = check_means(tally, limits);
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
  double limit = kIntegerBiasPerTolerance * tolerance * small_sample_factor(count);
  if (bias > limit && operands.native != nullptr) {
    limit += kErrorPerNativeError * scan_integers(*operands.native, operands.golden, tolerance).absolute_sum / count;
  }
  if (bias <= limit) return {};
  return {wrong_values(fmt::format("the values are biased by {:.3g} on average ({:.3g} allowed)", bias, limit)),
          Tolerance{}};
}

}  // namespace cairn::verify
