// What every subcommand provides. A command parses and prints; the work is in the modules below it.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "base/error.h"

namespace cairn::cli {

/// A parsed subcommand's action. It may also throw a cairn::Error, which is printed and gives the exit code.
using Action = std::function<ExitCode()>;

/// Each adds its subcommand to `app` and returns what to do if the user chose it.
Action add_eval_command(CLI::App& app);
Action add_run_command(CLI::App& app);
Action add_profile_command(CLI::App& app);
Action add_lint_command(CLI::App& app);
Action add_compare_command(CLI::App& app);
Action add_tasks_command(CLI::App& app);
Action add_new_command(CLI::App& app);
Action add_sketch_command(CLI::App& app);
Action add_generate_command(CLI::App& app);
Action add_mcp_command(CLI::App& app);
Action add_skill_command(CLI::App& app);
Action add_serve_command(CLI::App& app);
Action add_submit_command(CLI::App& app);
Action add_admin_command(CLI::App& app);
Action add_judge_command(CLI::App& app);
Action add_node_command(CLI::App& app);
Action add_env_command(CLI::App& app);
Action add_doctor_command(CLI::App& app);

}  // namespace cairn::cli
