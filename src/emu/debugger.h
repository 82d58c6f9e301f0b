// What a debugger needs to know of the emulator. sdk/toolkit/cairn_gdb.py reads it from memory, as the library has no
// debug information and calls into a stopped program are not reliable.
#pragma once

#include <cstdint>
#include <string_view>

#include "emu/events.h"
#include "emu/guarded_pages.h"

namespace cairn::emu::debugger {

/// Lets the debugger find a core's UB and block from its stack pointer. The core must never be destroyed.
void add_core(const GuardedPages& stack, const std::byte* ub, std::size_t ub_bytes, const std::int64_t& block_index);

/// If the finding is an error, calls cairnErrorFound, where the debugger stops.
void show(const Finding& finding);

/// Under $CAIRN_DEBUGGER it prints the text, which would otherwise wait for the epoch's end, and is true.
[[nodiscard]] bool prints_at_once(std::string_view text);

}  // namespace cairn::emu::debugger
