#include "base/json.h"
#include "report/json_report.h"
#include "report/profile/bottleneck.h"
#include "report/profile/outputs.h"
#include "report/profile/words.h"

namespace cairn::report::profile {
namespace {

Json at(const Place& place, const Json& fields) {
  Json object = {{"file", place.file}, {"line", place.line}};
  object.update(fields);
  return object;
}

Json pipes_json(const Analysis& kernel) {
  Json pipes = Json::object();
  for (const Lane lane : kernel.lanes) {
    const PipeUse& pipe = kernel.pipe(lane);
    Json waits = Json::array();
    for (const WaitUse& wait : pipe.waits) {
      waits.push_back(at(wait.longest_at,
                         {{"cause", name_of(wait.cause)}, {"for", name_of(wait.other)}, {"time_us", wait.time_us}}));
    }
    pipes[std::string(name_of(lane))] = {{"busy_us", pipe.busy_us},
                                         {"busy_share", kernel.busy_share(lane)},
                                         {"idle_us", pipe.idle_us},
                                         {"waits", waits}};
  }
  return pipes;
}

Json lines_json(const Analysis& kernel, const eval::SourceLines& source) {
  Json lines = Json::array();
  for (const LineUse& line : kernel.lines) {
    Json busy = Json::object();
    for (const Lane lane : kernel.lanes) busy[std::string(name_of(lane))] = line.busy_us.at(index_of(lane));
    lines.push_back(at(line.place, {{"text", text_at(source, line.place)},
                                    {"calls", line.calls},
                                    {"busy_us", busy},
                                    {"wait_us", line.wait_us},
                                    {"conflict_us", line.conflict_us}}));
  }
  return lines;
}

Json kernel_json(const emu::profile::KernelProfile& profile, const eval::ProfiledRun& run) {
  const KernelTotals& totals = profile.totals;
  const Analysis kernel(totals);
  const Bottleneck bottleneck = find_bottleneck(kernel, run.chip);
  Json buffers = Json::array();
  for (const emu::profile::BufferUse& use : totals.buffers) {
    buffers.push_back(
        at(use.place, {{"buffers", use.buffers}, {"bytes", use.bytes}, {"touched_bytes", use.touched_bytes}}));
  }
  const emu::profile::Cost& vector = kernel.pipe(Lane::kVector).total;
  return at(
      totals.place,
      {{"kernel", totals.name},
       {"builtin", totals.builtin},
       {"launches", totals.launches},
       {"incomplete_launches", totals.incomplete_launches},
       {"blocks", totals.blocks},
       {"cores", totals.cores},
       {"cube_cores", totals.cube_cores},
       {"time_us", totals.time_us},
       {"longest_core_us", totals.longest_core_us},
       {"derived_limit_us", totals.limit_us},
       {"instructions", totals.instructions},
       {"gm_read_bytes", totals.gm_read_bytes},
       {"gm_written_bytes", totals.gm_written_bytes},
       {"hbm_bytes", kernel.total().hbm_bytes},
       {"l2_bytes", kernel.total().l2_bytes},
       {"bank_conflict_share", share(vector.conflict_us, vector.time_us)},
       {"ub_peak_bytes", totals.ub_peak_bytes},
       {"ub_touched_bytes", totals.ub_touched_bytes},
       {"bottleneck", {{"kind", bottleneck.kind}, {"sentence", bottleneck.sentence}, {"advice", bottleneck.advice}}},
       {"core_us", kernel.core_us},
       {"pipes", pipes_json(kernel)},
       {"lines", lines_json(kernel, run.source_lines)},
       {"buffers", buffers},
       {"timeline", profile.timeline.cores.empty() ? Json() : Json(timeline_extent(profile))}});
}

}  // namespace

std::string render_summary_json(const eval::ProfiledRun& run) {
  const Distance distance = distance_of(run);
  const task::Anchors anchors = run.anchors.value_or(task::Anchors());
  const auto if_known = [](double time_us) { return time_us > 0 ? number_to_json(time_us) : Json(); };
  Json kernels = Json::array();
  for (const emu::profile::KernelProfile& kernel : run.profile.kernels) kernels.push_back(kernel_json(kernel, run));
  Json findings = Json::array();
  for (const emu::Finding& finding :
       fold_findings(std::visit([](const auto& result) { return all_findings(result); }, run.result))) {
    findings.push_back(eval::event_json(finding));
  }
  const Json summary = {
      {"format_version", kFormatVersion},
      {"subject", run.subject},
      {"chip", run.chip.name},
      {"exit_code", static_cast<int>(run.exit_code())},
      {"time_kind", "modelled"},
      {"launches", distance.launches},
      {"listed_launches", run.profile.launches.size()},
      {"time_us", distance.time_us},
      {"limit_us", if_known(distance.limit_us)},
      {"limit_source", distance.is_derived ? "derived" : task::anchor_source_name(anchors.t_hw.source)},
      {"floor_us", if_known(anchors.floor_us)},
      {"baseline_us", if_known(anchors.baseline.time_us)},
      {"ub_bytes", run.chip.ub_bytes},
      {"remarks", remarks(run)},
      {"findings", findings},
      {"kernels", kernels}};
  return dump_json(summary, 2) + "\n";
}

}  // namespace cairn::report::profile
