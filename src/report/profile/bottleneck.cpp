#include "report/profile/bottleneck.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace cairn::report::profile {
namespace {

// Shares of the time from which a cause is named.
constexpr double kLaunchBound = 0.5;
constexpr double kHbmBound = 0.8;
constexpr double kImbalanced = 0.3;
constexpr double kSyncAllBound = 0.3;
constexpr double kPipeBound = 0.75;
constexpr double kIssueBound = 0.5;
constexpr double kWorthAdvice = 0.2;

// Below these, an instruction's fixed cost shows.
constexpr double kSmallCopyBytes = 8192;
constexpr double kShortVectorBytes = 4096;
/// More cores cost more to launch, and pay only for a kernel that runs this long.
constexpr double kWorthCoresUs = 10;

std::string bytes_text(double bytes) { return format_bytes(static_cast<std::uint64_t>(std::clamp(bytes, 0.0, 1e18))); }

std::string most_at(const Analysis& kernel, Lane lane) {
  const LineUse* line = kernel.hottest_line(lane);
  return line != nullptr && !line->place.file.empty() ? ", most at " + short_name(line->place) : "";
}

std::string copy_advice(const Analysis& kernel, Lane lane) {
  const PipeUse& pipe = kernel.pipe(lane);
  const auto bytes = static_cast<double>(pipe.total.gm_bytes);
  if (const double mean_bytes = share(bytes, pipe.moving_calls); mean_bytes < kSmallCopyBytes) {
    return fmt::format("A copy moves only {} on average: use larger tiles, or move many rows in one call.",
                       bytes_text(mean_bytes));
  }
  if (lane == Lane::kCubeMte2) {
    return "Load each factor less often: use larger blocks of the result, and keep several steps along K in L1.";
  }
  return "Move fewer bytes, in long rows that start on multiples of 512 B, and keep in UB what is used again.";
}

std::string vector_advice(const Analysis& kernel) {
  const PipeUse& pipe = kernel.pipe(Lane::kVector);
  if (const double lost = share(pipe.total.conflict_us, pipe.total.time_us); lost >= kWorthAdvice) {
    return fmt::format(
        "Bank conflicts take {} of that, most at {}: shift its operands apart in UB, by 256 B of padding.",
        percent(lost), short_name(std::ranges::max(kernel.lines, {}, &LineUse::conflict_us).place));
  }
  const double mean_bytes = share(static_cast<double>(pipe.total.vector_bytes), pipe.moving_calls);
  if (mean_bytes < kShortVectorBytes) {
    return fmt::format("An instruction covers only {} on average: work on larger tiles, or on many rows at once.",
                       bytes_text(mean_bytes));
  }
  return "Use fewer or cheaper instructions: fuse steps, drop casts, and compute in half where precision allows.";
}

std::string scalar_advice(const Analysis& kernel, Lane lane) {
  constexpr std::array kByElement = {"", "GetValue", "SetValue", "operator()", "pointer"};
  double by_element_us = 0;
  for (const auto& [label, cost] : kernel.totals.activities) {
    const bool is_by_element = std::ranges::count(kByElement, label.call) > 0;
    by_element_us += label.lane == lane && label.wait == Cause::kNone && is_by_element ? cost.time_us : 0;
  }
  if (2 * by_element_us > kernel.pipe(lane).total.time_us) {
    return "Most is plain C++ or single elements: turn loops over elements into vector instructions and copies.";
  }
  return "Most goes into issuing calls: make tiles larger, so that there are fewer.";
}

std::string pipe_advice(const Analysis& kernel, Lane lane) {
  if (lane == Lane::kScalar || lane == Lane::kCubeScalar) return scalar_advice(kernel, lane);
  if (lane == Lane::kCube) return "Only less arithmetic will help: pad M, N and K less, or use a narrower type.";
  if (lane == Lane::kMte1)
    return "Use larger blocks of the result, so that each tile in L0A and L0B serves more products.";
  return lane == Lane::kVector ? vector_advice(kernel) : copy_advice(kernel, lane);
}

/// That of the kind of core with the busiest pipe. The other kind is expected to wait for it.
Lane leading_scalar(const Analysis& kernel) {
  return is_of_cube_core(kernel.busiest_lane()) && kernel.totals.cube_cores > 0 ? Lane::kCubeScalar : Lane::kScalar;
}

std::string overlap_advice(const Analysis& kernel, Lane scalar) {
  for (const WaitUse& wait : kernel.pipe(scalar).waits) {
    if (share(wait.time_us, kernel.pipe(scalar).core_us) < kWorthAdvice || wait.is_at_end) continue;
    if (wait.cause == Cause::kBarrier) {
      return fmt::format("The barrier at {} stops every pipe: order only what must be, with queues of two buffers.",
                         short_name(wait.longest_at));
    }
    if (wait.cause == Cause::kFlag) {
      return fmt::format(
          "At {} the scalar unit waits for a result, and issues nothing meanwhile: keep the value in UB.",
          short_name(wait.longest_at));
    }
  }
  // More buffers would not help: the other pipes are idle because the scalar unit is slow to give them work.
  if (kernel.busiest_lane() == scalar && kernel.busy_share(scalar) >= kIssueBound) return scalar_advice(kernel, scalar);
  for (const emu::profile::BufferUse& use : kernel.totals.buffers) {
    if (!use.is_queue || use.buffers != 1) continue;
    return fmt::format(
        "The queue at {} has one buffer: give it two, so that a copy overlaps the work on the last tile.",
        short_name(use.place));
  }
  return "Give each core several tiles and two buffers for each, so that copies overlap computing.";
}

/// A block's set-up is the only work that has no line.
double starting_share(const Analysis& kernel) {
  const auto set_up = std::ranges::find(kernel.lines, Place(), &LineUse::place);
  const double set_up_us = set_up != kernel.lines.end() ? set_up->main_busy_us() : 0;
  const KernelTotals& totals = kernel.totals;
  return share(kernel.per_launch(totals.time_us - totals.longest_core_us) + set_up_us,
               kernel.per_launch(totals.time_us));
}

Bottleneck find_within_core(const Analysis& kernel) {
  const Lane lane = kernel.busiest_lane();
  const std::string busy = percent(kernel.busy_share(lane));
  if (kernel.busy_share(lane) >= kPipeBound) {
    return {std::string(name_of(lane)),
            fmt::format("The {} pipe is busy for {} of a core's time{}", describe(lane), busy, most_at(kernel, lane)),
            pipe_advice(kernel, lane)};
  }
  std::string sentence =
      fmt::format("The pipes take turns: the busiest, {}, works for {} of a core's time", describe(lane), busy);
  if (const std::vector<WaitUse>& waits = kernel.pipe(lane).waits; !waits.empty()) {
    sentence += fmt::format(" and waits {} for {}", describe(waits.front()),
                            percent(share(waits.front().time_us, kernel.pipe(lane).core_us)));
  }
  return {"waits", sentence, overlap_advice(kernel, leading_scalar(kernel))};
}

}  // namespace

