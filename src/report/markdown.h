// report.md.
#pragma once

#include <string>

#include "eval/result.h"
#include "report/summary.h"
#include "report/table.h"

namespace cairn::report {

/// Text that stays text, on one line, in a paragraph or a cell.
[[nodiscard]] std::string markdown_text(std::string_view text);
// Each of these ends with a blank line.
[[nodiscard]] std::string markdown_code(std::string_view text);
[[nodiscard]] std::string render_markdown(const Table& table);

[[nodiscard]] std::string render_markdown(const eval::RunResult& run);

}  // namespace cairn::report
