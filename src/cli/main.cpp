#include <fmt/core.h>

#include <cstdio>
#include <map>

#include "base/installation.h"
#include "base/text.h"
#include "cli/command.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Checks, times and scores kernels for Ascend NPUs, on an ordinary CPU.", "cairn");
  app.set_version_flag("--version", fmt::format("cairn {}", version()));
  app.require_subcommand(1);
  std::vector<std::string> names;
  std::map<std::string, Action> actions;
  for (const auto add : {add_eval_command, add_run_command, add_profile_command, add_lint_command, add_new_command,
                         add_generate_command, add_sketch_command, add_skill_command, add_mcp_command,
                         add_compare_command, add_tasks_command, add_serve_command, add_submit_command,
                         add_admin_command, add_env_command, add_doctor_command, add_judge_command, add_node_command}) {
    Action action = add(app);
    const CLI::App& command = *app.get_subcommands(nullptr).back();
    if (!command.get_group().empty()) names.push_back(command.get_name());
    actions[command.get_name()] = std::move(action);
  }
  if (argc == 1) {
    fmt::print(stderr, "{}", app.help());
    return ExitCode::kBadInput;
  }
  if (!actions.contains(argv[1]) && argv[1][0] != '-') {
    throw InputError(fmt::format("unknown command '{}'. {}", argv[1], suggest_name(argv[1], names)));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kPassed : ExitCode::kBadInput;
  }
  return actions.at(app.get_subcommands().front()->get_name())();
}

}  // namespace
}  // namespace cairn::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(cairn::cli::dispatch(argc, argv));
  } catch (const cairn::Error& error) {
    std::fprintf(stderr, "cairn: %s\n", error.what());
    return static_cast<int>(error.code());
  } catch (const cairn::sandbox::Interrupted& interrupted) {
    std::fputs("cairn: interrupted. The same command resumes an evaluation or a generation.\n", stderr);
    return 128 + interrupted.signal;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn: internal error: %s\n", error.what());
    return static_cast<int>(cairn::ExitCode::kInternal);
  }
}
