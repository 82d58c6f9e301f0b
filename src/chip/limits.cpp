#include "chip/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "chip/work.h"

namespace cairn::limits {
namespace {

constexpr double kUsPerSecond = 1e6;

/// In the order of Unit.
std::array<double, kUnitNames.size()> unit_seconds(const Work& work, const Chip& chip) {
  const double cube_hz = std::max(static_cast<double>(chip.cube_cores), 1.0) * chip.clock_hz;
  const Peaks& peaks = chip.peaks;
  return {work.cube_cycles / cube_hz,
          work.vector_steps / peaks.vector_steps_per_second,
          work.mte1_cycles / cube_hz,
          work.read_bytes / peaks.read_bytes_per_second,
          work.written_bytes / peaks.l2_bytes_per_second,
          work.fixpipe_cycles / cube_hz};
}

double seconds_of(Unit unit, const Work& work, const Chip& chip) {
  return unit_seconds(work, chip).at(static_cast<std::size_t>(unit));
}

/// Outputs may stay in L2, as far as it holds them. `cached_bytes` of the inputs are there from the start.
double floor_seconds(const Work& least, const Chip& chip, double cached_bytes) {
  const double spilled_bytes = std::max(least.written_bytes - static_cast<double>(chip.l2_bytes), 0.0);
  const double hbm_bytes = std::max(least.read_bytes - cached_bytes, 0.0) + spilled_bytes;
  return std::max({chip.launch_seconds, hbm_bytes / chip.peaks.hbm_bytes_per_second,
                   std::max(least.read_bytes, least.written_bytes) / chip.peaks.l2_bytes_per_second,
                   seconds_of(Unit::kCube, least, chip)});
}

/// Inputs first come from HBM. The rest stays in L2, the less so the more of it the kernel fills.
double traffic_seconds(const Work& kernel, const Chip& chip) {
  const double bytes = kernel.read_bytes + kernel.written_bytes;
  const double hit_share = std::clamp(2 * (1 - (bytes / static_cast<double>(chip.l2_bytes))), 0.0, 1.0);
  const double l2_bytes = hit_share * (bytes - kernel.cold_bytes);
  return ((bytes - l2_bytes) / chip.hbm_bytes_per_second) +
         (l2_bytes / (chip.peaks.l2_bytes_per_second * chip.peaks.operator_l2_efficiency));
}

double unfused_seconds(const Graph& graph, const Chip& chip) {
  const Peaks& peaks = chip.peaks;
  const double vector_hz = static_cast<double>(chip.vector_cores) * chip.clock_hz;
  double seconds = 0;
  for (const Work& kernel : unfused_work(graph, chip)) {
    const double cube_seconds = std::max({seconds_of(Unit::kCube, kernel, chip), seconds_of(Unit::kMte1, kernel, chip),
                                          seconds_of(Unit::kFixpipe, kernel, chip)});
    seconds +=
        peaks.operator_seconds + std::max({traffic_seconds(kernel, chip), cube_seconds / peaks.operator_cube_efficiency,
                                           seconds_of(Unit::kVector, kernel, chip) / peaks.operator_vector_efficiency,
                                           kernel.irregular_elements * peaks.irregular_element_cycles / vector_hz});
  }
  return seconds;
}

}  // namespace

Limits find_limits(const Graph& graph, const Chip& chip) try {
  Limits limits{.unit_us = unit_seconds(fused_work(graph, chip, Estimate::kExpected), chip)};
  for (double& time : limits.unit_us) time *= kUsPerSecond;
  const auto* const longest = std::ranges::max_element(limits.unit_us);
  if (*longest > 0) limits.bottleneck = static_cast<Unit>(longest - limits.unit_us.data());
  limits.limit_us = std::max(*longest, kLeastLimitUs);

  const Work least = fused_work(graph, chip, Estimate::kLeast);
  limits.floor_us = kUsPerSecond * floor_seconds(least, chip, 0);
  limits.warm_floor_us = kUsPerSecond * floor_seconds(least, chip, static_cast<double>(chip.l2_bytes));
  // A reference that only returns a view runs no kernel, but the operator has to, and no kernel reaches a peak.
  const double shortfall = std::max(chip.peaks.hbm_bytes_per_second / chip.hbm_bytes_per_second, 1.0);
  const double one_kernel_us =
      (shortfall * std::max(*longest, limits.floor_us)) + (kUsPerSecond * chip.peaks.operator_seconds);
  limits.unfused_us = std::max(kUsPerSecond * unfused_seconds(graph, chip), one_kernel_us);
  for (const Node& node : graph.nodes) {
    if (rule_of(node).family == Family::kUnknown) limits.unknown_operators.insert(node.name);
  }
  return limits;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("the trace has an operator with unexpected arguments: {:.200}", error.what()));
} catch (const std::out_of_range& error) {
  throw InputError(fmt::format("the trace has an operator with unexpected arguments: {:.200}", error.what()));
}

}  // namespace cairn::limits
