// Telling the user why they are waiting.
#pragma once

#include <functional>
#include <string_view>

namespace cairn::eval {

/// Called with a short sentence before a slow step starts.
using Announce = std::function<void(std::string_view)>;

}  // namespace cairn::eval
