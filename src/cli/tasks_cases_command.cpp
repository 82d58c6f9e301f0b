// `cairn tasks cases`: the case generator.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/installation.h"
#include "cli/table.h"
#include "cli/task_options.h"
#include "cli/tasks_commands.h"
#include "task/rules/cases_text.h"
#include "task/task_folder.h"

namespace cairn::cli {
namespace {

namespace rules = task::rules;

struct TasksCasesFlags {
  TaskOptions tasks;
  bool write = false;
};

void print_cases(const task::Task& task, const rules::Rules& declared, const eval::Settings& settings) {
  const task::Selection& selection = settings.selection;
  const bool small = settings.size == eval::Size::kSmall;
  std::vector<rules::GeneratedCase> cases =
      selection.hidden_count > 0
          ? rules::hidden_cases(task, declared, selection.hidden_count, selection.hidden_seed, small)
          : rules::public_cases(task, declared, small);
  std::erase_if(cases, [&](const rules::GeneratedCase& one) {
    return !selection.case_ids.empty() && std::ranges::count(selection.case_ids, one.full.id) == 0;
  });
  if (cases.empty()) throw InputError(fmt::format("{}: no generated case has an id that --case names", task.name));
  fmt::print("{}", rules::cases_text(cases, small));
}

ExitCode generate(const TasksCasesFlags& options) {
  const eval::Settings settings = options.tasks.settings();
  const bool is_hidden = settings.selection.hidden_count > 0;
  if (options.write && settings.tasks.empty()) throw InputError("--write needs --tasks, the folder to write in");
  const auto [root, folders] =
      task::find_tasks(settings.tasks.empty() ? installation_root() / "tasks" : settings.tasks, settings.selection);
  if (is_hidden) fmt::print("# Drawn with --seed {}\n", settings.selection.hidden_seed);
  for (const fs::path& folder : folders) {
    const task::Task task = is_hidden ? task::load_task(folder, root) : task::load_proto(folder, root);
    const std::optional<rules::Rules> declared = rules::load_rules(task);
    if (!declared) throw InputError(folder.string() + ": cases are drawn from a rules.yaml, and this task has none");
    if (options.write) {
      const auto [file, changed, superseded] = rules::write_public_cases(task, *declared);
      fmt::print("{} {}\n", changed ? "wrote    " : "unchanged", one_line(file.string()));
      if (!superseded.empty())
        fmt::print("          Your earlier cases are in {}, which is not read.\n", one_line(superseded.string()));
    } else {
      if (folder != folders.front()) fmt::print("---\n");
      print_cases(task, *declared, settings);
    }
  }
  return ExitCode::kPassed;
}

}  // namespace

Action add_tasks_cases_command(CLI::App& tasks) {
  const auto options = std::make_shared<TasksCasesFlags>();
  CLI::App& command = *tasks.add_subcommand("cases", "Generate cases from each task's rules.yaml");
  options->tasks.add_selection_flags(command);
  command.get_option("--hidden")->description("Print this many fresh cases, and not the public ones");
  command
      .add_flag("--write", options->write, "Write the public cases to each cases.yaml; an edited one is kept as .bak")
      ->excludes("--hidden", "--size", "--case", "--seed");
  return [options] { return generate(*options); };
}

}  // namespace cairn::cli
