#include <fmt/core.h>

#include <array>

#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/views.h"

namespace cairn::server::pages {
namespace {

using Pair = std::array<Json, 2>;

Pair chosen_two(const Call& call) {
  std::vector<std::string> ids;
  for (const auto& [name, value] : call.request.parameters) {
    if (name == "id") ids.push_back(value);
  }
  if (ids.size() != 2) throw Refusal(400, fmt::format("tick two submissions to compare, not {}", ids.size()));
  Pair pair = {views::submission(call.site, ids[0]), views::submission(call.site, ids[1])};
  for (const Json& one : pair) {
    if (one["result"].is_null())
      throw Refusal(404, fmt::format("the submission {} has no score", one["id"].get<std::string>()));
  }
  return pair;
}

Html card(const Json& one, const char* letter) {
  return markup(R"(<section class="card"><h2><span class="letter">{}</span> {}</h2>{}{}</section>)",
                {letter, link(address({"submissions", one["id"]}), one["name"]), terms_line(one["board"]),
                 facts({{"Team", one["team"]},
                        {"Model", one["model"]},
                        {"Agent", one["agent"]},
                        {"Chip", one["chip"]},
                        {"Date", date(one["accepted_at"])}})});
}

Html cells(const Json& sums, const Json& operators, const std::string& target) {
  if (sums.is_null()) return markup(R"(<td class="score">–</td><td class="n">–</td><td class="n">–</td>)");
  return markup(R"(<td class="score"><b>{}</b>{}</td><td class="n">{}</td><td class="n">{}</td>)",
                {link(target, fixed(sums["score"], 2)), score_bar(sums, operators), pass_rate(sums, "public"),
                 pass_rate(sums, "hidden")});
}

Html difference(const Pair& sums) {
  const auto score = [](const Json& one) { return one.is_null() ? 0.0 : one["score"].get<double>(); };
  const double lead = score(sums[0]) - score(sums[1]);
  return markup(R"(<td class="n">{}</td>)",
                {lead == 0 ? "level" : fmt::format("{} by {:.2f}", lead > 0 ? "A" : "B", std::abs(lead))});
}

/// The rows of two lists side by side, in the order in which their keys first come up.
std::vector<Pair> pair_up(const Pair& lists, const std::function<Json(const Json&)>& key_of) {
  std::vector<Pair> rows;
  std::map<std::string, std::size_t> places;
  for (std::size_t side = 0; side < lists.size(); ++side) {
    for (const Json& row : lists[side]) {
      const auto [place, is_new] = places.emplace(dump_json(key_of(row)), rows.size());
      if (is_new) rows.emplace_back();
      rows[place->second][side] = row;
    }
  }
  return rows;
}

}  // namespace

std::string comparison(const Call& call) {
  const Pair pair = chosen_two(call);
  const bool is_one_board = pair[0]["board"] == pair[1]["board"];
  const auto any = [](const Pair& row) -> const Json& { return row[row[0].is_null() ? 1 : 0]; };
  const auto add_row = [&](Html& rows, const Html& name, const Pair& row, bool is_operator) {
    Html both;
    for (std::size_t side = 0; side < row.size(); ++side) {
      const Json& sums = any(row);
      const Json& id = pair[side]["id"];
      const Json::json_pointer count(
          is_operator ? "" : fmt::format("/operators/{}/{}", sums["suite"].get<std::string>(), sums["level"].dump()));
      both += is_operator ? cells(row[side], 1, address({"submissions", id, sums["name"]}))
                          : cells(row[side], pair[side]["board"].value(count, 1), address({"submissions", id}));
    }
    rows += markup("<tr><th scope=\"row\">{}</th>{}{}</tr>\n", {name, both, is_one_board ? difference(row) : Html()});
  };

  Html totals;
  for (const Pair& row : pair_up({pair[0]["standings"], pair[1]["standings"]},
                                 [](const Json& one) { return Json::array({one["suite"], one["level"]}); }))
    add_row(totals, ranking_name(any(row)["suite"], any(row)["level"]), row, /*is_operator=*/false);
  Html operators;
  for (const Pair& row : pair_up({pair[0]["result"]["operators"], pair[1]["result"]["operators"]},
                                 [](const Json& one) { return one["name"]; }))
    add_row(operators, any(row)["name"], row, /*is_operator=*/true);

  const auto headings = [&](const char* first) {
    return markup(R"(<th>{}</th><th>A: score</th><th class="n">Public</th><th class="n">Hidden</th>)"
                  R"(<th>B: score</th><th class="n">Public</th><th class="n">Hidden</th>{})",
                  {first, is_one_board ? markup(R"(<th class="n">Lead</th>)") : Html()});
  };
  const Html warning =
      markup(R"(<p class="notice problem">These two were scored on different terms, so neither leads.</p>)");
  return layout(
      call.site, "/", "Comparison",
      markup(
          R"(<h1>Comparison</h1>{}<div class="pair">{}{}</div><div class="versus"><h2>Totals</h2>{}<h2>Operators</h2>{}</div>{})",
          {is_one_board ? Html() : warning, card(pair[0], "A"), card(pair[1], "B"),
           table("Totals", headings("Ranking"), totals), table("Operators", headings("Operator"), operators),
           score_key()}));
}

}  // namespace cairn::server::pages