double hbm_share(const Analysis& kernel, const Chip& chip) {
  // HBM takes writes more slowly.
  const double written_bytes = kernel.pipe(Lane::kMte3).total.hbm_bytes + kernel.pipe(Lane::kFixpipe).total.hbm_bytes +
                               kernel.pipe(Lane::kCubeMte3).total.hbm_bytes;
  const double bytes = kernel.total().hbm_bytes - written_bytes + share(written_bytes, chip.hbm_write_efficiency);
  return share(bytes, chip.hbm_bytes_per_second * kernel.totals.longest_core_us * 1e-6);
}

Bottleneck find_bottleneck(const Analysis& kernel, const Chip& chip) {
  const KernelTotals& totals = kernel.totals;
  if (totals.builtin) {
    return {"builtin", "This is a copy or fill by the runtime, and not a kernel of yours.",
            "Let your kernel read the input as it is, and write every element of the output itself."};
  }
  if (const double starting = starting_share(kernel); starting >= kLaunchBound) {
    return {"launch", fmt::format("Launching it and setting up its blocks take {} of the time.", percent(starting)),
            "Give each block more work: launch fewer blocks, or fuse it with another kernel."};
  }
  if (const double hbm = hbm_share(kernel, chip); hbm >= kHbmBound) {
    return {"hbm", fmt::format("HBM is the bottleneck: the copies use {} of its rate.", percent(hbm)),
            "Only fewer bytes will help: read each input once, and let data that is read once bypass L2."};
  }
  const Lane lane = leading_scalar(kernel);
  const PipeUse& scalar = kernel.pipe(lane);
  const double mean_core_us = totals.mean_core_us * share(scalar.core_us, kernel.core_us);
  if (const double used = share(mean_core_us, totals.longest_core_us); 1 - used >= kImbalanced) {
    return {"imbalance",
            fmt::format("The work is uneven: the mean core ends after {} of the slowest one's time.", percent(used)),
            "Divide the work evenly, and launch a number of blocks that fills the cores in whole waves."};
  }
  const double at_sync_all = share(scalar.wait_us(Cause::kSyncAll), scalar.core_us);
  // The scalar unit runs ahead, so it may wait while its pipes are full.
  if (at_sync_all >= kSyncAllBound && kernel.busy_share(kernel.busiest_lane()) < kPipeBound) {
    return {"sync_all", fmt::format("The cores wait for each other for {} of their time.", percent(at_sync_all)),
            totals.cube_cores > 0
                ? "Give the cube core and the vector cores two buffers in GM, so that each works while the other does."
                : "Even out the work between the barriers, or use fewer of them."};
  }
  Bottleneck found = find_within_core(kernel);
  const double cores = kernel.per_launch(static_cast<double>(totals.cores_with(lane)));
  const std::uint64_t on_chip = is_of_cube_core(kernel.busiest_lane()) ? chip.cube_cores : chip.vector_cores;
  if (2 * cores <= static_cast<double>(on_chip) && kernel.core_us >= kWorthCoresUs) {
    found.sentence += fmt::format(", and only {:.0f} of the {} cores run", cores, on_chip);
    found.advice = "Launch a block for each core. " + found.advice;
  }
  found.sentence += '.';
  return found;
}

}  // namespace cairn::report::profile
