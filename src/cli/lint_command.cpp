#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "report/lint_report.h"
#include "report/sarif.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct LintFlags {
  eval::LintSettings settings;
  bool json = false;
  bool sarif = false;
};

ExitCode lint(const LintFlags& flags) {
  sandbox::catch_interrupts();
  const eval::LintResult result = eval::lint(flags.settings);
  if (flags.json) {
    fmt::print("{}\n", dump_json(report::render_json(result), 2));
  } else if (flags.sarif) {
    fmt::print("{}", report::render_sarif(result, report::SarifRoots::around(flags.settings.paths.front())));
  } else {
    fmt::print("{}", report::render_terminal(result));
  }
  return result.exit_code();
}

}  // namespace

Action add_lint_command(CLI::App& app) {
  const auto flags = std::make_shared<LintFlags>();
  eval::LintSettings& settings = flags->settings;
  CLI::App& command = *app.add_subcommand("lint", "Check Triton kernels and their wrappers, without running them");
  command.add_option("paths", settings.paths, "Python files, or folders such as a submission")->required();
  command
      .add_option("--entry", settings.entries, "A class or function that must be pure (default: ModelNew, cann_bench)")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--tasks", settings.tasks, "The suite whose operators cann_bench implements (default: Cairn's)");
  command.add_option("--chip", settings.chip, "A chip's name or file (default: 910B2)");
  command.add_flag("--json", flags->json, "Print JSON");
  command.add_flag("--sarif", flags->sarif, "Print SARIF 2.1.0")->excludes("--json");
  CLI::Option* python = command.add_option("--compiler-python", settings.compiler_python,
                                           "Also compile the kernels, with this Python's triton-ascend");
  command.add_option("--bishengir-compile", settings.planner, "The memory planner, if that Python has no ascendnpu-ir")
      ->needs(python);
  command.add_option("--sandbox", settings.sandbox, "For the compiler: auto, bubblewrap, landlock or none")
      ->needs(python);
  return [flags] { return lint(*flags); };
}

}  // namespace cairn::cli
