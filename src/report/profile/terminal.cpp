#include <fmt/core.h>

#include "base/text.h"
#include "report/profile/bottleneck.h"
#include "report/profile/outputs.h"
#include "report/profile/words.h"

namespace cairn::report::profile {
namespace {

constexpr std::size_t kMostListedKernels = 12;
constexpr std::size_t kMostExplainedKernels = 3;
constexpr std::size_t kMostLines = 8;
constexpr std::size_t kMostSourceBytes = 72;

std::string render(Table table) {
  if (table.rows.empty()) return "";
  for (std::vector<std::string>& row : table.rows) {
    if (table.columns.back().title != "Source" || row.back().size() <= kMostSourceBytes) continue;
    std::size_t end = kMostSourceBytes - 3;
    while (end > 0 && (row.back()[end] & 0xC0) == 0x80) --end;  // Not within a character.
    row.back() = row.back().substr(0, end) + "...";
  }
  return report::render_terminal(table) + "\n";
}

std::string explain(const emu::profile::KernelProfile& profile, const eval::ProfiledRun& run) {
  const Analysis kernel(profile.totals);
  std::string text = fmt::format("== {}, launched at {} ==\n", profile.totals.name, short_name(profile.totals.place));
  for (const auto& [label, value] : kernel_facts(kernel, run.chip)) text += fmt::format("{:<16}{}\n", label, value);
  text += "\n" + render(pipe_table(kernel)) + render(line_table(kernel, run.source_lines, kMostLines)) +
          render(buffer_table(kernel, run.source_lines));
  const Bottleneck bottleneck = find_bottleneck(kernel, run.chip);
  text += fmt::format("Bottleneck: {}\nAdvice: {}\n", bottleneck.sentence, bottleneck.advice);
  return text + (profile.timeline.cores.empty() ? "" : timeline_extent(profile) + "\n") + "\n";
}

}  // namespace

std::string render_terminal(const eval::ProfiledRun& run) {
  std::string text = fmt::format("Profile of {}\n\n", run.subject);
  const std::vector<emu::profile::KernelProfile>& kernels = run.profile.kernels;
  std::size_t explained = 0;
  for (const emu::profile::KernelProfile& kernel : kernels) {
    if (!kernel.totals.builtin && explained++ < kMostExplainedKernels) text += explain(kernel, run);
  }
  if (kernels.size() > 1 || explained < kernels.size()) text += render(kernel_table(run, kMostListedKernels));
  if (const std::string found = problems(run); !found.empty()) text += found + "\n";
  return printable(text + headline(run) + "\n" + join(remarks(run), "\n") + "\n");
}

}  // namespace cairn::report::profile
