#include "report/html.h"

#include <fmt/core.h>

#include "report/caveats.h"
#include "report/html_parts.h"
#include "report/plot.h"
#include "report/run_tables.h"
#include "report/summary.h"

namespace cairn::report {
namespace {

using html::escape;
using html::preformatted;

constexpr std::string_view kPlotStyle = R"(
svg { width: 100%; min-width: 34rem; }
svg text { font-size: 10px; fill: var(--soft); }
.grid { stroke: var(--rule); }
.span { stroke: var(--rule); stroke-width: 6; }
.limit { stroke: var(--limit); color: var(--limit); stroke-width: 2; }
.baseline { stroke: var(--ink); color: var(--ink); stroke-width: 2; }
.faster { fill: var(--good); color: var(--good); }
.slower { fill: var(--slow); color: var(--slow); }
svg .failed, .failed { fill: var(--bad); color: var(--bad); }
)";

constexpr std::string_view kPlotKey =
    R"(<p class="key"><b class="limit">|</b> hardware limit &emsp; <b class="baseline">|</b> baseline &emsp; )"
    R"(<b class="faster">●</b> {} time &emsp; <b class="slower">●</b> slower than the baseline</p>)";

}  // namespace

std::string render_html(const eval::RunResult& run) {
  std::string page = fmt::format("{}<p class=\"headline\">{}</p>\n<ul>",
                                 html::head("Cairn report", kPlotStyle, /*has_script=*/false), escape(headline(run)));
  for (const std::string& caveat : caveats(run)) page += fmt::format("<li>{}</li>\n", escape(caveat));
  page += "</ul>\n" + html::table(score_table(run));

  const std::vector<Problem> problems = failures(run);
  if (!problems.empty()) page += "<h2>Failures</h2>\n";
  for (const Problem& problem : problems) {
    page +=
        fmt::format("<details{}><summary class=\"failed\">{}</summary>{}</details>\n",
                    &problem == problems.data() ? " open" : "", escape(problem.title), preformatted(problem.details));
  }
  const std::vector<emu::Finding> found = warnings(run);
  if (!found.empty()) page += "<h2>Warnings</h2>\n";
  for (const emu::Finding& warning : found) page += preformatted(format_finding(warning));

  for (const eval::OperatorResult& result : run.operators) {
    page += fmt::format("<h2>{}</h2>\n", escape(result.name));
    if (const std::string plot = render_plot(result); !plot.empty()) {
      page += fmt::format("{}<div class=\"scroll\">{}</div>", fmt::format(kPlotKey, run.time_kind()), plot);
    }
    page += fmt::format("<details><summary>Cases</summary>{}</details>\n", html::table(case_table(run, result)));
  }
  page += "<h2>Set-up</h2>\n<dl>";
  for (const auto& [label, value] : setup_facts(run))
    page += fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, escape(value));
  page += "</dl>\n";
  if (!run.build.log.empty()) {
    page += fmt::format("<details><summary>Build log</summary>{}</details>\n", preformatted(run.build.log));
  }
  return printable(page + "</html>\n");
}

}  // namespace cairn::report
