#include "eval/silicon/measured_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "chip/limits.h"
#include "chip/work.h"

namespace cairn::eval::silicon {
namespace {

constexpr double kUsPerSecond = 1e6;
constexpr double kSectorBytes = 32;
/// A plain copy reaches more than four fifths of what any memory is rated at.
constexpr double kUnratedBandwidthMargin = 1.25;
/// For clocks that a long product cannot hold, narrower sums, and algorithms that multiply less.
constexpr double kProductMargin = 4;

double memory_bytes(const limits::Essentials& work, const DeviceFacts& device) {
  return work.read_bytes + std::max(work.written_bytes - static_cast<double>(device.l2_bytes), 0.0);
}

}  // namespace

task::Anchors anchors_from_rates(const limits::Graph& graph, const DeviceFacts& device) try {
  const Rates& rates = device.rates;
  const limits::Essentials expected = limits::essential_work(graph, limits::Estimate::kExpected, kSectorBytes);
  const double memory_us = kUsPerSecond * memory_bytes(expected, device) / rates.bytes_per_second;
  const double product_us =
      kUsPerSecond * ((expected.narrow_flops / rates.narrow_flops) + (expected.wide_flops / rates.wide_flops));

  const limits::Essentials least = limits::essential_work(graph, limits::Estimate::kLeast, kSectorBytes);
  const double most_bytes_per_second = device.rated_bytes_per_second > rates.bytes_per_second
                                           ? device.rated_bytes_per_second
                                           : kUnratedBandwidthMargin * rates.bytes_per_second;
  const double floor_seconds =
      std::max(memory_bytes(least, device) / most_bytes_per_second,
               (least.narrow_flops + least.wide_flops) / (kProductMargin * rates.narrow_flops));
  return {
      .t_hw = {std::max({memory_us, product_us, limits::kLeastLimitUs}), task::AnchorSource::kMeasured, device.name},
      .floor_us = kUsPerSecond * floor_seconds,
      .bottleneck = product_us > memory_us ? "matmul" : "memory"};
} catch (const Json::exception& error) {
  throw InputError(fmt::format("the trace has an operator with unexpected arguments: {:.200}", error.what()));
} catch (const std::out_of_range& error) {
  throw InputError(fmt::format("the trace has an operator with unexpected arguments: {:.200}", error.what()));
}

void set_baseline(task::Anchors& anchors, const std::optional<Timing>& timing, const std::string& device_name) {
  const bool has_limit = anchors.t_hw.time_us > 0;
  const task::Anchor cap{task::baseline_cap_us(anchors.t_hw.time_us), task::AnchorSource::kCapped, device_name};
  if (!timing) {
    if (has_limit && anchors.baseline.source == task::AnchorSource::kNone) anchors.baseline = cap;
    return;
  }
  const task::Anchor measured{timing->median_us(), task::AnchorSource::kMeasured, device_name};
  anchors.baseline = has_limit && measured.time_us > cap.time_us ? cap : measured;
}

}  // namespace cairn::eval::silicon
