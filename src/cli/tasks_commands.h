// The subcommands of `cairn tasks`. Each adds itself to `tasks`, as those of command.h do to the program.
#pragma once

#include "cli/command.h"

namespace cairn::cli {

Action add_tasks_list_command(CLI::App& tasks);
Action add_tasks_show_command(CLI::App& tasks);
Action add_tasks_cases_command(CLI::App& tasks);
Action add_tasks_check_command(CLI::App& tasks);
Action add_tasks_compare_command(CLI::App& tasks);
Action add_tasks_new_command(CLI::App& tasks);
Action add_tasks_extract_command(CLI::App& tasks);
Action add_tasks_limits_command(CLI::App& tasks);

}  // namespace cairn::cli
