// The library's part of a kernel's workspace.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

/// What follows the system's 16 MiB. If the allocation ends before that, every access through the result is an error.
CAIRN_EXPORT uint8_t* user_workspace(uint8_t* workspace);

}  // namespace cairn::sdk
