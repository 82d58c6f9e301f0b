#include <fmt/core.h>

#include "base/text.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/views.h"

namespace cairn::server::pages {
namespace {

std::string title_of(const Json& submission) {
  return submission["state"] == "withdrawn" ? "A withdrawn submission" : submission["name"].get<std::string>();
}

/// live.js replaces it with that of a fresh copy of the page.
Html live_status(const Json& view) {
  const Json& progress = view["progress"];
  std::string words = "Starting";
  Html amount;
  if (view["state"] == "queued") {
    words = view["ahead_in_queue"] == 0 ? "Next in the queue"
                                        : fmt::format("In the queue, behind {}", view["ahead_in_queue"].dump());
  } else if (!progress.is_null()) {
    words = progress["step"];
    if (progress.contains("done")) {
      words += fmt::format(": {} of {} cases have ended", progress["done"].dump(), progress["total"].dump());
      amount = markup(R"( value="{}" max="{}")", {progress["done"], progress["total"]});
    }
  }
  return markup(R"(<section id="live" class="notice" aria-live="polite"><p>{} {}</p>)"
                R"(<progress aria-label="Progress"{}></progress></section>)",
                {badge(view["state"]), words, amount});
}

Html standings(const Json& view) {
  const Json& board = view["board"];
  Html rows;
  for (const Json& one : view["standings"]) {
    const std::string level = one["level"].dump();
    const Json& operators = board["operators"][one["suite"].get<std::string>()][level];
    const std::string ranking = address({}, {{"board", board["id"]}, {"suite", one["suite"]}, {"level", level}});
    rows += markup(R"(<tr><th scope="row">{}</th><td class="n">{}</td>{}<td class="n">{}/{}</td></tr>)",
                   {link(ranking, ranking_name(one["suite"], one["level"])), one["rank"], sum_cells(one, operators),
                    one["solved"], operators});
  }
  const Html headings =
      markup(R"(<th>Ranking</th><th class="n">Rank</th>{}<th class="n">Solved</th>)", {sum_headings()});
  return markup("<h2>Standing</h2>{}{}", {table("Standing", headings, rows), score_key()});
}

Html operators(const Json& view) {
  const Json& result = view["result"];
  Html rows;
  for (const Json& op : result["operators"]) {
    const bool is_zeroed = !op["score_error_code"].get_ref<const std::string&>().empty();
    rows += markup(
        R"(<tr><th scope="row">{}{}</th><td>L{}</td>{}</tr>)"
        "\n",
        {link(address({"submissions", view["id"], op["name"]}), op["name"]),
         is_zeroed ? markup("<small>Scores 0: the host did its work</small>") : Html(), op["level"], sum_cells(op, 1)});
  }
  Html missing;
  if (!result["not_exported"].empty()) {
    missing = markup(
        R"(<details><summary>{} operators are not in the submission, and earn nothing</summary><p>{}</p></details>)",
        {result["not_exported"].size(), join(result["not_exported"], ", ")});
  }
  return markup(
      R"(<h2>Operators</h2>{}<div class="actions">{}{}</div>{})",
      {table("Operators", markup("<th>Operator</th><th>Level</th>{}", {sum_headings()}), rows),
       link(address({"api", "v1", "submissions", view["id"], "cases.csv"}), "Download the public cases as CSV"),
       link(address({"api", "v1", "submissions", view["id"]}), "JSON"), missing});
}

Html scores(const Json& view) {
  const Json& build = view["result"]["build"];
  const bool is_built = build["outcome"] == "passed";
  Html problem;
  if (!is_built) {
    problem = markup(R"(<p class="notice problem">{} {}</p>{})",
                     {badge(build["outcome"]), build["error_msg"], log_block("Errors", build["details"])});
  }
  Html compile_log = markup("<h2>Compile log</h2><p>The build printed nothing.</p>");
  if (!trim(build["log"].get_ref<const std::string&>()).empty()) {
    compile_log = markup(
        R"(<h2>Compile log</h2><details{}><summary>{} s, measured</summary><pre tabindex="0">{}</pre></details>)",
        {is_built ? Html() : markup(" open"), fixed(build["measured_seconds"], 1), build["log"]});
  }
  return markup("{}{}{}{}", {problem, standings(view), operators(view), compile_log});
}

Html history(const Json& view) {
  Html items;
  for (const Json& event : view["events"])
    items += markup("<li>{} {}</li>", {date(event["at"], /*with_time=*/true), event["text"]});
  return markup(R"(<h2>History</h2><ol id="history" class="history">{}</ol>)", {items});
}

}  // namespace

std::string submission(const Call& call) {
  const Json view = views::submission(call.site, call.names[0]);
  const Json& result = view["result"];
  const bool is_live = view["ended_at"].is_null();
  Html content = markup("<h1>{} {}</h1>", {title_of(view), is_live ? Html() : badge(view["state"])});
  if (!result.is_null()) content += terms_line(view["board"]);
  content += facts(
      {{"Team", link(address({"submissions"}, {{"team", view["team"]}}), view["team"])},
       {"Model", view["model"]},
       {"Agent", view["agent"]},
       {"Chip", view["chip"]},
       {"Suite", view["suite"]},
       {"Accepted", date(view["accepted_at"], /*with_time=*/true)},
       {"Scored by", result.is_null() ? Html() : markup("Cairn {}", {result["cairn_version"]})},
       {"Archive's SHA-256", markup("<code>{}</code>", {view["archive_sha256"].get<std::string>().substr(0, 16)})}});
  if (is_live) content += live_status(view);
  if (!view["message"].get_ref<const std::string&>().empty())
    content += markup(R"(<p class="notice problem">{}</p>)", {view["message"]});
  if (!result.is_null()) content += scores(view);
  content += history(view);
  const Html head =
      markup(R"(<script src="/live.js" defer></script><noscript><meta http-equiv="refresh" content="5"></noscript>)");
  return layout(call.site, "/submissions", title_of(view), content, is_live ? head : Html());
}

std::string submissions(const Call& call) {
  const Json view = views::submissions(call);
  const std::string team = call.request.parameter("team");
  Html rows;
  for (const Json& one : view["entries"]) {
    rows += markup(
        R"(<tr><th scope="row">{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td class="n">{}</td></tr>)"
        "\n",
        {link(address({"submissions", one["id"]}), title_of(one)), badge(one["state"]),
         link(address({"submissions"}, {{"team", one["team"]}}), one["team"]), one["model"], one["agent"], one["suite"],
         date(one["accepted_at"], /*with_time=*/true)});
  }
  const Html headings =
      markup(R"(<th>Submission</th><th>State</th><th>Team</th><th>Model</th><th>Agent</th><th>Suite</th>)"
             R"(<th class="n">Accepted</th>)");
  const std::string title = team.empty() ? "Submissions" : "Submissions of " + team;
  return layout(
      call.site, "/submissions", title,
      markup("<h1>{}</h1>{}{}",
             {title,
              rows.empty() ? markup(R"(<p class="empty">There are none.</p>)") : table("Submissions", headings, rows),
              pager(view, {"submissions"}, {{"team", team}, {"state", call.request.parameter("state")}})}));
}

}  // namespace cairn::server::pages
