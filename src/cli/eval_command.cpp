#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/task_options.h"
#include "eval/evaluate.h"
#include "report/html.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct EvalFlags {
  TaskOptions tasks;
  std::string standard = "strict";
  double timeout_seconds = 0;
  bool no_resume = false;
  bool verbose = false;
};

ExitCode evaluate(const EvalFlags& options) {
  eval::Settings settings = options.tasks.settings();
  settings.standard = verify::parse_standard(options.standard);
  const double usual_timeout_seconds = settings.size == eval::Size::kSmall ? 60 : settings.case_timeout_seconds;
  settings.case_timeout_seconds = options.timeout_seconds > 0 ? options.timeout_seconds : usual_timeout_seconds;
  settings.resume = !options.no_resume;
  sandbox::catch_interrupts();

  report::Progress progress;
  const auto publish = [&](const eval::RunResult& run) {
    progress.clear();
    write_users_file(settings.out / "report.json", dump_json(report::render_json(run), 2) + "\n");
    write_users_file(settings.out / "report.md", report::render_markdown(run));
    write_users_file(settings.out / "report.html", report::render_html(run));
    write_users_file(settings.out / "report.sarif",
                     report::render_sarif(run, report::SarifRoots::around(settings.submission)));
  };
  const eval::RunResult run =
      eval::evaluate(settings, {std::bind_front(&report::Progress::announce, &progress),
                                std::bind_front(&report::Progress::case_ended, &progress), publish});
  fmt::print("{}Reports: {}.html, .md, .json and .sarif\n", report::render_terminal(run, options.verbose),
             (settings.out / "report").string());
  return run.exit_code();
}

}  // namespace

Action add_eval_command(CLI::App& app) {
  const auto options = std::make_shared<EvalFlags>();
  eval::Settings& settings = options->tasks.given;
  CLI::App& command = *app.add_subcommand("eval", "Build, check, time and score a submission");
  command.add_option("submission", settings.submission, "A folder with build.sh or cann_bench/, or a wheel")
      ->required();
  options->tasks.add_suite_flags(command);
  options->tasks.add_operator_flag(command, /*as_positional=*/false);
  options->tasks.add_case_flags(command);
  command.add_option("--target", settings.target, "The device; only emu is supported")->capture_default_str();
  command.add_option("--chip", settings.chip, "A chip's name or file (default: 910B2)");
  command.add_option("--standard", options->standard, "strict, cann-bench, cannbot or cannbot-v2")
      ->capture_default_str();
  command.add_option("--out", settings.out, "The folder for reports")->capture_default_str();
  command
      .add_option("--timeout", options->timeout_seconds, "Seconds for each case (default: 300, or 60 for small ones)")
      ->check(CLI::PositiveNumber);
  command.add_option("--build-timeout", settings.build_timeout_seconds, "Seconds for the build")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  options->tasks.add_worker_flags(command);
  command.add_flag("--rebuild", settings.rebuild, "Run build.sh from clean, with no cached objects");
  command.add_flag("--no-resume", options->no_resume, "Ignore the cases that an interrupted run saved");
  command.add_flag("-v,--verbose", options->verbose, "List every case");
  return [options] { return evaluate(*options); };
}

}  // namespace cairn::cli
