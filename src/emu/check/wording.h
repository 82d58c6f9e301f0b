// Phrases that findings share, and the device's rule behind each kind of finding.
#pragma once

#include <string>
#include <string_view>

#include "emu/instruction.h"

namespace cairn::emu {

[[nodiscard]] const char* pipe_name(Pipe pipe);

/// "MTE2_V".
[[nodiscard]] std::string event_name(Pipe from, Pipe to);

[[nodiscard]] inline const char* verb_of(bool is_write) { return is_write ? "writes" : "reads"; }

/// ", which OTHER may still be writing: nothing orders MTE2 before V".
[[nodiscard]] std::string unordered_text(std::string_view other, bool other_writes, Pipe earlier, Pipe later);

/// How to order an access on one pipe before one on another.
[[nodiscard]] std::string ordering_fix(Pipe earlier, Pipe later, Memory memory);

/// Empty for a kind that needs none.
[[nodiscard]] std::string_view rule_of(std::string_view kind);

}  // namespace cairn::emu
