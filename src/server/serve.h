// `cairn serve`.
#pragma once

#include <functional>

#include "server/settings.h"

namespace cairn::server {

struct Opening {
  std::string url;
  std::string admin_token;  ///< Set if the data folder had no token yet.
};

/// Serves until the process is interrupted. `opened` is called once requests are answered.
/// Throws InputError or NotSupportedError if it cannot start.
void serve(Settings settings, const std::function<void(const Opening&)>& opened);

}  // namespace cairn::server
