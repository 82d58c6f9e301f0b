// The program that stands where the vendor's `bisheng` does.
#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace cairn::toolchain {

/// Compiles and links as the arguments say, printing the compiler's messages to standard error.
[[nodiscard]] ExitCode run_driver(std::vector<std::string> arguments);

}  // namespace cairn::toolchain
