#include "report/markdown.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/summary.h"

namespace cairn::report {
namespace {

/// Text that stays text, on one line, in a paragraph or a cell.
std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string code_block(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence, trim(text));
}

std::string render(const Table& table) {
  std::string titles = "|";
  std::string rule = "|";
  for (const Table::Column& column : table.columns) {
    titles += fmt::format(" {} |", escape(column.title));
    rule += column.is_numeric ? "--:|" : "---|";
  }
  std::string text = titles + "\n" + rule + "\n";
  for (const auto& row : table.rows) {
    for (const std::string& cell : row) text += fmt::format("| {} ", escape(cell));
    text += "|\n";
  }
  return text + "\n";
}

}  // namespace

std::string render_markdown(const eval::RunResult& run) {
  std::string text = fmt::format("# Cairn report\n\n**{}**\n\n", headline(run));
  for (const std::string& caveat : caveats(run)) text += fmt::format("- {}\n", escape(caveat));
  text += "\n" + render(score_table(run));

  const std::vector<Problem> problems = failures(run);
  if (!problems.empty()) text += "## Failures\n\n";
  for (const Problem& problem : problems)
    text += fmt::format("### {}\n\n{}", escape(problem.title), code_block(problem.details));
  const std::vector<emu::Finding> found = warnings(run);
  if (!found.empty()) text += "## Warnings\n\n";
  for (const emu::Finding& warning : found) text += code_block(format_finding(warning));

  for (const eval::OperatorResult& result : run.operators) {
    text += fmt::format("## {}\n\n{}", escape(result.name), render(case_table(run, result)));
  }
  text += "## Set-up\n\n";
  for (const auto& [label, value] : setup_facts(run)) text += fmt::format("- {}: {}\n", label, escape(value));
  return printable(text);
}

}  // namespace cairn::report
