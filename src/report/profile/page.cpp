#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "report/html_parts.h"
#include "report/profile/bottleneck.h"
#include "report/profile/outputs.h"
#include "report/profile/page_assets.h"
#include "report/profile/words.h"

namespace cairn::report::profile {
namespace {

using emu::profile::CoreTimeline;
using emu::profile::KernelProfile;
using emu::profile::LaunchTimeline;
using html::escape;

constexpr std::size_t kMostListedKernels = 100;
constexpr std::size_t kMostExplainedKernels = 12;
constexpr std::size_t kMostLines = 20;

/// A labelled picture that stretches to the page's width. `shapes` lie in a box of `width` by 1.
std::string strip(std::string_view label, std::string_view style, double width, const std::string& shapes,
                  std::string_view value) {
  return fmt::format(R"(<span>{}</span><svg class="{}" viewBox="0 0 {:.3f} 1" preserveAspectRatio="none" )"
                     R"(aria-hidden="true">{}</svg><span class="number">{}</span>)"
                     "\n",
                     label, style, width, shapes, value);
}

/// Each pipe's use over the whole launch, and when each core ended.
std::string overview(const LaunchTimeline& timeline, const std::vector<Lane>& lanes) {
  const double length_us = timeline.longest_core_us();
  std::string text = R"(<div class="strips">)";
  for (const Lane lane : lanes) {
    std::string path = "M0 1";
    for (const PerLane& slice : timeline.slices) path += fmt::format("V{:.2f}h1", 1 - slice.at(index_of(lane)));
    double busy_us = 0;
    double core_us = 0;
    for (const CoreTimeline& core : timeline.cores) {
      const double own_us = core.busy_us.at(index_of(lane));
      busy_us += own_us;
      if (core.is_cube == is_of_cube_core(lane) || own_us > 0) core_us += core.end_us;
    }
    text += strip(describe(lane), name_of(lane), share(length_us, timeline.slice_us),
                  fmt::format(R"(<path d="{}V1z"/>)", path), percent(share(busy_us, core_us)));
  }
  std::vector<double> ends_us;
  ends_us.reserve(timeline.cores.size());
  for (const CoreTimeline& core : timeline.cores) ends_us.push_back(core.end_us);
  std::ranges::sort(ends_us);
  std::string path = "M0 1V0";
  for (std::size_t ended = 1; ended <= ends_us.size(); ++ended) {
    path += fmt::format("H{:.1f}V{:.3f}", 1000 * share(ends_us[ended - 1], length_us),
                        static_cast<double>(ended) / static_cast<double>(ends_us.size()));
  }
  text +=
      strip("Cores running", "cores", 1000, fmt::format(R"(<path d="{}z"/>)", path), std::to_string(ends_us.size()));
  return text +
         fmt::format(R"(<span></span><span class="axis"><span>0</span><span>{:.2f} us, modelled</span></span></div>)",
                     length_us);
}

/// For the page's script. Times are in nanoseconds, and each span is a label, a start and a length.
std::string timeline_data(const LaunchTimeline& timeline, const eval::SourceLines& source) {
  Json labels = Json::array();
  for (const emu::profile::Label& label : timeline.labels) {
    labels.push_back({{"pipe", name_of(label.lane)},
                      {"name", describe(label)},
                      {"waits", label.wait != Cause::kNone},
                      {"at", short_name(label.place)},
                      {"text", text_at(source, label.place)}});
  }
  const auto to_ns = [](double time_us) { return std::round(time_us * 1e4) / 10; };
  Json cores = Json::array();
  for (std::size_t index = 0; index < timeline.cores.size(); ++index) {
    const CoreTimeline& core = timeline.cores[index];
    if (core.spans.empty()) continue;
    Json spans = Json::array();
    for (const emu::profile::KeptSpan& span : core.spans) {
      for (const Json& number :
           {Json(span.label), Json(to_ns(span.start_us)), Json(to_ns(span.end_us - span.start_us))}) {
        spans.push_back(number);
      }
    }
    Json pipes = Json::array();
    for (const Lane lane : timeline.lanes_of(index))
      pipes.push_back({{"id", name_of(lane)}, {"title", describe(lane)}});
    cores.push_back({{"name", timeline.core_name(index)},
                     {"pipes", pipes},
                     {"end", to_ns(core.end_us)},
                     {"kept", to_ns(core.kept_us)},
                     {"spans", spans}});
  }
  return replace_all(dump_json({{"labels", labels}, {"cores", cores}}), "<", "\\u003c");
}

std::string titled(std::string_view title, const Table& table) {
  return table.rows.empty() ? "" : fmt::format("<h3>{}</h3>\n{}", title, html::table(table));
}

std::string explain(const KernelProfile& profile, const eval::ProfiledRun& run) {
  const Analysis kernel(profile.totals);
  const Bottleneck bottleneck = find_bottleneck(kernel, run.chip);
  std::string text =
      fmt::format("<h2>{} <small>launched at {}</small></h2>\n<p class=\"verdict\"><b>{}</b> {}</p>\n<dl>",
                  escape(profile.totals.name), escape(short_name(profile.totals.place)), escape(bottleneck.sentence),
                  escape(bottleneck.advice));
  for (const auto& [label, value] : kernel_facts(kernel, run.chip)) {
    text += fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, escape(value));
  }
  text += "</dl>\n";
  if (profile.timeline.spans > 0 && !profile.timeline.cores.empty()) {
    text += fmt::format(
        "<h3>All cores, over the whole launch</h3>\n{}\n<h3>One core</h3>\n<p class=\"key\">{}</p>\n"
        "<div class=\"timeline\">{}<script type=\"application/json\">{}</script></div>\n",
        overview(profile.timeline, kernel.lanes), escape(timeline_extent(profile)), kTimelineControls,
        timeline_data(profile.timeline, run.source_lines));
  }
  return text + titled("Pipes, on the mean core", pipe_table(kernel)) +
         titled("Hottest lines, on the mean core", line_table(kernel, run.source_lines, kMostLines)) +
         titled("Buffers, at their peak", buffer_table(kernel, run.source_lines));
}

}  // namespace

std::string render_page(const eval::ProfiledRun& run) {
  std::string page = html::head("Cairn profile", kPageStyle, /*has_script=*/true);
  page += fmt::format("<p class=\"headline\">{}</p>\n<p class=\"subject\">{}</p>\n", escape(headline(run)),
                      escape(run.subject));
  if (const std::string found = problems(run); !found.empty()) page += html::preformatted(found);
  const std::vector<KernelProfile>& kernels = run.profile.kernels;
  if (kernels.size() > 1 || (kernels.size() == 1 && kernels.front().totals.builtin)) {
    page += html::table(kernel_table(run, kMostListedKernels));
  }
  std::size_t explained = 0;
  for (const KernelProfile& kernel : kernels) {
    if (!kernel.totals.builtin && explained++ < kMostExplainedKernels) page += explain(kernel, run);
  }
  page += "<h2>About these figures</h2>\n<ul>";
  for (const std::string& remark : remarks(run)) page += fmt::format("<li>{}</li>\n", escape(remark));
  return printable(fmt::format("{}</ul>\n<script>{}</script>\n</html>\n", page, kPageScript));
}

}  // namespace cairn::report::profile
