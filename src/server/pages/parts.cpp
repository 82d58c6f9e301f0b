#include "server/pages/parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/installation.h"
#include "base/text.h"
#include "http/url.h"
#include "server/pages/pages.h"
#include "server/views.h"

namespace cairn::server::pages {

std::string layout(const Site& site, std::string_view section, std::string_view title, const Html& content,
                   const Html& head) {
  Html menu;
  for (const auto& [target, name] : {std::pair("/", "Rankings"), std::pair("/submissions", "Submissions"),
                                     std::pair("/tasks", "Tasks"), std::pair("/submit", "Submit")}) {
    menu += markup(R"(<a href="{}"{}>{}</a>)",
                   {target, target == section ? markup(R"( aria-current="page")") : Html(), name});
  }
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · {}</title>
<link rel="stylesheet" href="/site.css">
<link rel="icon" href="/icon.svg">
{}
<a class="skip" href="#content">Skip to the content</a>
<header><div><a class="brand" href="/"><img src="/icon.svg" alt="" width="26" height="26">{}</a>
<nav aria-label="Site">{}</nav></div></header>
<main id="content">
{}
</main>
<footer>Scored by Cairn {}. Modelled times come from its emulator, and never rank with measured ones.</footer>
</html>
)",
                {title, site.settings.title, head, site.settings.title, menu, content, version()})
      .str();
}

std::string refusal(const Site& site, const Refusal& refusal) {
  const char* title = refusal.status == 404 ? "Not found" : (refusal.status >= 500 ? "Server error" : "Refused");
  return layout(
      site, "", title,
      markup(R"(<h1>{}</h1><p class="notice problem" role="alert">{}</p><p><a href="/">Back to the rankings</a></p>)",
             {title, refusal.what()}));
}

std::string address(std::initializer_list<Json> parts, const Parameters& query) {
  std::string path;
  for (const Json& part : parts)
    path += "/" + (part.is_string() ? http::percent_encode(part.get_ref<const std::string&>()) : part.dump());
  const std::string pairs = http::query_of(query);
  return (path.empty() ? "/" : path) + (pairs.empty() ? "" : "?" + pairs);
}

Html link(const std::string& address, const Html& text) { return markup(R"(<a href="{}">{}</a>)", {address, text}); }

Html option(const std::string& value, const Html& text, bool is_chosen) {
  return markup(R"(<option value="{}"{}>{}</option>)", {value, is_chosen ? markup(" selected") : Html(), text});
}

Html fixed(const Json& number, int decimals) {
  return number.is_null() ? "–" : fmt::format("{:.{}f}", number_from_json(number), decimals);
}

Html date(const Json& timestamp, bool with_time) {
  if (timestamp.is_null()) return {};
  const auto& text = timestamp.get_ref<const std::string&>();
  return markup(R"(<time datetime="{}">{}</time>)",
                {text, text.substr(0, 10) + (with_time ? " " + text.substr(11, 8) + " UTC" : "")});
}

Html badge(const Json& name) {
  const auto& text = name.get_ref<const std::string&>();
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, text) > 0;
  };
  const char* tone = "bad";
  if (is_among({"passed", "scored", "measured"})) tone = "good";
  if (is_among({"queued", "running", "modelled"})) tone = "calm";
  if (is_among({"withdrawn", "warning", "too_large", "not_supported", "task_error", "cairn_failed"})) tone = "plain";
  return markup(R"(<span class="badge {}">{}</span>)", {tone, replace_all(text, "_", " ")});
}

Html terms(const Json& board) {
  const auto text = [&](const char* key) { return board[key].get<std::string>(); };
  return markup("{} times on {}{} · suite {} ({}) · {} cases, {} hidden for each operator · {} standard",
                {badge(board["time_kind"]), board["target"], text("season").empty() ? "" : " · " + text("season"),
                 fmt::format("{:.12}", text("tasks_version")), text("tasks_digest").substr(0, 6),
                 board["size"] == "small" ? "small" : "full-size", board["hidden_count"], board["standard"]});
}

Html terms_line(const Json& board) { return markup(R"(<p class="terms">{}</p>)", {terms(board)}); }

std::string ranking_name(const Json& suite, const Json& level) {
  return (suite == "micro" ? "Micro suite" : "Full suite") + (level == 0 ? "" : ", L" + level.dump());
}

