// The flags that say how to build and run one of the user's own programs.
#pragma once

#include <CLI/CLI.hpp>

#include "eval/program.h"

namespace cairn::cli {

/// Binds the program's own arguments and its compiler flags to `program`, which must outlive the command.
inline void add_program_flags(CLI::App& command, eval::Program& program) {
  command.add_option("arguments", program.arguments, "The program's own arguments, after --");
  command.add_option("-D", program.macros, "Define NAME or NAME=VALUE")->allow_extra_args(false);
  command.add_option("-I", program.include_folders, "Search this folder for headers")->allow_extra_args(false);
  command.add_option("--cce-auto-sync", program.auto_sync,
                     "off, if the real build turns the compiler's automatic sync off");
}

}  // namespace cairn::cli
