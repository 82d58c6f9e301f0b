// `cairn env` and `cairn doctor`.
#include <fmt/core.h>

#include <memory>

#include "base/text.h"
#include "cli/command.h"
#include "eval/doctor.h"
#include "eval/program.h"

namespace cairn::cli {

Action add_env_command(CLI::App& app) {
  const auto chip = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("env", "Print the variables for your own builds: eval \"$(cairn env)\"");
  command.add_option("--chip", *chip, "A chip's name or file (default: 910B2)");
  return [chip] {
    for (const auto& [name, value] : eval::user_variables(*chip)) {
      fmt::print("export {}='{}'\n", name, replace_all(value, "'", R"('\'')"));
    }
    return ExitCode::kPassed;
  };
}

Action add_doctor_command(CLI::App& app) {
  app.add_subcommand("doctor", "Say what is missing on this machine, and how to get it");
  return [] {
    bool is_ready = true;
    for (const eval::Checkup& checkup : eval::examine_machine()) {
      const char* mark = checkup.works ? "ok" : (checkup.is_required ? "MISSING" : "warning");
      fmt::print("{:<8} {:<15} {}\n", mark, checkup.subject, checkup.detail);
      if (!checkup.works) fmt::print("{:<24} To fix: {}.\n", "", checkup.remedy);
      is_ready = is_ready && (checkup.works || !checkup.is_required);
    }
    fmt::print("{}\n", is_ready ? "Cairn is ready." : "Cairn is not ready.");
    return is_ready ? ExitCode::kPassed : ExitCode::kInternal;
  };
}

}  // namespace cairn::cli
