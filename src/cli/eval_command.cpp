#include <fmt/core.h>

#include <memory>
#include <set>

#include "cli/command.h"
#include "cli/flag_values.h"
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
  std::vector<std::string> devices;
  bool no_resume = false;
  bool verbose = false;
};

std::vector<int> parse_devices(const std::vector<std::string>& texts) try {
  constexpr std::int64_t kMostDevices = 1024;
  std::set<int> devices;
  for (const std::string& text : texts) {
    for (const std::int64_t index : parse_ids(text)) {
      if (index >= kMostDevices) throw InputError(fmt::format("there is no device {}", index));
      devices.insert(static_cast<int>(index));
    }
  }
  return {devices.begin(), devices.end()};
} catch (const InputError& error) {
  throw InputError(fmt::format("--device: {}", error.what()));
}

ExitCode evaluate(const EvalFlags& options) {
  eval::Settings settings = options.tasks.settings();
  settings.target = eval::choose_target(settings);
  if (settings.target == "emu" && (!options.devices.empty() || settings.samples > 0))
    throw InputError("--device and --samples are for a real device. Add --target npu or --target cuda.");
  if (settings.target == "cuda" && !settings.chip.empty())
    throw InputError("--chip names an Ascend chip. On cuda the limits come from the GPU's measured rates.");
  if (settings.cluster.is_set() && !options.devices.empty())
    throw InputError("--device names this machine's devices. With --executor ray, the cluster gives each worker one.");
  if (!options.devices.empty()) settings.devices = parse_devices(options.devices);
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
  settings.target = "auto";
  CLI::App& command = *app.add_subcommand("eval", "Build, check, time and score a submission");
  command.add_option("submission", settings.submission, "A folder with build.sh or cann_bench/, or a wheel")
      ->required();
  options->tasks.add_suite_flags(command);
  options->tasks.add_operator_flag(command, /*as_positional=*/false);
  options->tasks.add_case_flags(command);
  options->tasks.add_device_flags(command);
  options->tasks.let_timeout_follow_size(command);
  command.add_option("--device", options->devices, "The real devices to use, such as 0,2-3 (default: 0)")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--samples", settings.samples, "Timed calls for each case on a real device (default: 5 to 25)")
      ->check(CLI::Range(1, 1000));
  options->tasks.add_standard_flag(command);
  command.add_option("--out", settings.out, "The folder for reports")->capture_default_str();
  options->tasks.add_worker_flags(command);
  options->tasks.add_executor_flags(command);
  command.add_flag("--rebuild", settings.rebuild, "Run build.sh from clean, with no cached objects");
  command.add_flag("--no-resume", options->no_resume, "Ignore the cases that an interrupted run saved");
  command.add_flag("-v,--verbose", options->verbose, "List every case");
  return [options] { return evaluate(*options); };
}

}  // namespace cairn::cli
