// The words and figures that the terminal, Markdown and HTML reports share.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "eval/result.h"
#include "report/findings.h"

namespace cairn::report {

/// Cells are plain text; each format escapes them.
struct Table {
  struct Column {
    std::string title;
    bool is_numeric = false;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

/// A row for each operator, then for each level if there are several, then the total.
[[nodiscard]] Table score_table(const eval::RunResult& run);

[[nodiscard]] Table case_table(const eval::RunResult& run, const eval::OperatorResult& result);

/// "160 of 160 cases passed. Score 612.3 of 800 (modelled)."
[[nodiscard]] std::string headline(const eval::RunResult& run);

/// What a reader must know before quoting the score, a sentence each.
[[nodiscard]] std::vector<std::string> caveats(const eval::RunResult& run);

/// What ran, and how: a label and its value.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> setup_facts(const eval::RunResult& run);

/// Something to fix, and the cases that it came up in.
struct Problem {
  std::string title;
  std::string details;
};

/// The failed build, or else the failed cases. Those of an operator that fail in the same words are one problem.
[[nodiscard]] std::vector<Problem> failures(const eval::RunResult& run);

/// "-" where there is no value.
[[nodiscard]] std::string format_number(std::optional<double> value, int decimals);
/// To two decimals; "-" for 0, which stands for an unknown time.
[[nodiscard]] std::string format_time(double time_us);

/// Control characters other than line ends and tabs become '?', and bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace cairn::report
