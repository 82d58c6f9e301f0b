// `cairn tasks extract`: a task from a user's own code.
#include <fmt/core.h>

#include <memory>

#include "cli/shell_word.h"
#include "cli/table.h"
#include "cli/task_options.h"
#include "cli/tasks_commands.h"
#include "eval/extract.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct TasksExtractFlags {
  std::string source;
  eval::ExtractRequest request;
  TaskOptions workers;
};

ExitCode extract(const TasksExtractFlags& options) {
  eval::ExtractRequest request = options.request;
  const std::size_t colon = options.source.ends_with(".py") ? std::string::npos : options.source.rfind(':');
  request.source = options.source.substr(0, colon);
  if (colon != std::string::npos) request.name = options.source.substr(colon + 1);
  request.settings = options.workers.settings();
  sandbox::catch_interrupts();

  const eval::Extracted extracted = eval::extract_task(request);
  for (const std::string& note : extracted.notes) fmt::print("{}\n", one_line(note));
  for (const fs::path& file : extracted.files) fmt::print("Wrote {}\n", one_line(file.string()));
  fmt::print("Its {} at --size small.\n\n",
             extracted.cases == 1 ? "case runs" : fmt::format("{} cases run", extracted.cases));
  fmt::print(
      "Check it with\n  cairn tasks check --tasks {0}\nStart a submission for it with\n  cairn new --tasks {0}\n",
      as_argument(extracted.files.front()));
  return ExitCode::kPassed;
}

}  // namespace

Action add_tasks_extract_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksExtractFlags>();
  eval::ExtractRequest& request = options->request;
  CLI::App& command = *tasks.add_subcommand("extract", "Make a self-contained task from a module or function");
  command.add_option("SOURCE", options->source, "FILE.py, or FILE.py:NAME for one class or function of it")->required();
  const auto add_values = [&](const char* name, std::vector<std::string>& values, const char* help) {
    command.add_option(name, values, help)->allow_extra_args(false)->type_name("[NAME=]VALUE");
  };
  add_values("--input", request.inputs,
             "The next argument of the call: 'float16[32,1024]', 'int64[32] in [0,9]', eps=1e-5");
  add_values("--init", request.init, "The next argument of a class's constructor");
  command.add_option("--out", request.out, "A Python file or a folder (default: NAME_task.py)");
  command.add_flag("--force", request.overwrite, "Replace the files that are there");
  options->workers.add_worker_flags(command);
  return [options] { return extract(*options); };
}

}  // namespace cairn::cli
