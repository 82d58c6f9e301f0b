#include "eval/program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/python.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

/// False, with the cause in `result`, if there is nothing to run.
bool compile(const Program& program, const fs::path& executable, ProgramResult& result) {
  std::vector<std::string> words = {toolchain::bisheng_path(), "-xasc", program.file, "-o", executable};
  if (::isatty(STDERR_FILENO) != 0) words.emplace_back("-fcolor-diagnostics");
  words.insert(words.end(), program.compiler_flags.begin(), program.compiler_flags.end());
  const sandbox::Completion done = sandbox::run({.arguments = words});
  if (done.status.code == static_cast<int>(ExitCode::kInternal)) throw InternalError(std::string(trim(done.output)));
  if (done.status.code == static_cast<int>(ExitCode::kBadInput)) throw InputError(std::string(trim(done.output)));
  fmt::print(stderr, "{}", done.output);
  if (done.status.succeeded()) return true;

  result.compile_errors = toolchain::find_errors(done.output);
  if (const auto lacking = toolchain::find_unsupported(result.compile_errors)) {
    const toolchain::CompileError& first = result.compile_errors.front();
    result.unsupported.push_back({*lacking, first.file, static_cast<std::uint32_t>(first.line)});
    result.compile_errors.clear();  // They are not the program's fault.
  }
  return false;
}

}  // namespace

ExitCode ProgramResult::exit_code() const {
  if (std::ranges::count(findings, emu::Severity::kError, &emu::Finding::severity) > 0) return ExitCode::kWrongKernel;
  if (!unsupported.empty()) return ExitCode::kNotSupported;
  return status && status->succeeded() ? ExitCode::kPassed : ExitCode::kWrongKernel;
}

sandbox::Environment user_variables(const std::string& chip) {
  sandbox::Environment variables = toolchain::toolkit_variables(sandbox::current_environment());
  variables["CAIRN_CHIP"] = resolve_chip_setting(chip);
  require_emulated(load_chip(variables["CAIRN_CHIP"]));
  variables["CAIRN_CPU_FALLBACK"] = "1";
  return variables;
}

ProgramResult run_program(const Program& program) {
  (void)read_file(program.file);  // For its errors.
  const TempDir scratch;
  const fs::path events_file = scratch.path() / "events";
  write_file(events_file, "");
  sandbox::Command command{.descriptors = {{STDOUT_FILENO, STDOUT_FILENO}, {STDERR_FILENO, STDERR_FILENO}}};
  for (const auto& [name, value] : user_variables(program.chip)) command.environment[name] = value;
  command.environment["CAIRN_EVENTS"] = events_file;
  ProgramResult result{.chip = load_chip(command.environment["CAIRN_CHIP"]).name};

  if (program.file.extension() == ".py") {
    if (!program.compiler_flags.empty()) throw InputError("-D and -I apply to Ascend C, not to a Python script");
    const Python python = find_python();
    prepare_npu_device(python, [](std::string_view step) { fmt::print(stderr, "{}.\n", step); });
    command.environment["PATH"] = python.program.parent_path().string() + ":" + command.environment["PATH"];
    command.arguments = {python.program, program.file};
  } else {
    const fs::path executable = scratch.path() / "bin" / program.file.stem();
    fs::create_directories(executable.parent_path());
    if (!compile(program, executable, result)) return result;
    command.arguments = {executable};
  }
  command.arguments.insert(command.arguments.end(), program.arguments.begin(), program.arguments.end());
  result.status = sandbox::run(command, sandbox::seconds_from_now(program.timeout_seconds)).status;

  const std::vector<emu::Event> events = emu::parse_events(read_file(events_file, 4 * kGiB));
  if (const auto fatal = emu::events_of<emu::FatalEvent>(events); !fatal.empty()) {
    const bool is_setting = fatal.front().exit_code == static_cast<int>(ExitCode::kBadInput);
    throw Error(is_setting ? ExitCode::kBadInput : ExitCode::kInternal, "the emulator stopped the program");
  }
  result.launches = emu::events_of<emu::LaunchEvent>(events);
  result.findings = emu::events_of<emu::Finding>(events);
  result.unsupported = emu::events_of<emu::UnsupportedEvent>(events);
  for (const auto& refused : emu::events_of<emu::OutOfMemoryEvent>(events)) {
    if (refused.limit != emu::MemoryLimit::kHost || result.status->succeeded()) continue;
    throw NotSupportedError("too large for this machine: no room for a device allocation of " +
                            format_bytes(refused.bytes));
  }
  return result;
}

}  // namespace cairn::eval
