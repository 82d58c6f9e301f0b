// Ending the process for a fault that is not the kernel's.
#pragma once

#include <exception>

namespace cairn::emu {

/// Tells the judge and the user, and exits with the error's code: 4, unless it is one of base/error.h.
[[noreturn]] void give_up(const std::exception& error);

}  // namespace cairn::emu
