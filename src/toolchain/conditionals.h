// The `#if` groups of a source that tell the host's code from the device's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn::toolchain {

/// From an #if to its #endif.
struct LineRange {
  int first = 0;
  int last = 0;
};

/// The groups outside device functions that test a macro of the device's, such as `__NPU_ARCH__`, and may have a branch
/// for the host. It errs towards too many.
[[nodiscard]] std::vector<LineRange> find_host_branches(std::string_view source);

/// Makes every build see what a group with no #else keeps for the host, if that is `main` or a launch. Such a file
/// needs no build for the host, and the others instantiate the kernels that it launches. Every line keeps its number.
[[nodiscard]] std::string reveal_host_code(std::string_view source);

}  // namespace cairn::toolchain
