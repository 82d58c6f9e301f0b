// Cairn's toolkit-shaped folder, the compiler behind it, and the variables that point a build at it.
#pragma once

#include "sandbox/process.h"

namespace cairn::toolchain {

/// What ASCEND_HOME_PATH names.
[[nodiscard]] fs::path toolkit_folder();

/// Cairn's stand-in for the vendor's compiler.
[[nodiscard]] fs::path bisheng_path();

/// $CAIRN_CLANG, else the compiler that built Cairn, else one on PATH. Throws InternalError if there is none.
[[nodiscard]] fs::path find_clang();

/// The variables to add to `base` so that builds find the toolkit, and Python finds the stand-in torch_npu.
[[nodiscard]] sandbox::Environment toolkit_variables(const sandbox::Environment& base);

}  // namespace cairn::toolchain
