// `cairn tasks new`: a task to start from.
#include <fmt/core.h>

#include <memory>

#include "cli/shell_word.h"
#include "cli/tasks_commands.h"
#include "eval/scaffold.h"

namespace cairn::cli {
namespace {

struct TasksNewFlags {
  std::string name;
  fs::path out;
  bool as_folder = false;
};

ExitCode write_task(TasksNewFlags options) {
  if (const fs::path file = options.name; file.extension() == ".py" && !options.as_folder) {
    options.name = file.stem();
    options.out = options.out.empty() ? file : options.out;
  }
  const std::string place = options.as_folder ? eval::scaffold_folder_task(options.name, options.out)
                                              : eval::scaffold_model_task(options.name, options.out);
  fmt::print("Wrote {}, with an example operator to replace by yours.\n\n", place);
  if (options.as_folder) {
    fmt::print("After a change of rules.yaml, draw its cases again with\n  cairn tasks cases --tasks {} --write\n",
               as_argument(place));
  }
  fmt::print(
      "Check it with\n  cairn tasks check --tasks {0}\nStart a submission for it with\n  cairn new --tasks {0}\n",
      as_argument(place));
  return ExitCode::kPassed;
}

}  // namespace

Action add_tasks_new_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksNewFlags>();
  CLI::App& command = *tasks.add_subcommand("new", "Write a task to start from");
  command.add_option("NAME", options->name, "The operator, such as RowScale")->required();
  command.add_flag("--folder", options->as_folder,
                   "Write a folder with rules and 20 cases, and not one file with a Model");
  command.add_option("--out", options->out, "Where to write (default: NAME.py, or the folder NAME in snake case)");
  return [options] { return write_task(*options); };
}

}  // namespace cairn::cli
