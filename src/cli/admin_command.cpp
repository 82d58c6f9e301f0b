// `cairn admin`: a leaderboard's data folder, whether its server runs or not.
#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/table.h"
#include "server/contest.h"
#include "server/intake.h"
#include "store/tokens.h"

namespace cairn::cli {
namespace {

struct AdminFlags {
  fs::path data = server::Settings().data;
  store::Holder holder;
  std::int64_t token_id = 0;
  fs::path file;
  std::string season;

  [[nodiscard]] store::Store open() const { return {data, store::Store::IfMissing::kRefuse}; }
};

void add_token(const AdminFlags& flags) {
  store::Holder holder = flags.holder;
  holder.team = server::checked_label("the team", holder.team);
  if (holder.team.empty()) throw InputError("the team: give its name");
  fmt::print("{}\n", store::add_token(*flags.open().lease(), holder).at("token").get<std::string>());
}

void list_tokens(const AdminFlags& flags) {
  std::vector<Row> rows = {{"ID", "Team", "Role", "Daily quota", "Made", "Revoked"}};
  for (const Json& token : store::list_tokens(*flags.open().lease())) {
    Row& row = rows.emplace_back();
    for (const Json& cell : token)
      row.push_back(cell.is_string() ? cell.get<std::string>() : (cell.is_null() ? "-" : cell.dump()));
  }
  print_table(rows);
}

void revoke_token(const AdminFlags& flags) {
  if (!store::revoke_token(*flags.open().lease(), flags.token_id))
    throw InputError(fmt::format("there is no token {}. `cairn admin tokens` lists them.", flags.token_id));
}

}  // namespace

Action add_admin_command(CLI::App& app) {
  const auto flags = std::make_shared<AdminFlags>();
  CLI::App& admin = *app.add_subcommand("admin", "Manage a leaderboard's tokens and backups");
  admin.require_subcommand(1);
  std::map<std::string, void (*)(const AdminFlags&)> actions;
  const auto add = [&](const char* name, const char* help, void (*action)(const AdminFlags&)) -> CLI::App& {
    actions[name] = action;
    CLI::App& command = *admin.add_subcommand(name, help);
    command.add_option("--data", flags->data, "The leaderboard's folder")->type_name("DIR")->capture_default_str();
    return command;
  };

  CLI::App& adding = add("add-token", "Make a token, and print it this once", add_token);
  adding.add_option("team", flags->holder.team, "Whose it is. A team may have several")->required();
  adding.add_flag("--admin", flags->holder.is_admin, "With the admin's rights");
  adding.add_option("--daily-quota", flags->holder.daily_quota, "In place of the server's; 0 lifts it")
      ->check(CLI::NonNegativeNumber.description(""));
  add("tokens", "List the tokens", list_tokens);
  add("revoke-token", "Refuse a token from now on", revoke_token)
      .add_option("id", flags->token_id, "As listed")
      ->required();
  add("backup", "Write everything to one file", [](const AdminFlags& given) { given.open().back_up(given.file); })
      .add_option("file", flags->file, "A new file")
      ->required();
  add("restore", "Make a new data folder from a backup",
      [](const AdminFlags& given) { store::restore(given.file, given.data); })
      .add_option("file", flags->file, "The backup")
      ->required();
  add("seed", "Print the --hidden-seed that gives `cairn eval` the server's hidden cases", [](const AdminFlags& given) {
    fmt::print("{}\n", server::hidden_seed(given.open(), server::checked_label("--season", given.season)));
  }).add_option("--season", flags->season, "As the server was given");
  return [&admin, flags, actions] {
    actions.at(admin.get_subcommands().front()->get_name())(*flags);
    return ExitCode::kPassed;
  };
}

}  // namespace cairn::cli
