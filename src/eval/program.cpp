#include "eval/program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/text.h"
#include "emu/profile/records.h"
#include "eval/chip_setting.h"
#include "eval/python.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

using Words = std::vector<std::string>;

/// False, with the cause in `result`, if there is nothing to run.
bool compile(const Program& program, const Words& flags, const fs::path& executable, ProgramResult& result) {
  Words words = {toolchain::bisheng_path(), "-xasc", program.file, "-o", executable};
  if (::isatty(STDERR_FILENO) != 0) words.emplace_back("-fcolor-diagnostics");
  for (const std::string& macro : program.macros) words.insert(words.end(), {"-D", macro});
  for (const std::string& folder : program.include_folders) words.insert(words.end(), {"-I", folder});
  if (!program.auto_sync) words.emplace_back("--cce-auto-sync=off");
  words.insert(words.end(), flags.begin(), flags.end());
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

/// The command that runs the program, built in `scratch`. Empty, with the cause in `result`, if it does not compile.
std::optional<sandbox::Command> prepare(const Program& program, const Words& flags, const TempDir& scratch,
                                        ProgramResult& result) {
  (void)read_file(program.file);  // For its errors.
  sandbox::Command command{.descriptors = {{STDOUT_FILENO, STDOUT_FILENO}, {STDERR_FILENO, STDERR_FILENO}}};
  for (const auto& [name, value] : user_variables(program.chip)) command.environment[name] = value;
  const Chip chip = load_chip(command.environment["CAIRN_CHIP"]);
  result.chip = chip.name;
  result.ub_bytes = chip.ub_bytes;

  if (program.file.extension() == ".py") {
    if (!program.macros.empty() || !program.include_folders.empty() || !program.auto_sync) {
      throw InputError("-D, -I and --cce-auto-sync apply to Ascend C, not to a Python script");
    }
    const Python python = find_python();
    prepare_npu_device(python, [](std::string_view step) { fmt::print(stderr, "{}.\n", step); });
    command.environment["PATH"] = python.program.parent_path().string() + ":" + command.environment["PATH"];
    // A script's large tensors fault in several times faster on huge pages.
    command.environment.try_emplace("THP_MEM_ALLOC_ENABLE", "1");
    command.arguments = {python.program, program.file};
  } else {
    const fs::path executable = scratch.path() / "bin" / program.file.stem();
    fs::create_directories(executable.parent_path());
    if (!compile(program, flags, executable, result)) return std::nullopt;
    command.arguments = {executable};
  }
  command.arguments.insert(command.arguments.end(), program.arguments.begin(), program.arguments.end());
  return command;
}

}  // namespace

ExitCode ProgramResult::exit_code() const {
  if (std::ranges::count(findings, emu::Severity::kError, &emu::Finding::severity) > 0) return ExitCode::kWrongKernel;
  if (!unsupported.empty()) return ExitCode::kNotSupported;
  return status && status->succeeded() ? ExitCode::kPassed : ExitCode::kWrongKernel;
}

std::uint64_t ProgramResult::ub_peak_bytes() const {
  return launches.empty() ? 0 : std::ranges::max(launches, {}, &emu::LaunchEvent::ub_peak_bytes).ub_peak_bytes;
}

sandbox::Environment user_variables(const std::string& chip) {
  sandbox::Environment variables = toolchain::toolkit_variables(sandbox::current_environment());
  variables["CAIRN_CHIP"] = resolve_chip_setting(chip);
  require_emulated(load_chip(variables["CAIRN_CHIP"]));
  variables["CAIRN_CPU_FALLBACK"] = "1";
  // On the chip a new process mostly finds zeros, and programs compare bytes that they never write.
  if (sandbox::environment_value("CAIRN_FRESH_GM").empty()) variables["CAIRN_FRESH_GM"] = "undefined-zero";
  return variables;
}

ExitCode debug_program(const Program& program) {
  const std::optional<fs::path> gdb = sandbox::find_program("gdb");
  if (!gdb) throw InternalError("--gdb needs gdb, which is not on PATH. Install it: apt-get install gdb");
  const TempDir scratch;
  ProgramResult result;
  std::optional<sandbox::Command> command = prepare(program, {"-g", "-O0"}, scratch, result);
  if (!command) return result.exit_code();
  command->environment.erase("CAIRN_EVENTS");  // Findings are then printed as each launch ends.
  command->arguments.insert(command->arguments.begin(),
                            {*gdb, "-q", "-x", toolchain::toolkit_folder() / "cairn_gdb.py", "--args"});
  // Ctrl-C is gdb's. Unlike SIG_IGN, a handler is not inherited.
  std::signal(SIGINT, [](int) {});
  const sandbox::ExitStatus status = sandbox::run(*command).status;
  if (!status.succeeded()) throw InternalError("gdb " + status.describe());
  return ExitCode::kPassed;
}

ProgramResult run_program(const Program& program) {
  const TempDir scratch;
  ProgramResult result;
  std::optional<sandbox::Command> command = prepare(program, {}, scratch, result);
  if (!command) return result;
  const fs::path events_file = scratch.path() / "events";
  write_file(events_file, "");
  command->environment["CAIRN_EVENTS"] = events_file;
  if (!program.profile_folder.empty()) command->environment[emu::profile::kVariable] = program.profile_folder;
  result.status = sandbox::run(*command, sandbox::seconds_from_now(program.timeout_seconds)).status;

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
