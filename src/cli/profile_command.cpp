#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/program_options.h"
#include "cli/task_options.h"
#include "report/profile/outputs.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

constexpr const char* kSubmissionGroup = "For a submission";

struct ProfileFlags {
  eval::Program program;
  TaskOptions tasks;
};

/// A ModelNew's file and a script look alike, so the flags decide.
bool is_submission(const CLI::App& command, const fs::path& path) {
  std::error_code absent;
  return command.count("--operator") + command.count("--tasks") > 0 || fs::is_directory(path, absent) ||
         path.extension() == ".whl";
}

void refuse(const CLI::App& command, std::initializer_list<const char*> flags, std::string_view reason) {
  for (const char* flag : flags) {
    if (command.count(flag) > 0) throw InputError(fmt::format("{}: {}", flag, reason));
  }
}

eval::ProfiledRun run(const CLI::App& command, const ProfileFlags& options) {
  const eval::Program& program = options.program;
  if (!is_submission(command, program.file)) {
    refuse(command, {"--case", "--size", "--seed", "--memory", "--cap", "--sandbox"},
           "this is for a submission. Give --operator.");
    return eval::profile_program(program);
  }
  refuse(command, {"-D", "-I", "--cce-auto-sync", "arguments"},
         "this is for a program, and a submission is built by its own script");
  eval::Settings settings = options.tasks.settings();
  if (settings.selection.case_ids.size() > 1) throw InputError("--case: a profile is of one case");
  settings.submission = program.file;
  settings.chip = program.chip;
  settings.case_timeout_seconds = program.timeout_seconds;
  return eval::profile_case(settings, [](std::string_view step) { fmt::print(stderr, "{}.\n", step); });
}

ExitCode profile(const CLI::App& command, const ProfileFlags& options) {
  namespace outputs = report::profile;
  sandbox::catch_interrupts();
  const eval::ProfiledRun profiled = run(command, options);
  fmt::print("{}", outputs::render_terminal(profiled));
  const fs::path& out = options.tasks.given.out;
  write_users_file(out / "profile.html", outputs::render_page(profiled));
  write_users_file(out / "profile.json", outputs::render_summary_json(profiled));
  write_users_file(out / "trace.json", outputs::render_trace(profiled));
  write_users_file(out / "op_summary.csv", outputs::render_op_summary(profiled));
  fmt::print("Files: {}, profile.json, trace.json (for Perfetto) and op_summary.csv\n",
             (out / "profile.html").string());
  return profiled.exit_code();
}

}  // namespace

Action add_profile_command(CLI::App& app) {
  const auto options = std::make_shared<ProfileFlags>();
  eval::Program& program = options->program;
  options->tasks.given.out = "cairn-profile";
  CLI::App& command = *app.add_subcommand("profile", "Show where a kernel's modelled time and its UB go");
  command.add_option("file", program.file, "FILE.asc or SCRIPT.py, as for `cairn run`; or a submission")->required();
  add_program_flags(command, program);
  command.add_option("--out", options->tasks.given.out, "The folder for the profile's files")->capture_default_str();
  command.add_option("--chip", program.chip, "A chip's name or file (default: 910B2)");
  command.add_option("--timeout", program.timeout_seconds, "Seconds for the program or the case")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();

  command.option_defaults()->group(kSubmissionGroup);
  options->tasks.add_suite_flags(command);
  options->tasks.add_operator_flag(command, /*as_positional=*/false);
  options->tasks.add_case_flags(command);
  options->tasks.add_worker_flags(command);
  for (const char* flag : {"--suite", "--level", "--hidden", "--hidden-seed"})
    command.remove_option(command.get_option(flag));
  command.get_option("--operator")->description("The operator");
  command.get_option("--case")->description("The case's id (default: the first)");
  command.get_option("--seed")->description("Added to the case's seed");
  return [&command, options] { return profile(command, *options); };
}

}  // namespace cairn::cli
