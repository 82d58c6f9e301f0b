// `cairn submit`: send a submission to a leaderboard, and follow it.
#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/table.h"
#include "server/client.h"

namespace cairn::cli {
namespace {

struct SubmitFlags {
  fs::path path;
  std::string address = "http://127.0.0.1:8080";
  std::string token;
  fs::path token_file;
  store::Labels labels;
  bool no_wait = false;
  bool json = false;
};

std::string usual_name(const fs::path& path) {
  fs::path name = (fs::absolute(path) / "").lexically_normal().parent_path().filename();
  if (fs::is_directory(path)) return name;
  name = name.stem();
  return name.extension() == ".tar" ? name.stem() : name;
}

/// A line for each new step, and for each tenth of the cases.
std::string progress_line(const Json& submission) {
  if (submission.at("state") == "queued")
    return fmt::format("Queued behind {}", submission.at("ahead_in_queue").dump());
  const Json& progress = submission.at("progress");
  if (progress.is_null()) return "Starting";
  std::string step = one_line(progress.at("step").get<std::string>());
  if (!progress.contains("done")) return step;
  return fmt::format("{}: {}% of all", step,
                     10 * progress["done"].get<int>() / std::max(progress.at("total").get<int>(), 1) * 10);
}

void print_scores(const Json& submission) {
  const Json& result = submission.at("result");
  const auto row_of = [](const std::string& name, const Json& sums) {
    const auto passes = [&](const std::string& kind) {
      return sums.at(kind + "_passed").dump() + "/" + sums.at(kind + "_cases").dump();
    };
    return Row{one_line(name), passes("public"), passes("hidden"),
               fmt::format("{:.2f}", sums.at("score").get<double>())};
  };
  if (const Json& problem = result.at("build").at("error_msg"); problem.is_string()) {
    fmt::print("The build failed: {}\n", one_line(problem.get<std::string>()));
  } else {
    std::vector<Row> rows = {{"Operator", "Public", "Hidden", "Score"}};
    for (const Json& op : result.at("operators")) rows.push_back(row_of(op.at("name"), op));
    print_table(rows);
  }
  for (const Json& standing : submission.at("standings")) {
    if (standing.at("level") != 0) continue;
    const Row row = row_of(standing.at("suite"), standing);
    fmt::print("Rank {} in the {} suite: score {} ({}), {} public and {} hidden cases passed.\n",
               standing.at("rank").dump(), row[0], row[3], one_line(result.at("time_kind").get<std::string>()), row[1],
               row[2]);
  }
}

ExitCode conclude(const Json& submission, bool as_json) {
  const std::string state = one_line(submission.at("state").get<std::string>());
  if (state == "scored" && !as_json) print_scores(submission);
  if (state == "scored")
    return static_cast<ExitCode>(std::clamp(submission.at("result").at("exit_code").get<int>(), 0, 4));
  const std::string message = one_line(submission.at("message").get<std::string>());
  throw Error(state == "failed" ? ExitCode::kInternal : ExitCode::kBadInput,
              state + (message.empty() ? "" : ": " + message));
}

ExitCode submit(SubmitFlags flags) try {
  if (!flags.token_file.empty()) flags.token = read_text_file(flags.token_file, kKiB);
  if (flags.token.empty())
    throw InputError("a token is needed: set $CAIRN_TOKEN, or give --token-file. The leaderboard's admin makes them.");
  if (!fs::exists(flags.path)) throw InputError(flags.path.string() + ": no such file or folder");
  if (flags.labels.name.empty()) flags.labels.name = usual_name(flags.path);
  server::Client client(flags.address, flags.token);
  if (client.is_exposed())
    fmt::print(stderr, "Warning: over http, the token and the submission cross the network unencrypted.\n");

  Json submission = client.submit(flags.path, flags.labels);
  fmt::print(flags.json ? stderr : stdout, "Accepted: {}\n", client.page_of(submission));
  std::fflush(stdout);
  std::string shown;
  if (!flags.no_wait) {
    submission = client.follow(submission, [&](const Json& now) {
      if (const std::string line = progress_line(now); std::exchange(shown, line) != line)
        fmt::print(stderr, "{}.\n", line);
    });
  }
  if (flags.json) fmt::print("{}\n", dump_json(submission, 2));
  return flags.no_wait ? ExitCode::kPassed : conclude(submission, flags.json);
} catch (const Json::exception& error) {
  throw InternalError(fmt::format("the server's answer is not as this Cairn expects: {}", one_line(error.what())));
}

}  // namespace

Action add_submit_command(CLI::App& app) {
  const auto flags = std::make_shared<SubmitFlags>();
  CLI::App& command = *app.add_subcommand("submit", "Send a submission to a leaderboard, and follow it to its score");
  command.add_option("submission", flags->path, "A folder, a wheel, a ZIP or a tarball")->required();
  command.add_option("--server", flags->address, "The leaderboard")
      ->envname("CAIRN_SERVER")
      ->type_name("URL")
      ->capture_default_str();
  command.add_option("--token", flags->token, "Your team's token. Other users of this machine can see a flag")
      ->envname("CAIRN_TOKEN");
  command.add_option("--token-file", flags->token_file, "A file with it")->type_name("FILE");
  command.add_option("--name", flags->labels.name, "For the ranking (default: the folder's or the file's)");
  command.add_option("--model", flags->labels.model, "The language model that wrote it");
  command.add_option("--agent", flags->labels.agent, "The agent or tool that drove it");
  command.add_option("--suite", flags->labels.suite, "full, which ranks in both, or micro (default: full)");
  command.add_option("--chip", flags->labels.chip, "One that the server offers (default: its first)");
  command.add_flag("--no-wait", flags->no_wait, "Leave once it is accepted. The same command follows it later");
  command.add_flag("--json", flags->json, "Print the API's document");
  return [flags] { return submit(*flags); };
}

}  // namespace cairn::cli
