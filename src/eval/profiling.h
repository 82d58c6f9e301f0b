// `cairn profile`: a program or one case of a submission, run as usual but with the emulator's profiler on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "chip/chip.h"
#include "emu/profile/records.h"
#include "eval/evaluate.h"
#include "eval/program.h"

namespace cairn::eval {

using SourceLines = std::map<emu::profile::Place, std::string>;

struct ProfiledRun {
  std::string subject;  ///< What ran, in a line.
  Chip chip;
  std::variant<ProgramResult, RunResult> result;
  emu::profile::Profile profile;
  std::optional<task::Anchors> anchors;  ///< The case's, if it has a limit.
  SourceLines source_lines;              ///< Of the places in the profile, where the file could be read.

  [[nodiscard]] ExitCode exit_code() const;
};

[[nodiscard]] ProfiledRun profile_program(Program program);

/// Runs the selected case, or else the task's first. Throws InputError unless the settings select one task.
[[nodiscard]] ProfiledRun profile_case(Settings settings, const Announce& announce);

/// With `within`, it reads no file outside that folder: a submission chooses the names.
[[nodiscard]] SourceLines read_source_lines(const emu::profile::Profile& profile,
                                            const std::optional<fs::path>& within);

}  // namespace cairn::eval
