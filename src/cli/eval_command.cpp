#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "eval/evaluate.h"
#include "report/html.h"
#include "report/json_report.h"
#include "report/markdown.h"
#include "report/terminal.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct Options {
  eval::Settings settings;
  std::string size = "full";
  std::string standard = "strict";
  double timeout_seconds = 0;
  bool no_resume = false;
  bool verbose = false;
};

ExitCode evaluate(const Options& options) {
  eval::Settings settings = options.settings;
  settings.size = options.size == "small" ? eval::Size::kSmall : eval::Size::kFull;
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
  };
  const eval::RunResult run =
      eval::evaluate(settings, {std::bind_front(&report::Progress::announce, &progress),
                                std::bind_front(&report::Progress::case_ended, &progress), publish});
  fmt::print("{}Reports: {}.html, .md and .json\n", report::render_terminal(run, options.verbose),
             (settings.out / "report").string());
  return run.exit_code();
}

}  // namespace

Action add_eval_command(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  eval::Settings& settings = options->settings;
  CLI::App& command = *app.add_subcommand("eval", "Build, check, time and score a submission");
  command.add_option("submission", settings.submission, "A folder with build.sh or cann_bench/, or a wheel")
      ->required();
  command.add_option("--tasks", settings.tasks, "A folder of tasks in the CANN Bench format (default: Cairn's own)");
  const auto add_list = [&](const char* name, auto& values, const char* help) {
    command.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
  };
  add_list("--operator", settings.selection.operators, "Only these operators; repeat it, or use commas");
  add_list("--level", settings.selection.levels, "Only these levels");
  add_list("--case", settings.selection.case_ids, "Only these case ids");
  command.add_option("--size", options->size, "Small cases are quick, and their score is not comparable")
      ->check(CLI::IsMember({"small", "full"}))
      ->capture_default_str();
  command.add_option("--target", settings.target, "The device; only emu is supported")->capture_default_str();
  command.add_option("--chip", settings.chip, "A chip's name or file (default: 910B2)");
  command.add_option("--standard", options->standard, "strict, cann-bench, cannbot or cannbot-v2")
      ->capture_default_str();
  command.add_option("--seed", settings.seed, "Added to each case's seed")->check(CLI::NonNegativeNumber);
  command.add_option("--out", settings.out, "The folder for reports")->capture_default_str();
  command
      .add_option("--timeout", options->timeout_seconds, "Seconds for each case (default: 300, or 60 for small ones)")
      ->check(CLI::PositiveNumber);
  command.add_option("--build-timeout", settings.build_timeout_seconds, "Seconds for the build")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--memory", settings.memory_bytes, "The most that a case may use, such as 8GB (default: all)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false));
  command.add_option("--sandbox", settings.sandbox, "auto, bubblewrap, landlock or none")->capture_default_str();
  command.add_flag("--rebuild", settings.rebuild, "Run build.sh from clean, with no cached objects");
  command.add_flag("--no-resume", options->no_resume, "Ignore the cases that an interrupted run saved");
  command.add_flag("-v,--verbose", options->verbose, "List every case");
  return [options] { return evaluate(*options); };
}

}  // namespace cairn::cli
