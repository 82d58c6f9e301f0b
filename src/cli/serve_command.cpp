// `cairn serve`, and the two commands that only Cairn itself starts.
#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/flag_of.h"
#include "cli/flag_values.h"
#include "cli/shell_word.h"
#include "cli/task_options.h"
#include "eval/cluster/node.h"
#include "server/judge.h"
#include "server/serve.h"

namespace cairn::cli {
namespace {

constexpr int kUsualHiddenCases = 80;

struct ServeFlags {
  TaskOptions tasks;
  server::Settings settings;
};

void add_size(CLI::App& command, const char* flag, std::uint64_t& bytes, const char* help) {
  add_flag_of(command, flag, "SIZE", help, [&bytes](const std::string& text) {
    bytes = parse_bytes(text);
  })->default_str(fmt::format("{}MiB", bytes / kMiB));
}

void add_limit_flags(CLI::App& command, server::Settings& settings) {
  command.option_defaults()->group("Limits (a count of 0 lifts one)");
  const auto add_count = [&](const char* flag, std::int64_t& count, const char* help) {
    command.add_option(flag, count, help)
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("N")
        ->capture_default_str();
  };
  add_count("--daily-quota", settings.quotas.daily, "A team's submissions in 24 hours");
  add_count("--unfinished-quota", settings.quotas.unfinished, "A team's submissions that are queued or running");
  add_count("--max-queue", settings.quotas.queue, "All queued submissions");
  add_count("--rate", settings.requests_a_minute, "Requests a minute from one address");
  command.add_flag("--behind-proxy", settings.is_behind_proxy, "Take addresses from X-Forwarded-For");
  add_size(command, "--max-upload", settings.most_upload_bytes, "Of an archive");
  add_size(command, "--max-unpacked", settings.archive.bytes, "Of what it holds");
  add_size(command, "--min-free", settings.least_free_bytes,
           "With less room on the disk, nothing is accepted or scored");
  command.add_option("--submission-timeout", settings.submission_timeout_seconds, "Seconds for a whole submission")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("S")
      ->capture_default_str();
}

ExitCode serve(const ServeFlags& flags) {
  server::Settings settings = flags.settings;
  settings.evaluation = flags.tasks.settings();
  if (settings.evaluation.target == "cuda" && !settings.chips.empty())
    throw InputError("--chip names an Ascend chip, and means nothing on cuda");
  if (settings.most_upload_bytes > 512 * kMiB) throw InputError("--max-upload: at most 512MiB can be stored");
  server::serve(settings, [&](const server::Opening& opening) {
    if (!opening.admin_token.empty()) {
      fmt::print("The admin's token, shown only now: {}\nGive a team its own: cairn admin add-token TEAM --data {}\n",
                 opening.admin_token, as_argument(settings.data));
    }
    fmt::print("Serving on {}\n", opening.url);
    std::fflush(stdout);
  });
  return ExitCode::kPassed;
}

}  // namespace

Action add_serve_command(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();
  server::Settings& settings = flags->settings;
  eval::Settings& evaluation = flags->tasks.given;
  evaluation.target = "auto";
  evaluation.build_timeout_seconds = 3600;  // A submission may have all the operators.
  evaluation.selection.hidden_count = kUsualHiddenCases;

  CLI::App& command = *app.add_subcommand("serve", "Host a leaderboard");
  command.add_option("--data", settings.data, "The folder for its database")->type_name("DIR")->capture_default_str();
  command.add_option("--host", settings.host, "The address to listen on")->capture_default_str();
  command.add_option("--port", settings.port, "0 takes any that is free")
      ->check(CLI::Range(0, 65535).description(""))
      ->capture_default_str();
  command.add_option("--title", settings.title, "For its pages")->capture_default_str();
  command.add_option("--season", settings.season, "A new name starts a new board, with new hidden cases");
  command.add_option("--jobs", settings.jobs, "Submissions to judge at once; with 0 they only queue")
      ->check(CLI::Range(0, 1024).description(""))
      ->capture_default_str();

  command.option_defaults()->group("Evaluation (--hidden is 80 unless given)");
  flags->tasks.add_suite_flags(command);
  command.remove_option(command.get_option("--suite"));  // Each submitter chooses.
  flags->tasks.add_size_flags(command);
  flags->tasks.add_device_flags(command);
  flags->tasks.let_timeout_follow_size(command);
  command.remove_option(command.get_option("--chip"));
  command.add_option("--chip", settings.chips, "The chips that submitters may choose from; the first is the usual one")
      ->delimiter(',')
      ->allow_extra_args(false);
  flags->tasks.add_standard_flag(command);
  flags->tasks.add_worker_flags(command);
  flags->tasks.add_executor_flags(command);
  add_limit_flags(command, settings);
  return [flags] { return serve(*flags); };
}

Action add_judge_command(CLI::App& app) {
  app.add_subcommand("judge")->group("");
  return [] {
    server::serve_as_judge();
    return ExitCode::kPassed;
  };
}

Action add_node_command(CLI::App& app) {
  const auto memory_share = std::make_shared<double>(1);
  app.add_subcommand("node")->group("")->add_option("--memory-share", *memory_share);
  return [memory_share] {
    eval::cluster::serve_as_node(*memory_share);
    return ExitCode::kPassed;
  };
}

}  // namespace cairn::cli
