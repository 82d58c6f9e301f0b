#include <fmt/core.h>

#include <numeric>

#include "base/text.h"
#include "emu/events.h"
#include "report/profile/analysis.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/views.h"

namespace cairn::server::pages {
namespace {

Html trail(const Json& submission, const Html& more) {
  return markup(R"(<nav class="trail" aria-label="Trail">{}{}</nav>)",
                {link(address({"submissions", submission["id"]}), submission["name"]), more});
}

/// The report gives 0 for an anchor that it lacks.
Html anchor(const Json& time_us) { return fixed(time_us == 0 ? Json() : time_us, 2); }

Html findings(const Json& one) {
  Html items;
  for (Json finding : one["findings"]) {
    finding["event"] = "finding";
    const std::optional<emu::Event> event = emu::event_from_json(dump_json(finding));
    if (event)
      items += markup(R"(<pre tabindex="0" class="{}">{}</pre>)",
                      {finding["severity"], emu::format_finding(std::get<emu::Finding>(*event))});
  }
  if (items.empty()) return {};
  const std::size_t left_out = one["finding_count"].get<std::size_t>() - one["findings"].size();
  return markup("<h2>Findings</h2>{}{}",
                {items, left_out > 0 ? markup("<p>{} more are left out.</p>", {left_out}) : Html()});
}

Html timeline(const Json& launch) {
  Html strips;
  for (const emu::profile::Lane lane : emu::profile::kLanes) {
    const std::string name(name_of(lane));
    if (!launch["busy_percent"].contains(name)) continue;
    const std::vector<int> steps = launch["busy_percent"][name];
    std::string path = "M0 100";
    for (const int percent : steps) path += fmt::format("V{}h1", 100 - percent);
    strips +=
        markup(R"(<span>{}</span><svg class="{}" viewBox="0 0 {} 100" preserveAspectRatio="none" aria-hidden="true">)"
               R"(<path d="{}V100z"/></svg><span class="n">{}%</span>)",
               {report::profile::describe(lane), name, steps.size(), path,
                fixed(std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size()), 0)});
  }
  return markup(R"(<figure class="timeline"><figcaption><code>{}</code></figcaption><div>{})"
                R"(<span></span><span class="axis"><span>0</span><span>{} us, modelled</span></span></div></figure>)",
                {launch["kernel"], strips, fixed(launch["length_us"], 2)});
}

Html timelines(const Json& one) {
  Html figures;
  for (const Json& launch : one["timelines"]) figures += timeline(launch);
  if (figures.empty()) return {};
  return markup(
      R"(<h2>Timeline</h2><p class="key">The share of the cores on which each pipe was busy, over each kernel's )"
      "longest launch.</p>{}",
      {figures});
}

Html launches(const Json& one) {
  Html rows;
  if (one["measurement"].is_object()) {
    for (const auto& kernel : one["measurement"]["submission"]["kernel_us"].items())
      rows +=
          markup(R"(<tr><td><code>{}</code></td><td class="n">{}</td></tr>)", {kernel.key(), fixed(kernel.value(), 2)});
    return markup("<h2>Kernels</h2>{}",
                  {table("Kernels", markup(R"(<th>Kernel</th><th class="n">Measured us</th>)"), rows)});
  }
  for (const Json& launch : one["launches"]) {
    rows +=
        markup(R"(<tr><td><code>{}</code></td><td class="n">{}</td><td class="n">{}</td><td class="n">{}</td>)"
               R"(<td class="n">{}</td><td class="n">{}</td></tr>)",
               {launch["kernel"], launch["blocks"], fixed(launch["time_us"], 2), format_bytes(launch["gm_read_bytes"]),
                format_bytes(launch["gm_written_bytes"]), format_bytes(launch["ub_peak_bytes"])});
  }
  if (rows.empty()) return {};
  const Html headings =
      markup(R"(<th>Kernel</th><th class="n">Blocks</th><th class="n">Modelled us</th><th class="n">Read</th>)"
             R"(<th class="n">Written</th><th class="n">UB peak</th>)");
  return markup("<h2>Launches <small>{}</small></h2>{}", {one["launch_count"], table("Launches", headings, rows)});
}

}  // namespace

std::string operator_cases(const Call& call) {
  const Json submission = views::submission(call.site, call.names[0]);
  const Json view = views::operator_cases(call.site, submission, call.names[1]);
  Html rows;
  for (const Json& one : view["cases"]) {
    rows += markup(R"(<tr><th scope="row">{}</th><td>{}</td><td class="wide"><code>{}</code></td><td class="n">{}</td>)"
                   R"(<td class="n">{}</td><td class="n">{}</td><td class="n">{}</td></tr>)"
                   "\n",
                   {link(address({"submissions", submission["id"], view["name"], one["case_number"]}),
                         markup("Case&nbsp;{}", {one["case_number"]})),
                    badge(one["outcome"]), one["inputs"], fixed(one["elapsed_us"], 2), anchor(one["baseline_perf_us"]),
                    anchor(one["t_hw_us"]), fixed(one["perf_score"], 2)});
  }
  const Html headings =
      markup(R"(<th>Case</th><th>Outcome</th><th>Inputs</th><th class="n">Time, {} us</th><th class="n">Baseline</th>)"
             R"(<th class="n">Limit</th><th class="n"><abbr title="Hardware-anchored performance">HAP</abbr></th>)",
             {submission["result"]["time_kind"]});
  return layout(call.site, "/submissions", call.names[1],
                markup(R"({}<h1>{} <small>{}</small></h1>{}<h2>Public cases</h2>{})"
                       R"(<p class="key">Of the hidden cases, only the sums above are shown.</p>)",
                       {trail(submission, {}), view["name"], link(address({"tasks", view["name"]}), "specification"),
                        table("Score", sum_headings(), markup("<tr>{}</tr>", {sum_cells(view, 1)})),
                        table("Public cases", headings, rows)}));
}

std::string one_case(const Call& call) {
  const Json submission = views::submission(call.site, call.names[0]);
  const Json one = views::one_case(views::operator_cases(call.site, submission, call.names[1]), call.names[2]);
  const std::string title = fmt::format("{}, case {}", call.names[1], one["case_number"].dump());
  const auto time = [](const Json& time_us, const Json& source) {
    return time_us.is_null() || time_us == 0 ? Html() : markup("{} us, {}", {fixed(time_us, 2), source});
  };
  Html content =
      trail(submission,
            markup(" / {}", {link(address({"submissions", submission["id"], one["operator"]}), one["operator"])}));
  content +=
      markup(R"(<h1>{} {}</h1><p class="terms"><code>{}</code></p>)", {title, badge(one["outcome"]), one["inputs"]});
  content += facts({{"Time", time(one["elapsed_us"], one["time_kind"])},
                    {"Baseline", time(one["baseline_perf_us"], one["baseline_source"])},
                    {"Hardware limit", time(one["t_hw_us"], one["t_hw_source"])},
                    {"HAP", one["perf_score"].is_null() ? Html() : fixed(one["perf_score"], 3)},
                    {"Limited by", one["bottleneck"]}});
  if (!one["error_msg"].is_null()) content += markup(R"(<p class="notice problem">{}</p>)", {one["error_msg"]});
  // A device fault's details are its first finding.
  const bool is_in_findings = one["outcome"] == "device_fault" && !one["findings"].empty();
  content += markup("{}{}{}{}{}", {log_block("Diagnosis", is_in_findings ? Json() : one["details"]), findings(one),
                                   timelines(one), launches(one), log_block("What it printed", one["log"])});
  return layout(call.site, "/submissions", title, content);
}

}  // namespace cairn::server::pages
