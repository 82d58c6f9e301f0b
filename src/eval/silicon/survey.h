// What a run must know of its devices before it loads a submission.
#pragma once

#include <vector>

#include "eval/announce.h"
#include "eval/silicon/attribution.h"
#include "eval/silicon/measurement.h"
#include "eval/silicon/target.h"

namespace cairn::eval::silicon {

struct Survey {
  DeviceFacts facts;
  Landmarks landmarks;
};

/// Keeps other runs of Cairn off those devices while it lives. It waits for them first.
[[nodiscard]] std::vector<FileLock> reserve_devices(const Target& target, const std::vector<int>& indices,
                                                    const Announce& announce);

/// Tries each device and its profiler, in workers that have ended when it returns. The rates are the first one's.
/// Throws NotSupportedError if one is missing, InputError if they are not alike, and else InternalError.
[[nodiscard]] Survey survey_devices(const Target& target, const std::vector<int>& indices, const Python& python,
                                    sandbox::Mechanism mechanism);

/// The chip file for a device that calls itself `soc_name`. Throws NotSupportedError if Cairn has none.
[[nodiscard]] std::string chip_for(const std::string& soc_name);

}  // namespace cairn::eval::silicon
