#include <fmt/core.h>

#include <cstdio>
#include <map>

#include "base/installation.h"
#include "cli/command.h"

namespace cairn::cli {
namespace {

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Checks, times and scores kernels for Ascend NPUs, on an ordinary CPU.", "cairn");
  app.set_version_flag("--version", fmt::format("cairn {}", version()));
  app.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const auto add : {
#ifdef WITH_compare
           add_compare_command,
#endif
#ifdef WITH_tasks
           add_tasks_command,
#endif
       }) {
    Action action = add(app);
    actions[app.get_subcommands(nullptr).back()] = std::move(action);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kPassed : ExitCode::kBadInput;
  }
  return actions.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace cairn::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(cairn::cli::dispatch(argc, argv));
  } catch (const cairn::Error& error) {
    std::fprintf(stderr, "cairn: %s\n", error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cairn: internal error: %s\n", error.what());
    return static_cast<int>(cairn::ExitCode::kInternal);
  }
}
