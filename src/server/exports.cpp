#include "server/exports.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/profile/outputs.h"
#include "server/views.h"

namespace cairn::server::exports {
namespace {

constexpr std::int64_t kCsvPageSize = 10'000;

/// The `own` columns of each row, and then all of `shared`, so that no row is read apart from its terms.
std::string csv(const std::vector<std::string>& own, const Json& rows, const Json& shared) {
  const auto cell = [](const Json& value) {
    return value.is_string() ? report::profile::csv_cell(value.get<std::string>())
                             : (value.is_null() ? "" : value.dump());
  };
  std::string text = join(own, ",");
  std::string ending;
  for (const auto& column : shared.items()) {
    text += "," + column.key();
    ending += "," + cell(column.value());
  }
  text += "\r\n";
  for (const Json& row : rows) {
    for (const std::string& column : own) text += (&column == own.data() ? "" : ",") + cell(row.at(column));
    text += ending + "\r\n";
  }
  return text;
}

Json terms_of(const Json& board) {
  Json terms = {{"board", board["id"]}};
  for (const char* key : {"time_kind", "target", "tasks_version", "size", "standard"}) terms[key] = board[key];
  return terms;
}

}  // namespace

std::string ranking_csv(const Call& call) {
  const Json ranking = views::ranking(call, kCsvPageSize);
  Json shared = {{"suite", ranking["suite"]}, {"level", ranking["level"]}};
  shared.update(terms_of(ranking["board"]));
  return csv({"rank", "id", "name", "team", "model", "agent", "chip", "accepted_at", "score", "compilation",
              "precision", "performance", "operators", "solved", "unjudged", "public_passed", "public_cases",
              "hidden_passed", "hidden_cases"},
             ranking["entries"], shared);
}

std::string cases_csv(const Call& call) {
  const Json submission = views::submission(call.site, call.names[0]);
  if (submission["result"].is_null()) throw Refusal(404, "the submission has no score");
  const std::vector<std::string> columns = {"operator",         "case_number", "inputs",     "outcome",  "elapsed_us",
                                            "baseline_perf_us", "t_hw_us",     "perf_score", "error_msg"};
  Json rows = Json::array();
  for (const Json& op : submission["result"]["operators"]) {
    const Json view = views::operator_cases(call.site, submission, op["name"]);
    for (const Json& one : view["cases"]) {
      Json& row = rows.emplace_back();
      for (const std::string& column : columns) row[column] = one[column];
    }
  }
  return csv(columns, rows, terms_of(submission["board"]));
}

std::string metrics(const Site& site, const std::map<int, std::uint64_t>& replies) {
  std::string text;
  const auto declare = [&](const char* name, const char* type, const char* help) {
    text += fmt::format("# HELP cairn_{0} {2}\n# TYPE cairn_{0} {1}\n", name, type, help);
  };
  const auto add = [&](const char* name, const char* type, const char* help, const Json& value) {
    declare(name, type, help);
    text += fmt::format("cairn_{} {}\n", name, value.dump());
  };
  declare("submissions", "gauge", "Submissions in each state.");
  for (const std::string_view state : store::kStates)
    text +=
        fmt::format("cairn_submissions{{state=\"{}\"}} {}\n", state, store::count_in_state(*site.store.lease(), state));
  declare("http_replies_total", "counter", "Replies, by status.");
  for (const auto& [status, count] : replies)
    text += fmt::format("cairn_http_replies_total{{code=\"{}\"}} {}\n", status, count);
  const Dispatcher::Counts counts = site.dispatcher.counts();
  add("attempts_total", "counter", "Attempts at a submission that have ended.", counts.attempts);
  add("setbacks_total", "counter", "Attempts that the server could not finish.", counts.setbacks);
  add("judging_seconds_total", "counter", "The wall time of those attempts.", counts.judging_seconds);
  add("judges", "gauge", "Submissions that may run at once.", site.settings.jobs);
  add("disk_free_bytes", "gauge", "Room in the data folder.", fs::space(site.store.folder()).available);
  add("healthy", "gauge", "1 if submissions can be scored.", site.dispatcher.trouble().empty() ? 1 : 0);
  return text;
}

}  // namespace cairn::server::exports
