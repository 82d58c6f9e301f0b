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
  fs::path file;  ///< Ascend C with a main, or a Python script.
  std::vector<std::string> compiler_flags;
  std::vector<std::string> arguments;
  std::string chip;
  double timeout_seconds = 300;
};

struct ProgramResult {
  std::string chip;
  std::vector<toolchain::CompileError> compile_errors;
  std::optional<sandbox::ExitStatus> status;  ///< Empty if it did not compile.
  std::vector<emu::LaunchEvent> launches;
  std::vector<emu::Finding> findings;
  std::vector<emu::UnsupportedEvent> unsupported;

  [[nodiscard]] ExitCode exit_code() const;
};

/// The program and the compiler use this process's folder and standard streams. Throws InputError.
[[nodiscard]] ProgramResult run_program(const Program& program);

/// The variables that point a user's own builds and scripts at Cairn.
[[nodiscard]] sandbox::Environment user_variables(const std::string& chip);

}  // namespace cairn::eval
