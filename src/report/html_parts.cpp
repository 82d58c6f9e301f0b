#include "report/html_parts.h"

#include <fmt/core.h>

#include "base/text.h"

namespace cairn::report::html {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{0}">
<title>{1}</title>
<style>{2}{3}</style>
<h1>{1}</h1>
)";

constexpr std::string_view kCommonStyle = R"(
:root { color-scheme: light dark; --ink: #1d232b; --soft: #5b6672; --rule: #dde2e8; --paper: #fff; --panel: #f4f6f8;
        --good: #1565c0; --slow: #c25e00; --bad: #c62828; --limit: #2e7d32; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ed; --soft: #9aa5b1; --rule: #343c46; --paper: #15191e; --panel: #1e242b;
          --good: #64b5f6; --slow: #ffb74d; --bad: #ef8a8a; --limit: #81c784; }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 62rem;
       margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1rem; color: var(--soft); margin: 0; }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
.headline { font-size: 1.5rem; font-weight: 600; margin: .25rem 0 .5rem; }
ul, dt, .key { color: var(--soft); font-size: .9rem; }
ul { padding-left: 1.2rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .875rem; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .5rem; text-align: left; white-space: nowrap; border-bottom: 1px solid var(--rule); }
.number { text-align: right; }
pre { background: var(--panel); padding: .75rem; overflow-x: auto; font-size: .8rem; border-radius: 4px; }
summary { cursor: pointer; overflow-wrap: anywhere; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; }
dd { margin: 0; overflow-wrap: anywhere; font-size: .9rem; }
)";

}  // namespace

std::string head(std::string_view title, std::string_view style, bool has_script) {
  return fmt::format(kHead, has_script ? "; script-src 'unsafe-inline'" : "", title, kCommonStyle, style);
}

std::string escape(std::string_view text) {
  return replace_all(replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"",
                     "&quot;");
}

std::string table(const Table& table) {
  const auto cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, table.columns[column].is_numeric ? R"( class="number")" : "",
                       escape(text));
  };
  std::string html = R"(<div class="scroll" tabindex="0"><table><tr>)";
  for (std::size_t at = 0; at < table.columns.size(); ++at) html += cell("th", at, table.columns[at].title);
  for (const auto& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t at = 0; at < row.size(); ++at) html += cell("td", at, row[at]);
  }
  return html + "</tr></table></div>\n";
}

std::string preformatted(std::string_view text) { return fmt::format("<pre>{}</pre>\n", escape(trim(text))); }

}  // namespace cairn::report::html
