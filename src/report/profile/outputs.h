// The forms of a profile. docs/profile.md describes each.
#pragma once

#include <string>
#include <string_view>

#include "eval/profiling.h"

namespace cairn::report::profile {

[[nodiscard]] std::string render_terminal(const eval::ProfiledRun& run);

/// One page that needs no other file. Only its timelines need the script in it.
[[nodiscard]] std::string render_page(const eval::ProfiledRun& run);

[[nodiscard]] std::string render_summary_json(const eval::ProfiledRun& run);

/// Chrome's trace format, which Perfetto opens.
[[nodiscard]] std::string render_trace(const eval::ProfiledRun& run);

/// A row for each launch, under the column names of msprof's op_summary.
[[nodiscard]] std::string render_op_summary(const eval::ProfiledRun& run);

/// The text as a cell that no spreadsheet takes for a formula.
[[nodiscard]] std::string csv_cell(std::string_view text);

}  // namespace cairn::report::profile
