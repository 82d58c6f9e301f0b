// `cairn tasks list` and `show`: what a suite holds.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/json.h"
#include "base/text.h"
#include "cli/table.h"
#include "cli/task_options.h"
#include "cli/tasks_commands.h"
#include "eval/case_runner.h"
#include "eval/failure.h"
#include "eval/open_suite.h"
#include "sandbox/interrupt.h"
#include "task/case_attrs.h"
#include "task/inputs.h"

namespace cairn::cli {
namespace {

struct TasksShowFlags {
  TaskOptions tasks;
  bool json = false;
};

void warn_if_too_large(const task::Task& task, const eval::Settings& settings) try {
  for (const task::Case& each : task.cases) eval::check_fits_memory(each, /*can_split=*/false, settings);
} catch (const eval::Failure& failure) {
  std::fflush(stdout);
  fmt::print(stderr, "{}: {}\n", one_line(task.name), failure.what());
}

ExitCode list_tasks(const TasksShowFlags& options) {
  eval::Settings settings = options.tasks.settings();
  settings.selection.skip_unreadable = true;
  sandbox::catch_interrupts();
  const eval::OpenSuite open(settings);
  const task::Suite& suite = open.suite();
  Json list = Json::array();
  std::vector<Row> rows = {{"NAME", "LEVEL", "CASES", "FOLDER"}};
  for (const task::Task& each : suite.tasks) {
    list.push_back({{"name", each.name}, {"level", each.level}, {"cases", each.cases.size()}});
    rows.push_back({each.name, std::to_string(each.level), std::to_string(each.cases.size()), each.rel_path});
  }
  if (options.json) {
    fmt::print("{}\n", dump_json(list, 2));
  } else {
    print_table(rows);
  }
  for (const task::Task& each : suite.tasks) {
    if (each.is_model()) warn_if_too_large(each, open.settings());
  }
  if (!suite.unreadable.empty()) throw InputError(join(suite.unreadable, "\n"));
  return ExitCode::kPassed;
}

std::string describe(const task::Input& input, bool is_drawn) {
  if (input.kind == task::Input::Kind::kNull) return "None";
  std::vector<std::string> members;
  members.reserve(input.tensors.size());
  for (const auto& [type, range] : input.tensors) {
    members.push_back(
        fmt::format("{}{}{}", dtype_name(type.dtype), format_shape(type.shape), is_drawn ? " in " + range.text() : ""));
  }
  return join(members, "; ");
}

std::string describe(const task::Anchor& anchor) {
  if (anchor.source == task::AnchorSource::kNone) return "modelled when run";
  return fmt::format("{:.2f} us ({})", anchor.time_us, task::anchor_source_name(anchor.source));
}

void print_case(const task::Task& task, const task::Case& shown, std::int64_t eval_seed) {
  fmt::print("\nCase {}{}\n", shown.id, shown.note.empty() ? "" : ": " + one_line(shown.note));
  if (!shown.unsupported.empty()) {
    fmt::print("  not supported: {}\n", one_line(shown.unsupported));
    return;
  }
  for (const task::Input& input : shown.inputs) {
    if (input.kind != task::Input::Kind::kLeftOut)
      fmt::print("  {}: {}\n", one_line(input.name), describe(input, shown.recipe.is_null()));
  }
  const std::vector<std::string> attrs = task::describe_attrs(shown.attrs);
  if (!attrs.empty()) fmt::print("  {}\n", one_line(join(attrs, ", ")));
  fmt::print("  seed {}, baseline {}, t_hw {}\n", task::case_seed(task, shown, eval_seed),
             describe(shown.anchors.baseline), describe(shown.anchors.t_hw));
  for (const std::string& warning : shown.warnings) fmt::print("  warning: {}\n", one_line(warning));
}

void print_task(const task::Suite& suite, const task::Task& task) {
  std::vector<Row> rows = {{"Name", task.name},         {"Level", std::to_string(task.level)},
                           {"Category", task.category}, {"Description", task.description},
                           {"Formula", task.formula},   {"Schema", task.schema.text}};
  for (const task::TensorSpec& input : task.inputs) {
    rows.push_back({"Input", fmt::format("{}: {}", input.name, join(input.dtypes, ", "))});
  }
  for (const task::TensorSpec& output : task.outputs) {
    const char* check = output.index_gather ? " (checked as indices)" : (output.compare ? "" : " (not compared)");
    rows.push_back({"Output", fmt::format("{}: {}{}", output.name, join(output.dtypes, ", "), check)});
  }
  for (const auto& [dtype, threshold] : task.thresholds) {
    rows.push_back({"Threshold", fmt::format("{}: {}", dtype_name(dtype), threshold)});
  }
  rows.insert(rows.end(), {{task.is_model() ? "File" : "Folder", task.is_model() ? task.model_file : task.folder},
                           {"Version", suite.version},
                           {"Anchors", suite.anchor_statement}});
  std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
  print_table(rows);
}

ExitCode show_task(const TasksShowFlags& options) {
  eval::Settings settings = options.tasks.settings();
  if (settings.tasks.empty() && settings.selection.operators.empty())
    throw InputError("name an operator, or give --tasks");
  sandbox::catch_interrupts();
  const eval::OpenSuite open(settings);
  const task::Suite& suite = open.suite();
  announce_hidden_seed(settings);
  for (const task::Task& task : suite.tasks) {
    if (&task != suite.tasks.data()) fmt::print("\n");
    print_task(suite, task);
    for (const task::Case& each : task.cases) {
      print_case(task, eval::case_forms(each, settings.size).front(), settings.seed);
    }
  }
  return ExitCode::kPassed;
}

}  // namespace

Action add_tasks_list_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksShowFlags>();
  CLI::App& command = *tasks.add_subcommand("list", "List each task with its level and number of cases");
  options->tasks.add_operator_flag(command, /*as_positional=*/true);
  options->tasks.add_suite_flags(command);
  options->tasks.add_worker_flags(command);
  command.add_flag("--json", options->json, "Print an array of {name, level, cases}");
  return [options] { return list_tasks(*options); };
}

Action add_tasks_show_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksShowFlags>();
  CLI::App& command = *tasks.add_subcommand("show", "Show a task's schema, cases and anchors");
  options->tasks.add_selection_flags(command);
  options->tasks.add_worker_flags(command);
  command.add_option("--chip", options->tasks.given.chip, "Whose anchors: a chip's name or file (default: 910B2)");
  return [options] { return show_task(*options); };
}

}  // namespace cairn::cli
