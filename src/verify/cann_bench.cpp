#include "verify/cann_bench.h"

#include <fmt/format.h>

namespace cairn::verify {
namespace {

/// The errors that a region may hold: twice the native's, which counts as at least `least_native`.
std::uint64_t allowance(const RegionCounts& region, std::uint64_t least_native) {
  return 2 * std::max(region.native_errors, least_native);
}

/// Settles `region.passed`, and adds to `complaints` if it is false.
void judge_region(RegionCounts& region, std::uint64_t least_native, std::string_view name, const std::string& test,
                  std::string& complaints) {
  region.passed = region.errors <= allowance(region, least_native);
  if (region.passed) return;
  complaints += fmt::format("{}{} of {} elements in the {} region have {} ({} allowed)", complaints.empty() ? "" : "; ",
                            region.errors, region.total, name, test, allowance(region, least_native));
}

void report_relative(const SumAndMax& relative, std::uint64_t count, Statistics& statistics) {
  statistics.mere = count > 0 ? relative.sum / count : 0;
  statistics.mare = relative.max;
}

}  // namespace

Finding cann_bench_floats(const FloatTally& tally, const Limits& limits, Statistics& statistics) {
  const double error_limit = kThresholdsPerError * limits.threshold;
  const Tolerance tolerance{error_limit, 0, limits.small_bound, limits.small_error};
  if (tally.nan_mismatches > 0 || tally.opposite_infinities > 0) {
    const std::uint64_t total = std::exchange(statistics.total_count, 0);
    return {wrong_values(tally.nan_mismatches > 0
                             ? fmt::format("{} of {} elements are NaN on one side only", tally.nan_mismatches, total)
                             : fmt::format("{} of {} elements are infinite with the wrong sign",
                                           tally.opposite_infinities, total)),
            tolerance};
  }
  if (tally.kept == 0) return {};

  report_relative(tally.relative, tally.kept, statistics);
  statistics.max_diff = tally.difference.max;
  statistics.mean_diff = tally.difference.sum / tally.kept;
  if (statistics.mere < limits.threshold && statistics.mare < error_limit) return {};

  statistics.mismatch_count = tally.mismatches;
  statistics.small = {tally.small_total, tally.actual.small, tally.native.small};
  statistics.cancellation = {tally.kept - tally.small_total - tally.normal_total, tally.actual.cancellation,
                             tally.native.cancellation};
  statistics.normal = {tally.normal_total, tally.actual.normal, tally.native.normal};
  const std::string relative_test = fmt::format("a relative error above {:.3g}", error_limit);
  std::string complaints;
  judge_region(statistics.normal, 0, "normal", relative_test, complaints);
  judge_region(statistics.cancellation, 1, "cancellation", relative_test, complaints);
  judge_region(statistics.small, 1, "small", fmt::format("an error above {:.3g}", limits.small_error), complaints);

  if (complaints.empty() || !statistics.normal.passed)
    report_relative(tally.normal_relative, tally.normal_total, statistics);
  if (complaints.empty()) return {};
  return {wrong_values(complaints), tolerance};
}

Finding cann_bench_integers(const IntegerTally& tally, double tolerance, Statistics& statistics) {
  statistics.mismatch_count = tally.official_mismatches;
  statistics.max_diff = static_cast<double>(tally.max_difference);
  statistics.mean_diff = statistics.total_count > 0 ? tally.absolute_sum / statistics.total_count : 0;
  return integers_differ(tally.official_mismatches, statistics.total_count, tolerance);
}

Finding cann_bench_bits(std::uint64_t different, Statistics& statistics) {
  statistics.mismatch_count = different;
  return bits_differ(different, statistics.total_count);
}

Finding integers_differ(std::uint64_t count, std::uint64_t total, double tolerance) {
  if (count == 0) return {};
  const std::string by = tolerance >= 1 ? fmt::format(" by more than {}", tolerance) : "";
  return {wrong_values(fmt::format("{} of {} elements differ from the golden{}", count, total, by)),
          Tolerance{.absolute = tolerance}};
}

Finding bits_differ(std::uint64_t count, std::uint64_t total) {
  if (count == 0) return {};
  return {wrong_values(fmt::format("{} of {} elements do not have the golden's bits", count, total)),
          Tolerance{.bitwise = true}};
}

}  // namespace cairn::verify
