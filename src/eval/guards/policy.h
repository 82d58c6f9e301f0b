// What a call may do, as each report records it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"

namespace cairn::eval::guards {

/// The official harness's limit: enough to read a size or a flag, too little to compute on.
inline constexpr std::uint64_t kMostBytesToHost = 4096;

/// The largest part of a call's outputs that may be inputs which built-in copies have rearranged or converted.
inline constexpr double kMostRearrangedShare = 0.9;

/// It has a `version`, which changes with any rule.
[[nodiscard]] Json call_policy(std::string_view target);

/// The same in one line, for people.
[[nodiscard]] std::string describe_policy(std::string_view target);

}  // namespace cairn::eval::guards
