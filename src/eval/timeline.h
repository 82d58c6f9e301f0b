// A launch's timeline in brief: small enough to keep for every case of a run.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "emu/profile/records.h"

namespace cairn::eval {

struct Timeline {
  std::string kernel;
  double length_us = 0;  ///< Modelled, from the start of the cores to the end of the last.
  /// For each pipe that worked: the percentage of its cores that had it busy, in equal steps of that length.
  std::vector<std::pair<emu::profile::Lane, std::vector<std::uint8_t>>> pipes;
};

/// Of the longest launch of each of the kernels with the most time.
[[nodiscard]] std::vector<Timeline> timelines_of(const emu::profile::Profile& profile);

[[nodiscard]] Json to_json(const std::vector<Timeline>& timelines);
[[nodiscard]] std::vector<Timeline> timelines_from_json(const Json& saved);

}  // namespace cairn::eval
