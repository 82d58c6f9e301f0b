// Turns crashes into findings: those of kernel code, and those of host code that touches device memory.
#pragma once

#include "emu/global_memory.h"

namespace cairn::emu {

/// An address below this is taken for a null pointer with an offset.
inline constexpr std::uintptr_t kNullPageBytes = 65536;

/// Installs the handlers, again if others have replaced them. Signals that are not the device's go to those others.
void watch_signals(GlobalMemory& memory);

/// Gives this thread a stack for the handlers, if it has none, so that they can run after a stack overflow.
void provide_signal_stack();

}  // namespace cairn::emu
