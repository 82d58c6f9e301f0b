// `cairn tasks`: chooses among its subcommands.
#include <algorithm>
#include <vector>

#include "cli/tasks_commands.h"

namespace cairn::cli {

Action add_tasks_command(CLI::App& app) {
  CLI::App& tasks = *app.add_subcommand("tasks", "List, show, check and write tasks");
  tasks.require_subcommand(1);
  const std::vector<Action> actions = {
      add_tasks_list_command(tasks),    add_tasks_show_command(tasks),    add_tasks_cases_command(tasks),
      add_tasks_check_command(tasks),   add_tasks_compare_command(tasks), add_tasks_new_command(tasks),
      add_tasks_extract_command(tasks), add_tasks_limits_command(tasks),
  };
  return [&tasks, actions] {
    const std::vector<CLI::App*> commands = tasks.get_subcommands({});
    return actions.at(std::ranges::find(commands, tasks.get_subcommands().front()) - commands.begin())();
  };
}

}  // namespace cairn::cli
