// `cairn new`: a submission to start from.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <memory>

#include "base/installation.h"
#include "base/text.h"
#include "cli/command.h"
#include "eval/starter.h"
#include "task/suite.h"

namespace cairn::cli {
namespace {

struct Options {
  std::string name;
  std::string out;
  std::string tasks;
};

/// The path as one argument of a shell command.
std::string as_argument(const std::string& path) {
  const std::string word = path.starts_with('-') ? "./" + path : path;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-./", c) != nullptr; };
  return std::ranges::all_of(word, is_plain) ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

ExitCode write_submission(const Options& options) {
  const fs::path tasks = options.tasks.empty() ? installation_root() / "tasks" : fs::path(options.tasks);
  const task::Suite suite = task::load_suite(tasks, {.operators = {options.name}});
  if (suite.tasks.size() > 1) {
    std::vector<std::string> paths;
    paths.reserve(suite.tasks.size());
    for (const task::Task& each : suite.tasks) paths.push_back(each.rel_path);
    throw InputError(fmt::format("several tasks are named {}. Name one of: {}", options.name, join(paths, ", ")));
  }
  const task::Task& task = suite.tasks.front();
  const std::string& function = task.schema.function;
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
  fmt::print("Edit the kernel in\n  {}\n", starter.kernel_file.string());
  fmt::print("Check it with\n  cairn eval {}{} --size small\n", as_argument(folder),
             options.tasks.empty() ? "" : " --tasks " + as_argument(options.tasks));
  return ExitCode::kPassed;
}

}  // namespace

Action add_new_command(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("new", "Write a submission with one operator, to start from");
  command->add_option("OPERATOR", options->name, "The operator, such as SwiGlu or swi_glu")->required();
  command->add_option("--out", options->out, "A new or empty folder (default: ./<operator>_submission)")
      ->type_name("DIR");
  command->add_option("--tasks", options->tasks, "Where the operator's task is (default: Cairn's own suite)")
      ->type_name("DIR");
  return [options] { return write_submission(*options); };
}

}  // namespace cairn::cli
