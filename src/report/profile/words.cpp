#include "report/profile/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/profile/bottleneck.h"

namespace cairn::report::profile {
namespace {

using emu::profile::KernelProfile;

/// A shorter wait is left out of the table.
constexpr double kLeastWaitShare = 0.005;

std::string count_text(double count) { return fmt::format("{:.{}f}", count, count == std::floor(count) ? 0 : 1); }

std::string limit_remark(const eval::ProfiledRun& run) {
  if (!run.anchors) {
    return "The limit is derived from the bytes that each launch moved and its arithmetic, at the chip's peaks, and "
           "is at least 1 us a launch. Needless work raises it too.";
  }
  const task::Anchors& anchors = *run.anchors;
  std::string text = fmt::format("The limit is the case's own ({})", task::anchor_source_name(anchors.t_hw.source));
  if (!anchors.bottleneck.empty()) text += ", set by " + anchors.bottleneck;
  if (anchors.floor_us > 0) text += fmt::format("; its modelled floor is {:.2f} us", anchors.floor_us);
  if (anchors.baseline.time_us > 0) {
    text += fmt::format("; its baseline is {:.2f} us ({})", anchors.baseline.time_us,
                        task::anchor_source_name(anchors.baseline.source));
  }
  return text + ".";
}

std::string problems_of(const eval::ProgramResult& result) {
  std::string text;
  for (const emu::Finding& finding : fold_findings(result.findings)) text += format_finding(finding);
  for (const emu::UnsupportedEvent& lacking : result.unsupported) text += format_unsupported(lacking);
  if (!result.status) return text + "The program did not compile.\n";
  return result.status->succeeded() ? text : fmt::format("{}The program {}.\n", text, result.status->describe());
}

std::string problems_of(const eval::RunResult& result) {
  std::string text;
  for (const emu::Finding& warning : warnings(result)) text += format_finding(warning);
  for (const Problem& problem : failures(result)) text += fmt::format("{}\n{}\n", problem.title, trim(problem.details));
  return text;
}

std::string describe_waits(const PipeUse& pipe) {
  std::vector<std::string> parts;
  for (const WaitUse& wait : pipe.waits) {
    const double part = share(wait.time_us, pipe.core_us);
    if (part < kLeastWaitShare) continue;
    parts.push_back(fmt::format("{} {}", percent(part), describe(wait)));
    if (!wait.is_at_end) parts.back() += fmt::format(" ({})", short_name(wait.longest_at));
  }
  return parts.empty() ? "-" : join(parts, "; ");
}

}  // namespace

Distance distance_of(const eval::ProfiledRun& run) {
  Distance distance;
  for (const KernelProfile& kernel : run.profile.kernels) {
    distance.launches += kernel.totals.launches;
    distance.time_us += kernel.totals.time_us;
    distance.limit_us += kernel.totals.limit_us;
  }
  if (run.anchors) distance = {distance.launches, distance.time_us, run.anchors->t_hw.time_us, false};
  return distance;
}

std::string headline(const eval::ProfiledRun& run) {
  const Distance distance = distance_of(run);
  if (distance.launches == 0) return "No launch was timed, so there is nothing to profile.";
  const std::string time =
      fmt::format("{:.2f} us modelled in {}", distance.time_us, counted(distance.launches, "launch", "es"));
  const auto is_cut_short = [](const KernelProfile& kernel) { return kernel.totals.incomplete_launches > 0; };
  if (std::ranges::any_of(run.profile.kernels, is_cut_short)) return time + ", cut short by an error.";
  return fmt::format("{}: {:.2f} times the {}limit of {:.2f} us.", time, share(distance.time_us, distance.limit_us),
                     distance.is_derived ? "derived " : "", distance.limit_us);
}

std::vector<std::string> remarks(const eval::ProfiledRun& run) {
  std::vector<std::string> sentences;
  if (!run.profile.kernels.empty()) {
    sentences = {fmt::format("All times are modelled for the {}, not measured.", run.chip.name), limit_remark(run)};
  }
  const Coverage coverage = std::visit([](const auto& result) { return coverage_of(result); }, run.result);
  for (std::string& sentence : coverage.sentences()) sentences.push_back(std::move(sentence));
  if (const std::uint64_t launches = distance_of(run).launches; launches > run.profile.launches.size()) {
    sentences.push_back(fmt::format("The trace and the CSV list the first {} of {} launches; the totals have them all.",
                                    run.profile.launches.size(), launches));
  }
  if (run.profile.unread_files > 0) {
    sentences.push_back(
        fmt::format("{} of the profiler's files were damaged or too large, and are missing from the totals.",
                    run.profile.unread_files));
  }
  return sentences;
}

std::string problems(const eval::ProfiledRun& run) {
  return std::visit([](const auto& result) { return problems_of(result); }, run.result);
}

Table kernel_table(const eval::ProfiledRun& run, std::size_t most_rows) {
  Table table{
      .columns = {
          {"Kernel"}, {"Launched at"}, {"Launches", true}, {"Modelled us", true}, {"Share", true}, {"Bottleneck"}}};
  const double total_us = distance_of(run).time_us;
  for (const KernelProfile& kernel : run.profile.kernels) {
    if (table.rows.size() == most_rows) {
      table.rows.push_back({fmt::format("and {} more", run.profile.kernels.size() - most_rows)});
      break;
    }
    const KernelTotals& totals = kernel.totals;
    table.rows.push_back({totals.name, short_name(totals.place), std::to_string(totals.launches),
                          format_number(totals.time_us, 2), percent(share(totals.time_us, total_us)),
                          find_bottleneck(Analysis(totals), run.chip).kind});
  }
  return table;
}

std::vector<std::pair<std::string, std::string>> kernel_facts(const Analysis& kernel, const Chip& chip) {
  const KernelTotals& totals = kernel.totals;
  const emu::profile::Cost all = kernel.total();
  const auto mean_bytes = [&](auto sum) {
    return format_bytes(std::llround(std::min(kernel.per_launch(static_cast<double>(sum)), 1e18)));
  };
  const auto mean_count = [&](std::uint64_t sum) { return count_text(kernel.per_launch(static_cast<double>(sum))); };
  const emu::profile::Cost& vector = kernel.pipe(Lane::kVector).total;
  std::vector<std::string> cores;
  if (totals.cube_cores > 0)
    cores.push_back(fmt::format("{} of {} cube cores", mean_count(totals.cube_cores), chip.cube_cores));
  if (totals.cores > totals.cube_cores || cores.empty()) {
    cores.push_back(fmt::format("{} of {} {}cores", mean_count(totals.cores - totals.cube_cores), chip.vector_cores,
                                cores.empty() ? "" : "vector "));
  }
  return {
      {"Launches",
       fmt::format("{}{}, with {} block{} on {}{}", totals.launches,
                   totals.incomplete_launches > 0 ? fmt::format(" ({} cut short)", totals.incomplete_launches) : "",
                   mean_count(totals.blocks), totals.blocks == totals.launches ? "" : "s", join(cores, " and "),
                   totals.launches > 1 ? "; figures are means for one launch" : "")},
      {"Modelled time",
       fmt::format("{:.2f} us: {:.2f} to launch and {:.2f} on the slowest core ({:.2f} on the mean one)",
                   kernel.per_launch(totals.time_us), kernel.per_launch(totals.time_us - totals.longest_core_us),
                   kernel.per_launch(totals.longest_core_us), kernel.per_launch(totals.mean_core_us))},
      {"GM", fmt::format("{} read, {} written", mean_bytes(totals.gm_read_bytes), mean_bytes(totals.gm_written_bytes))},
      {"L2 and HBM", fmt::format("L2 alone served {} ({}); {} passed HBM, at {} of its rate", mean_bytes(all.l2_bytes),
                                 percent(share(all.l2_bytes, all.l2_bytes + all.hbm_bytes)), mean_bytes(all.hbm_bytes),
                                 percent(hbm_share(kernel, chip)))},
      {"Bank conflicts",
       fmt::format("{} of the vector pipe's work", percent(share(vector.conflict_us, vector.time_us)))},
      {"UB",
       fmt::format(
           "{} of {} at the peak ({}){}", format_bytes(totals.ub_peak_bytes), format_bytes(chip.ub_bytes),
           percent(share(static_cast<double>(totals.ub_peak_bytes), static_cast<double>(chip.ub_bytes))),
           totals.ub_touched_bytes > 0 ? fmt::format("; {} touched", format_bytes(totals.ub_touched_bytes)) : "")},
  };
}

Table pipe_table(const Analysis& kernel) {
  Table table{.columns = {{"Pipe"}, {"Modelled us", true}, {"Busy", true}, {"Idle", true}, {"Waits"}}};
  for (const Lane lane : kernel.lanes) {
    const PipeUse& pipe = kernel.pipe(lane);
    table.rows.push_back({describe(lane), format_number(pipe.busy_us, 2), percent(kernel.busy_share(lane)),
                          percent(share(pipe.idle_us, pipe.core_us)), describe_waits(pipe)});
  }
  return table;
}

Table line_table(const Analysis& kernel, const eval::SourceLines& source, std::size_t most_rows) {
  Table table{.columns = {{"Line"}, {"Pipe"}, {"Modelled us", true}, {"Busy", true}, {"Calls", true}, {"Source"}}};
  for (const LineUse& line : kernel.lines) {
    if (table.rows.size() == most_rows || line.main_busy_us() <= 0) break;
    const double busy_us = line.main_busy_us();
    table.rows.push_back({short_name(line.place), std::string(name_of(line.main_lane())), format_number(busy_us, 2),
                          percent(share(busy_us, kernel.pipe(line.main_lane()).core_us)),
                          line.calls > 0 ? count_text(line.calls) : "-",
                          line.place.file.empty() ? "(the set-up of each block)" : text_at(source, line.place)});
  }
  return table;
}

Table buffer_table(const Analysis& kernel, const eval::SourceLines& source) {
  Table table{
      .columns = {{"InitBuffer"}, {"Buffers", true}, {"Bytes", true}, {"Touched", true}, {"", true}, {"Source"}}};
  for (const emu::profile::BufferUse& use : kernel.totals.buffers) {
    const std::string touched = std::to_string(use.touched_bytes);
    if (use.place.file.empty()) {
      table.rows.push_back({"-", "-", "-", touched, "", "(static tensors, and all else outside the buffers)"});
    } else {
      table.rows.push_back({short_name(use.place), std::to_string(use.buffers), std::to_string(use.bytes), touched,
                            percent(share(static_cast<double>(use.touched_bytes), static_cast<double>(use.bytes))),
                            text_at(source, use.place)});
    }
  }
  return table;
}

std::string timeline_extent(const KernelProfile& kernel) {
  const emu::profile::LaunchTimeline& timeline = kernel.timeline;
  std::uint64_t spans = 0;
  std::size_t cores = 0;
  std::optional<double> cut_us;
  for (const emu::profile::CoreTimeline& core : timeline.cores) {
    if (core.spans.empty()) continue;
    spans += core.spans.size();
    ++cores;
    if (core.kept_us < core.end_us) cut_us = std::min(cut_us.value_or(core.kept_us), core.kept_us);
  }
  const std::string launch = kernel.totals.launches > 1
                                 ? fmt::format("launch {} of {}", timeline.number, kernel.totals.launches)
                                 : "the launch";
  if (spans == timeline.spans) return fmt::format("The timeline has all {} spans of {}.", spans, launch);
  return fmt::format(
      "The timeline has {} of the {} spans of {}: {} of {} cores, the slowest among them{}. The totals have them all.",
      spans, timeline.spans, launch, cores, timeline.cores.size(),
      cut_us ? fmt::format(", for the first {:.2f} of {:.2f} us", *cut_us, timeline.longest_core_us()) : "");
}

std::string describe(const emu::profile::Label& label) {
  if (label.wait != Cause::kNone) return "waits " + describe(label.wait, label.other);
  return label.call.empty() ? "plain C++" : label.call;
}

std::string text_at(const eval::SourceLines& source, const Place& place) {
  const auto found = source.find(place);
  return found != source.end() ? found->second : "";
}

}  // namespace cairn::report::profile
