// Adds the calls of cairn/plain_code.h to the device code of a module of optimised LLVM IR.
#pragma once

#include <string>
#include <string_view>

#include "toolchain/device_code.h"

namespace cairn::toolchain {

/// The IR must have line tables. Host code only loses its calls of the truncation check's handler.
/// Throws InternalError for IR that it cannot understand.
[[nodiscard]] std::string instrument(std::string_view ir_text, const SourceNames& names);

}  // namespace cairn::toolchain
