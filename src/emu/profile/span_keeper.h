// Takes one launch's spans, in bounded memory: it sums them all, and keeps the first of each core.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "emu/profile/tally.h"

namespace cairn::emu::profile {

class SpanKeeper final : public Timeline {
 public:
  static constexpr std::size_t kMostSpansOfPipe = 4096;
  static constexpr std::size_t kMostSpans = 24000;
  static constexpr std::size_t kMostSlices = 256;

  /// The vector cores come first.
  SpanKeeper(std::size_t vector_cores, std::size_t cube_cores, double clock_hz)
      : us_per_cycle_(1e6 / clock_hz), vector_cores_(vector_cores), cores_(vector_cores + cube_cores) {}

  void add(const Span& span) override;

  /// Adds the activities and the cores' times to the launch's.
  void finish(KernelTotals& launch) const;

  /// At most kMostSpans: the slowest core's, and then those of as many others as fit.
  [[nodiscard]] LaunchTimeline timeline() const;

 private:
  struct CoreSpans {
    std::array<std::vector<KeptSpan>, kLanes.size()> lanes;
    PerLane busy_us{};
    double end_us = 0;
    double first_dropped_us = std::numeric_limits<double>::infinity();
  };

  void add_to_slices(Lane lane, double start_us, double end_us);

  double us_per_cycle_;
  std::size_t vector_cores_;
  Tally tally_;
  std::vector<CoreSpans> cores_;
  std::uint64_t spans_ = 0;
  double slice_us_ = 1.0 / 1024;  ///< It doubles whenever the launch outgrows the slices.
  std::array<PerLane, kMostSlices> slice_busy_us_{};
};

}  // namespace cairn::emu::profile
