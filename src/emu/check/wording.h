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

/// How a finding in `own_file` names another line: "line 7", or "line 7 of tiles.h" if that is in another file.
[[nodiscard]] std::string line_name(std::string_view file, std::uint32_t line, std::string_view own_file);
[[nodiscard]] std::string line_name(Site other, Site own);

/// ", which OTHER may still be writing: nothing orders MTE2 before V".
[[nodiscard]] std::string unordered_text(std::string_view other, bool other_writes, Pipe earlier, Pipe later);

/// How to order an access on one pipe before one on another.
[[nodiscard]] std::string ordering_fix(Pipe earlier, Pipe later, Memory memory);

/// Empty for a kind that needs none.
[[nodiscard]] std::string_view rule_of(std::string_view kind);

}  // namespace cairn::emu
