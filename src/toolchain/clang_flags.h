// What decides how clang compiles one source: its flags, and the compiler itself.
#pragma once

#include "toolchain/invocation.h"
#include "toolchain/source_scan.h"
#include "toolchain/words.h"

namespace cairn::toolchain {

/// Stands for the current folder in the IR. Against the real one, clang would shorten the names of files.
inline constexpr std::string_view kCurrentFolderMark = "/cairn-current-folder";

[[nodiscard]] bool asks_for_debug_information(const Words& flags);

/// The user's flags, then Cairn's, which win.
[[nodiscard]] Words clang_flags(const Source& source, const Invocation& invocation, const SourceScan& scan);

/// Changes with clang, with this program, and with the variables that add to clang's search for headers.
[[nodiscard]] Words compiler_identity();

}  // namespace cairn::toolchain
