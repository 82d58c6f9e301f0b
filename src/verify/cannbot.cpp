#include "verify/cannbot.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/cann_bench.h"
#include "verify/float_scan.h"

namespace cairn::verify {
namespace {

/// The dtype that the reference returns at the inputs' own precision.
DType reference_dtype_of(const Operands& operands) {
  if (operands.native != nullptr) return operands.native->dtype;
  const bool widened = is_floating(operands.golden.dtype) && is_floating(operands.actual.dtype);
  return widened ? operands.actual.dtype : operands.golden.dtype;
}

}  // namespace

CannbotRule::CannbotRule(const Case& shown, const Operands& operands, bool newer_rule)
    : operands_(operands),
      reference_dtype_(reference_dtype_of(operands)),
      limits_(cannbot_limits_of(reference_dtype_, newer_rule)) {
  if (shown.non_compute) {
    category_ = Category::kNonCompute;
  } else if (is_floating(reference_dtype_)) {
    category_ = Category::kFloat;
  } else if (reference_dtype_ == DType::kBool) {
    category_ = Category::kBool;
  } else {
    category_ = std::ranges::any_of(shown.input_dtypes, is_floating) ? Category::kQuantised : Category::kInteger;
  }
}

std::optional<CannbotLimits> CannbotRule::shared_limits() const {
  if (category_ != Category::kFloat || reference_dtype_ != operands_.actual.dtype) return std::nullopt;
  return limits_;
}

Finding CannbotRule::judge(const CannbotTally* floats, const IntegerTally* integers) const {
  if (category_ == Category::kNonCompute) return judge_bits();
  if (category_ == Category::kFloat) {
    return judge_floats(floats != nullptr ? *floats : scan_cannbot(operands_, reference_dtype_, limits_));
  }
  const std::uint64_t tolerance = category_ == Category::kQuantised ? 1 : 0;
  if (integers != nullptr && integers->max_difference <= tolerance) return {};
  return integers_differ(scan_integers(operands_.actual, operands_.golden, tolerance).beyond_tolerance,
                         operands_.actual.elements(), tolerance);
}

Finding CannbotRule::judge_bits() const {
  const TensorView& actual = operands_.actual;
  if (actual.dtype != reference_dtype_) {
    return {
        wrong_values(fmt::format("the dtype is {}, not {}", dtype_name(actual.dtype), dtype_name(reference_dtype_)))};
  }
  // Only the native has kept the NaN payloads of the inputs.
  const TensorView& reference = operands_.native != nullptr ? *operands_.native : operands_.golden;
  return bits_differ(count_different_bits(actual, reference), actual.elements());
}

Finding CannbotRule::judge_floats(const CannbotTally& tally) const {
  const Limits official = limits_of(reference_dtype_);
  const Tolerance gross{limits_.rtol, std::max(limits_.atol, limits_.cap), 0, 0, false};
  const Tolerance matched = limits_.three_tests
                                ? Tolerance{official.threshold, 0, official.small_bound, official.small_error, false}
                                : Tolerance{limits_.rtol, limits_.atol, 0, 0, false};
  const std::uint64_t total = operands_.actual.elements();
  if (tally.non_finite_mismatches > 0) {
    return {wrong_values(
                fmt::format("{} of {} elements differ in being NaN or infinite", tally.non_finite_mismatches, total)),
            gross};
  }
  if (tally.finite == 0) return {};
  if (tally.beyond_bound > 0) {
    return {
        wrong_values(fmt::format("{} of {} elements pass the bound on any single error", tally.beyond_bound, total)),
        gross};
  }
  if ((tally.finite - tally.unmatched) * 100 < tally.finite * limits_.least_matched_percent) {
    return {wrong_values(fmt::format("{} of {} finite elements match, fewer than {}%", tally.finite - tally.unmatched,
                                     tally.finite, limits_.least_matched_percent)),
            matched};
  }
  const double mere = tally.relative_sum / tally.finite;
  if (limits_.three_tests && mere >= official.threshold) {
    return {wrong_values(fmt::format("MERE is {:.3g}, not below {:.3g}", mere, official.threshold)),
            Tolerance{official.threshold, official.threshold * kDenominatorOffset, 0, 0, false}};
  }
  return {};
}

}  // namespace cairn::verify
