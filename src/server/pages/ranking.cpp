#include <fmt/core.h>

#include <algorithm>

#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/views.h"

namespace cairn::server::pages {
namespace {

constexpr std::int64_t kMostFilterChoices = 100;

/// They name the board, so that a copied link shows the same ranking after the server's terms have changed.
Parameters parameters_of(const Json& view) {
  Parameters query = {{"board", view["board"]["id"]},
                      {"suite", view["suite"]},
                      {"level", view["level"] == 0 ? "" : view["level"].dump()}};
  for (const auto& filter : view["filters"].items()) query.emplace_back(filter.key(), filter.value());
  return query;
}

Html tab(Parameters query, const std::string& name, const std::string& value, const Html& text) {
  std::string& chosen = std::ranges::find(query, name, &Parameters::value_type::first)->second;
  const bool is_current = std::exchange(chosen, value) == value;
  return markup(R"(<a href="{}"{}>{}</a>)",
                {address({}, query), is_current ? markup(R"( aria-current="true")") : Html(), text});
}

Html tabs(const Json& view) {
  const Parameters query = parameters_of(view);
  const Json& suites = view["board"]["operators"];
  Html by_suite;
  for (const auto& suite : suites.items()) by_suite += tab(query, "suite", suite.key(), ranking_name(suite.key(), 0));
  Html by_level;
  for (const auto& level : suites["full"].items())
    by_level +=
        level.key() == "0" ? tab(query, "level", "", "Overall") : tab(query, "level", level.key(), "L" + level.key());
  return markup(R"(<div class="tabs"><nav aria-label="Suite">{}</nav><nav aria-label="Level">{}</nav></div>)",
                {by_suite, by_level});
}

Html filters(const Call& call, const Json& view) {
  const std::string board = view["board"]["id"];
  Html fields;
  for (const std::string_view filter : store::kFilters) {
    std::vector<std::string> values = store::usual_labels(*call.site.store.lease(), board, filter, kMostFilterChoices);
    const std::string chosen = view["filters"].value(std::string(filter), "");
    if (!chosen.empty() && std::ranges::count(values, chosen) == 0) values.push_back(chosen);
    Html options = option("", "All", false);
    for (const std::string& value : values) options += option(value, value, value == chosen);
    fields +=
        markup(R"(<div><label for="{}">{}</label><select id="{}" name="{}">{}</select></div>)",
               {filter, fmt::format("{:c}{}", std::toupper(filter[0]), filter.substr(1)), filter, filter, options});
  }
  return markup(R"(<form class="filters" action="/"><input type="hidden" name="board" value="{}">)"
                R"(<input type="hidden" name="suite" value="{}"><input type="hidden" name="level" value="{}">)"
                R"({}<button>Filter</button></form>)",
                {board, view["suite"], view["level"], fields});
}

Html other_boards(const Call& call, const Json& view) {
  const Json all = views::boards(call);
  Html items;
  for (const Json& board : all["boards"]) {
    if (board["id"] == view["board"]["id"]) continue;
    items += markup("<li>{} <small>since {}{}</small></li>",
                    {link(address({}, {{"board", board["id"]}}), terms(board)), date(board["created_at"]),
                     board["id"] == all["current"] ? ", open for entries" : ""});
  }
  if (items.empty()) return {};
  return markup(
      "<h2>Other boards</h2><p>Their scores were reached on other terms, and do not rank with these.</p><ul>{}</ul>",
      {items});
}

Html entry_row(const Json& entry, const Json& operators) {
  Html by = link(address({"submissions"}, {{"team", entry["team"]}}), entry["team"]);
  for (const char* label : {"model", "agent", "chip"}) {
    if (!entry[label].get_ref<const std::string&>().empty()) by += markup(" · <bdi>{}</bdi>", {entry[label]});
  }
  return markup(
      R"(<tr><td class="rank">{}</td><th scope="row" class="entry">{}<small>{}</small></th>{})"
      R"(<td class="n" data-label="Solved">{}/{}</td><td class="n date">{}</td>)"
      R"(<td class="pick"><input type="checkbox" name="id" value="{}" aria-label="Compare {}"></td></tr>)"
      "\n",
      {entry["rank"], link(address({"submissions", entry["id"]}), entry["name"]), by, sum_cells(entry, operators),
       entry["solved"], operators, date(entry["accepted_at"]), entry["id"], entry["name"]});
}

Html entries(const Json& view) {
  if (view["entries"].empty()) {
    return markup(R"(<p class="empty">{} <a href="/submit">Submit a kernel</a>.</p>)",
                  {view["filters"].empty() ? "No entry is in this ranking yet." : "No entry fits these filters."});
  }
  Html rows;
  for (const Json& entry : view["entries"]) rows += entry_row(entry, view["suite_operators"]);
  const Html headings =
      markup(R"(<th class="rank">#</th><th>Submission</th>{}<th class="n">Solved</th><th class="n">Date</th>)"
             R"(<th class="pick">Compare</th>)",
             {sum_headings()});
  return markup(
      R"(<form class="ranking" action="/compare">{}<div class="actions">{}<button>Compare two</button></div></form>{}{})",
      {table("Ranking", headings, rows),
       link(address({"api", "v1", "ranking.csv"}, parameters_of(view)), "Download CSV"),
       pager(view, {}, parameters_of(view)), score_key()});
}

}  // namespace

std::string ranking(const Call& call) {
  const Json view = views::ranking(call);
  const std::string name = ranking_name(view["suite"], view["level"]);
  const std::int64_t operators = view["suite_operators"];
  return layout(call.site, "/", name,
                markup("<h1>{} <small>{} operator{}, {} points</small></h1>{}{}{}{}{}",
                       {name, operators, operators == 1 ? "" : "s", 100 * operators, terms_line(view["board"]),
                        tabs(view), filters(call, view), entries(view), other_boards(call, view)}));
}

}  // namespace cairn::server::pages
