// A kernel's totals, sorted by pipe and by line. Each time is modelled, and a mean for one core in one launch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emu/profile/records.h"

namespace cairn::report::profile {

using emu::profile::Cause;
using emu::profile::KernelTotals;
using emu::profile::kLanes;
using emu::profile::Lane;
using emu::profile::PerLane;
using emu::profile::Place;

/// 0 if `whole` is.
[[nodiscard]] constexpr double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

struct WaitUse {
  Cause cause = Cause::kNone;
  Lane other = Lane::kAll;
  double time_us = 0;
  Place longest_at;
  bool is_at_end = false;  ///< The block has issued all its work, and awaits the last of it.
};

struct PipeUse {
  double core_us = 0;  ///< Of the mean core that has this pipe.
  double busy_us = 0;
  double idle_us = 0;          ///< With no instruction to do.
  std::vector<WaitUse> waits;  ///< The longest first.
  emu::profile::Cost total;    ///< Of its work: sums, and not means.
  double moving_calls = 0;     ///< Among the total's calls: the copies, or the vector instructions.

  [[nodiscard]] double wait_us(Cause cause, std::optional<Lane> other = std::nullopt) const;
};

struct LineUse {
  Place place;
  double calls = 0;
  PerLane busy_us{};
  double wait_us = 0;  ///< Of all pipes together.
  double conflict_us = 0;

  [[nodiscard]] Lane main_lane() const;
  [[nodiscard]] double main_busy_us() const;
};

struct Analysis {
  explicit Analysis(const KernelTotals& kernel);

  [[nodiscard]] const PipeUse& pipe(Lane lane) const { return pipes.at(index_of(lane)); }
  [[nodiscard]] double busy_share(Lane lane) const { return share(pipe(lane).busy_us, pipe(lane).core_us); }
  [[nodiscard]] Lane busiest_lane() const;
  /// Null if the pipe did nothing.
  [[nodiscard]] const LineUse* hottest_line(Lane lane) const;
  /// Of all pipes together.
  [[nodiscard]] emu::profile::Cost total() const;
  [[nodiscard]] double per_launch(double sum) const { return share(sum, static_cast<double>(totals.launches)); }

  const KernelTotals& totals;
  double core_us = 0;  ///< From the start of the cores to the end of this one.
  std::array<PipeUse, kLanes.size()> pipes;
  std::vector<Lane> lanes;     ///< The pipes of the cores that ran.
  std::vector<LineUse> lines;  ///< The busiest first.
};

/// "add.asc:41", with no folder.
[[nodiscard]] std::string short_name(const Place& place);
/// "41%".
[[nodiscard]] std::string percent(double part);
/// "MTE2 (copy in)".
[[nodiscard]] std::string describe(Lane lane);
/// What follows "waits": "for MTE2", "for other cores".
[[nodiscard]] std::string describe(Cause cause, Lane other);
[[nodiscard]] std::string describe(const WaitUse& wait);

}  // namespace cairn::report::profile
