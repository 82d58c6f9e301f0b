// `cairn new`: a submission to start from.
#include <fmt/core.h>

#include <memory>

#include "base/text.h"
#include "cli/command.h"
#include "cli/shell_word.h"
#include "eval/open_suite.h"
#include "eval/starter.h"

namespace cairn::cli {
namespace {

struct NewFlags {
  std::string name;
  std::string out;
  std::string tasks;
};

ExitCode write_submission(NewFlags options) {
  if (options.tasks.empty() && options.name.ends_with(".py")) std::swap(options.name, options.tasks);
  if (options.name.empty() && options.tasks.empty()) throw InputError("name an operator, or one task with --tasks");
  eval::Settings settings{.tasks = options.tasks};
  if (!options.name.empty()) settings.selection.operators = {options.name};
  const eval::OpenSuite open(settings);
  const task::Suite& suite = open.suite();
  if (suite.tasks.size() > 1) {
    std::vector<std::string> paths;
    paths.reserve(suite.tasks.size());
    for (const task::Task& each : suite.tasks) paths.push_back(each.rel_path);
    throw InputError(fmt::format("several tasks are {}. Name one of: {}",
                                 options.name.empty() ? "there" : "named " + options.name, join(paths, ", ")));
  }
  const task::Task& task = suite.tasks.front();
  const std::string& function = task.is_model() ? task.name : task.schema.function;
  const std::string folder = options.out.empty() ? function + "_submission" : options.out;
  const eval::Starter starter = eval::write_starter(task, folder);

  if (starter.has_maths) {
    fmt::print("Wrote {}, with a working kernel for {}.\n\n", folder, function);
  } else {
    fmt::print(
        "Wrote {0}. There is no example for {1}, so the maths is still to be written:\n"
        "it builds and runs, but only passes its first tensor through, and its cases will fail.\n\n",
        folder, function);
    fmt::print("Pass the other arguments, and shape the outputs, in\n  {}\n", starter.plugin_file.string());
  }
  const bool is_among_models = task.is_model() && fs::is_directory(options.tasks);
  fmt::print("Edit the kernel in\n  {}\n", starter.kernel_file.string());
  fmt::print("Check it with\n  cairn eval {}{} --size small\n", as_argument(folder),
             options.tasks.empty()
                 ? ""
                 : " --tasks " + as_argument(is_among_models ? task.model_file.string() : options.tasks));
  return ExitCode::kPassed;
}

}  // namespace

Action add_new_command(CLI::App& app) {
  const auto options = std::make_shared<NewFlags>();
  CLI::App* command = app.add_subcommand("new", "Write a submission with one operator, to start from");
  command->add_option("OPERATOR", options->name,
                      "The operator, such as SwiGlu or swi_glu; optional if --tasks is one task");
  command->add_option("--out", options->out, "A new or empty folder (default: ./<operator>_submission)")
      ->type_name("DIR");
  command->add_option("--tasks", options->tasks, "Where the operator's task is (default: Cairn's own suite)")
      ->type_name("DIR|FILE.py");
  return [options] { return write_submission(*options); };
}

}  // namespace cairn::cli