Html score_bar(const Json& sums, const Json& operators) {
  const double scale = std::max({100 * operators.get<double>(), sums["score"].get<double>(), 1.0});
  Html parts;
  double start = 0;
  for (const char* part : {"compilation", "precision", "performance"}) {
    const double width = std::max(100 * sums[part].get<double>() / scale, 0.0);
    parts += markup(R"(<rect class="{}" x="{}" width="{}" height="1"/>)", {part, fixed(start, 2), fixed(width, 2)});
    start += width;
  }
  return markup(R"(<svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">{}</svg>)",
                {parts});
}

Html score_key() {
  return markup(R"(<p class="key">Each operator earns up to <i class="compilation"></i>20 for compilation, )"
                R"(<i class="precision"></i>30 for precision and <i class="performance"></i>50 for performance at the )"
                R"(hardware's limit, over its public and hidden cases together.</p>)");
}

Html pass_rate(const Json& sums, const std::string& kind) {
  const std::int64_t passed = sums[kind + "_passed"];
  const std::int64_t cases = sums[kind + "_cases"];
  if (cases == 0) return "–";
  const std::int64_t tenths = 1000 * passed / cases;  // Rounded down, so that only a clean sheet reads 100.
  return markup(R"(<span class="{}">{}%</span><small>{}/{}</small>)",
                {passed == cases ? "whole" : "short",
                 passed == cases ? "100" : fmt::format("{}.{}", tenths / 10, tenths % 10), passed, cases});
}

Html sum_headings() {
  return markup(
      R"(<th>Score</th><th class="n">Compilation</th><th class="n">Precision</th><th class="n">Performance</th>)"
      R"(<th class="n">Public</th><th class="n">Hidden</th>)");
}

Html sum_cells(const Json& sums, const Json& operators) {
  const Html unjudged =
      sums["unjudged"] > 0 ? markup("<small>{} cases got no verdict</small>", {sums["unjudged"]}) : Html();
  return markup(R"(<td class="score"><b>{}</b>{}{}</td><td class="n" data-label="Compilation">{}</td>)"
                R"(<td class="n" data-label="Precision">{}</td><td class="n" data-label="Performance">{}</td>)"
                R"(<td class="n" data-label="Public">{}</td><td class="n" data-label="Hidden">{}</td>)",
                {fixed(sums["score"], 2), score_bar(sums, operators), unjudged, fixed(sums["compilation"], 1),
                 fixed(sums["precision"], 1), fixed(sums["performance"], 1), pass_rate(sums, "public"),
                 pass_rate(sums, "hidden")});
}

Html table(std::string_view label, const Html& headings, const Html& rows) {
  return markup(R"(<div class="sheet" tabindex="0" role="region" aria-label="{}"><table><thead><tr>{}</tr></thead>)"
                "<tbody>\n{}</tbody></table></div>\n",
                {label, headings, rows});
}

Html facts(const std::vector<std::pair<std::string_view, Html>>& pairs) {
  Html items;
  for (const auto& [name, value] : pairs) {
    if (!value.empty()) items += markup("<div><dt>{}</dt><dd>{}</dd></div>", {name, value});
  }
  return markup(R"(<dl class="facts">{}</dl>)", {items});
}

Html log_block(std::string_view heading, const Json& text) {
  const std::string_view content = text.is_string() ? trim(text.get_ref<const std::string&>()) : "";
  return content.empty() ? Html() : markup(R"(<h2>{}</h2><pre tabindex="0">{}</pre>)", {heading, content});
}

Html pager(const Json& view, std::initializer_list<Json> path, Parameters query) {
  const std::int64_t page = view["page"];
  if (page == 1 && view["has_next"] == false) return {};
  if (view["per_page"] != views::kUsualPageSize) query.emplace_back("per_page", view["per_page"].dump());
  query.emplace_back("page", "");
  const auto step = [&](std::int64_t to, const char* text) {
    query.back().second = std::to_string(to);
    return link(address(path, query), text);
  };
  return markup(R"(<nav class="pager" aria-label="Pages">{}<span>Page {}</span>{}</nav>)",
                {page > 1 ? step(page - 1, "← Previous") : Html(), page,
                 view["has_next"] == true ? step(page + 1, "Next →") : Html()});
}

}  // namespace cairn::server::pages
