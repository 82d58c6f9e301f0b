// `cairn tasks limits`: each case's hardware limit, physical floor and baseline.
#include <fmt/core.h>

#include <memory>

#include "cli/task_options.h"
#include "cli/tasks_commands.h"
#include "report/limits_report.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct TasksLimitsFlags {
  TaskOptions tasks;
  std::vector<std::string> chips;
  bool json = false;
  bool write = false;
  bool summary = false;
};

ExitCode show_limits(const TasksLimitsFlags& options) {
  sandbox::catch_interrupts();
  const eval::Settings settings = options.tasks.settings();
  const std::vector<eval::ChipLimits> found = eval::survey_limits(settings, options.chips, options.write);
  if (options.json) {
    Json json = report::render_json(found);
    if (settings.selection.hidden_count > 0) json["hidden_seed"] = settings.selection.hidden_seed;
    fmt::print("{}\n", dump_json(json, 2));
    return found.front().exit_code();
  }
  announce_hidden_seed(settings);
  for (const eval::ChipLimits& one : found) {
    fmt::print("{}{}", &one == found.data() ? "" : "\n",
               report::render_terminal(one, !options.summary && !options.write));
  }
  return found.front().exit_code();
}

}  // namespace

Action add_tasks_limits_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksLimitsFlags>();
  CLI::App& command = *tasks.add_subcommand("limits", "Model each case's hardware limit, physical floor and baseline");
  options->tasks.add_selection_flags(command);
  options->tasks.add_worker_flags(command);
  command.add_option("--chip", options->chips, "Chips' names or files; repeat it, or use commas (default: 910B2)")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_flag("--summary", options->summary, "Leave out the table of each task");
  command.add_flag("--json", options->json, "Print everything as JSON");
  command.add_flag("--write", options->write, "Save the anchors in the suite's metadata, labelled as modelled");
  return [options] { return show_limits(*options); };
}

}  // namespace cairn::cli
