// The findings for undefined bytes that leave the device.
#pragma once

#include <cstdint>
#include <vector>

#include "emu/check/global_shadow.h"
#include "emu/events.h"

namespace cairn::emu {

/// What to report when the host takes the range as a result.
[[nodiscard]] std::vector<Finding> describe_undefined(const GlobalShadow& shadow, std::uint64_t begin,
                                                      std::uint64_t end);

}  // namespace cairn::emu
