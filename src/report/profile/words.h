// The sentences and tables of a profile, which the terminal and the page share. All is plain text.
#pragma once

#include <string>
#include <vector>

#include "eval/profiling.h"
#include "report/profile/analysis.h"
#include "report/summary.h"
#include "report/table.h"

namespace cairn::report::profile {

/// The whole run against its limit.
struct Distance {
  std::uint64_t launches = 0;
  double time_us = 0;
  double limit_us = 0;
  bool is_derived = true;  ///< From the launches' own bytes and work, for want of a task's limit.
};

[[nodiscard]] Distance distance_of(const eval::ProfiledRun& run);

/// "12.30 us modelled in 2 launches: 3.1 times the limit of 4.00 us."
[[nodiscard]] std::string headline(const eval::ProfiledRun& run);

/// Where the limit is from, what was checked, and what is missing.
[[nodiscard]] std::vector<std::string> remarks(const eval::ProfiledRun& run);

/// The findings, and why the run failed if it did. Empty for a clean pass.
[[nodiscard]] std::string problems(const eval::ProfiledRun& run);

[[nodiscard]] Table kernel_table(const eval::ProfiledRun& run, std::size_t most_rows);

/// A kernel's launches, time, traffic and conflicts: a label and its value.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> kernel_facts(const Analysis& kernel, const Chip& chip);

[[nodiscard]] Table pipe_table(const Analysis& kernel);
[[nodiscard]] Table line_table(const Analysis& kernel, const eval::SourceLines& source, std::size_t most_rows);
[[nodiscard]] Table buffer_table(const Analysis& kernel, const eval::SourceLines& source);

/// Which launch, cores and time the timeline has, and what it leaves out.
[[nodiscard]] std::string timeline_extent(const emu::profile::KernelProfile& kernel);

/// "Add", or "waits for MTE2".
[[nodiscard]] std::string describe(const emu::profile::Label& label);

/// "" if unknown.
[[nodiscard]] std::string text_at(const eval::SourceLines& source, const Place& place);

}  // namespace cairn::report::profile
