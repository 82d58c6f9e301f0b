#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "cli/command.h"
#include "cli/program_options.h"
#include "report/json_report.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct RunFlags {
  eval::Program program;
  fs::path json;
  fs::path sarif;
  bool in_gdb = false;
};

ExitCode run(const RunFlags& options) {
  sandbox::catch_interrupts();
  if (options.in_gdb) return eval::debug_program(options.program);
  const eval::ProgramResult result = eval::run_program(options.program);
  fmt::print(stderr, "{}", report::render_terminal(result));
  if (!options.json.empty()) write_users_file(options.json, dump_json(report::render_json(result), 2) + "\n");
  if (!options.sarif.empty()) {
    write_users_file(options.sarif, report::render_sarif(result, report::SarifRoots::around(options.program.file)));
  }
  return result.exit_code();
}

}  // namespace

Action add_run_command(CLI::App& app) {
  const auto options = std::make_shared<RunFlags>();
  eval::Program& program = options->program;
  CLI::App& command = *app.add_subcommand("run", "Run an Ascend C program or a Python script, checked and timed");
  command.add_option("file", program.file, "FILE.asc with its own main, or SCRIPT.py")->required();
  add_program_flags(command, program);
  command.add_option("--json", options->json, "Write the findings and launches to this file");
  command.add_option("--sarif", options->sarif, "Write the findings to this file, as SARIF 2.1.0");
  command.add_option("--chip", program.chip, "A chip's name or file (default: 910B2)");
  command.add_option("--timeout", program.timeout_seconds, "Seconds for the program")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_flag("--gdb", options->in_gdb, "Build for debugging and start gdb, which stops at the first error")
      ->excludes("--json", "--sarif", "--timeout");
  return [options] { return run(*options); };
}

}  // namespace cairn::cli
