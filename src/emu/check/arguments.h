// A launch's arguments in words, for the notes of its errors: wrong tiling values and swapped pointers show there.
#pragma once

#include <string>

#include "cairn/device.h"
#include "emu/global_memory.h"

namespace cairn::emu {

/// "8 blocks and the arguments (GM of 4096 B; GM of 8 B {1024, 8}; 100)". It opens the small allocations that it shows.
[[nodiscard]] std::string describe_arguments(const CairnLaunch& launch, GlobalMemory& memory);

}  // namespace cairn::emu
