#include "report/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "report/caveats.h"
#include "report/run_tables.h"

namespace cairn::report {
namespace {

constexpr std::size_t kMostExplained = 3;
constexpr std::size_t kMostListed = 12;

std::string render(const std::vector<Problem>& problems) {
  std::string text;
  for (std::size_t at = 0; at < std::min(problems.size(), kMostListed); ++at) {
    text += problems[at].title + "\n";
    if (at < kMostExplained) text += "    " + replace_all(trim(problems[at].details), "\n", "\n    ") + "\n\n";
  }
  if (problems.size() > kMostListed)
    text += fmt::format("... and {} more in the report\n", problems.size() - kMostListed);
  return problems.size() > kMostExplained ? text + "\n" : text;
}

std::string render(const std::vector<emu::Finding>& warnings) {
  std::string text;
  for (std::size_t at = 0; at < std::min(warnings.size(), kMostListed); ++at)
    text += format_finding(warnings[at]) + "\n";
  if (warnings.size() <= kMostListed) return text;
  return fmt::format("{}... and {} in the report\n\n", text, counted(warnings.size() - kMostListed, "more warning"));
}

/// A row for each place that launches, with the mean time and the peak use of UB of its launches.
Table launch_table(const eval::ProgramResult& result) {
  struct Site {
    const emu::LaunchEvent* first;
    std::size_t count = 0;
    double total_us = 0;
    std::uint64_t ub_peak_bytes = 0;
  };
  const auto key_of = [](const emu::LaunchEvent& launch) {
    return std::tie(launch.kernel, launch.file, launch.line, launch.blocks, launch.completed, launch.checked);
  };
  std::vector<Site> sites;
  for (const emu::LaunchEvent& launch : result.launches) {
    auto site = std::ranges::find_if(sites, [&](const Site& seen) { return key_of(*seen.first) == key_of(launch); });
    if (site == sites.end()) site = sites.insert(site, {&launch});
    ++site->count;
    site->total_us += launch.time_us;
    site->ub_peak_bytes = std::max(site->ub_peak_bytes, launch.ub_peak_bytes);
  }
  Table table{.columns = {{"Kernel"}, {"Launches", true}, {"Blocks", true}, {"Peak UB", true}, {"Modelled us", true}}};
  for (const auto& [first, count, total_us, ub_peak_bytes] : sites) {
    std::string time = first->completed ? format_number(total_us / static_cast<double>(count), 2) : "faulted";
    if (first->completed && !first->checked) time = "unchecked, untimed";
    table.rows.push_back(
        {first->kernel, std::to_string(count), std::to_string(first->blocks),
         first->builtin ? "-" : fmt::format("{} of {}", format_bytes(ub_peak_bytes), format_bytes(result.ub_bytes)),
         time});
  }
  return table;
}

}  // namespace

std::string render_terminal(const eval::RunResult& run, bool every_case) {
  std::string text;
  if (run.build.outcome == eval::Outcome::kPassed && (every_case || run.operators.size() == 1)) {
    for (const eval::OperatorResult& result : run.operators) {
      text += fmt::format("{}\n{}\n", result.name, render_terminal(case_table(run, result)));
    }
  }
  text += render(warnings(run)) + render(failures(run)) + render_terminal(score_table(run)) + "\n";
  return printable(text + headline(run) + "\n" + join(caveats(run), "\n") + "\n");
}

std::string render_terminal(const eval::ProgramResult& result) {
  std::string text;
  for (const emu::Finding& finding : fold_findings(result.findings)) text += format_finding(finding);
  for (const emu::UnsupportedEvent& lacking : result.unsupported) text += format_unsupported(lacking);
  if (!result.status) return printable(text + "cairn: the program did not compile, so nothing was checked.\n");

  if (!result.launches.empty()) text += "\n" + render_terminal(launch_table(result));
  text += join(coverage_of(result).sentences(), "\n") + "\n";
  const auto errors = std::ranges::count(result.findings, emu::Severity::kError, &emu::Finding::severity);
  text += fmt::format("cairn: launches {}, errors {}, warnings {}, on an emulated {}. The program {}.\n",
                      result.launches.size(), errors, std::ssize(result.findings) - errors, result.chip,
                      result.status->describe());
  return printable(text);
}

Progress::Progress() : is_terminal_(::isatty(STDERR_FILENO) != 0) {}

void Progress::clear() {
  if (std::exchange(has_drawn_, false)) std::fputs("\r\x1B[K", stderr);
}

void Progress::announce(std::string_view step) {
  clear();
  fmt::print(stderr, "{}.\n", printable(step));
}

void Progress::case_ended(const eval::CaseResult& result, std::size_t done, std::size_t total) {
  failed_ += result.passed() ? 0 : 1;
  const std::string counts = fmt::format("{}/{} cases, {} not passed", done, total, failed_);
  if (is_terminal_) {
    constexpr std::size_t kBarWidth = 24;
    fmt::print(stderr, "\r\x1B[K[{:<{}}] {}  {:.24}", std::string(kBarWidth * done / total, '#'), kBarWidth, counts,
               printable(result.name));
    has_drawn_ = true;
  } else if (const auto now = std::chrono::steady_clock::now(); now - last_line_ >= std::chrono::seconds(5)) {
    fmt::print(stderr, "{}\n", counts);
    last_line_ = now;
  }
}

}  // namespace cairn::report
