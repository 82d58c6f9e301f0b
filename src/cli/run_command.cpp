#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "cli/command.h"
#include "eval/program.h"
#include "report/json_report.h"
#include "report/terminal.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {

Action add_run_command(CLI::App& app) {
  struct Options {
    eval::Program program;
    std::vector<std::string> macros;
    std::vector<std::string> include_folders;
    fs::path json;
  };
  const auto options = std::make_shared<Options>();
  eval::Program& program = options->program;
  CLI::App& command = *app.add_subcommand("run", "Run an Ascend C program or a Python script, checked and timed");
  command.add_option("file", program.file, "FILE.asc with its own main, or SCRIPT.py")->required();
  command.add_option("arguments", program.arguments, "The program's own arguments, after --");
  command.add_option("-D", options->macros, "Define NAME or NAME=VALUE")->allow_extra_args(false);
  command.add_option("-I", options->include_folders, "Search this folder for headers")->allow_extra_args(false);
  command.add_option("--json", options->json, "Write the findings and launches to this file");
  command.add_option("--chip", program.chip, "A chip's name or file (default: 910B2)");
  command.add_option("--timeout", program.timeout_seconds, "Seconds for the program")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();

  return [options] {
    for (const std::string& macro : options->macros) options->program.compiler_flags.push_back("-D" + macro);
    for (const std::string& folder : options->include_folders) options->program.compiler_flags.push_back("-I" + folder);
    sandbox::catch_interrupts();
    const eval::ProgramResult result = eval::run_program(options->program);
    fmt::print(stderr, "{}", report::render_terminal(result));
    if (!options->json.empty()) write_users_file(options->json, dump_json(report::render_json(result), 2) + "\n");
    return result.exit_code();
  };
}

}  // namespace cairn::cli
