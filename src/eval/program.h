// `cairn run`: one of the user's own programs, checked and timed but not scored, and not confined.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "emu/events.h"
#include "sandbox/process.h"
#include "toolchain/diagnostics.h"

namespace cairn::eval {

struct Program {
  fs::path file;                    ///< Ascend C with a main, or a Python script.
  std::vector<std::string> macros;  ///< NAME or NAME=VALUE.
  std::vector<std::string> include_folders;
  bool auto_sync = true;
  std::vector<std::string> arguments;
  std::string chip;
  double timeout_seconds = 300;
  fs::path profile_folder;  ///< If set, the emulator leaves its profile there.
};

struct ProgramResult {
  std::string chip;
  std::uint64_t ub_bytes = 0;  ///< Of one core.
  std::vector<toolchain::CompileError> compile_errors;
  std::optional<sandbox::ExitStatus> status;  ///< Empty if it did not compile.
  std::vector<emu::LaunchEvent> launches;
  std::vector<emu::Finding> findings;
  std::vector<emu::UnsupportedEvent> unsupported;

  [[nodiscard]] ExitCode exit_code() const;
  [[nodiscard]] std::uint64_t ub_peak_bytes() const;
};

/// The program and the compiler use this process's folder and standard streams. Throws InputError.
[[nodiscard]] ProgramResult run_program(const Program& program);

/// Builds the program for debugging and leaves it to gdb, with no time limit. The exit code says only whether gdb ran.
[[nodiscard]] ExitCode debug_program(const Program& program);

/// The variables that point a user's own builds and scripts at Cairn.
[[nodiscard]] sandbox::Environment user_variables(const std::string& chip);

}  // namespace cairn::eval
