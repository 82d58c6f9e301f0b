// Rewrites `kernel<<<...>>>(...)`, which a stock compiler rejects, into the calls of cairn/launch.h.
#pragma once

#include <string>
#include <string_view>

namespace cairn::toolchain {

/// Every token stays on its line. A malformed launch is left as it is, for the compiler to report.
[[nodiscard]] std::string rewrite_launches(std::string_view source);

}  // namespace cairn::toolchain
