#include "report/markdown.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/caveats.h"
#include "report/run_tables.h"

namespace cairn::report {

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

std::string markdown_code(std::string_view text) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence, trim(text));
}

std::string render_markdown(const Table& table) {
  std::string titles = "|";
  std::string rule = "|";
  for (const Table::Column& column : table.columns) {
    titles += fmt::format(" {} |", markdown_text(column.title));
    rule += column.is_numeric ? "--:|" : "---|";
  }
  std::string text = titles + "\n" + rule + "\n";
  for (const auto& row : table.rows) {
    for (const std::string& cell : row) text += fmt::format("| {} ", markdown_text(cell));
    text += "|\n";
  }
  return text + "\n";
}

std::string render_markdown(const eval::RunResult& run) {
  std::string text = fmt::format("# Cairn report\n\n**{}**\n\n", headline(run));
  for (const std::string& caveat : caveats(run)) text += fmt::format("- {}\n", markdown_text(caveat));
  text += "\n" + render_markdown(score_table(run));

  const std::vector<Problem> problems = failures(run);
  if (!problems.empty()) text += "## Failures\n\n";
  for (const Problem& problem : problems)
    text += fmt::format("### {}\n\n{}", markdown_text(problem.title), markdown_code(problem.details));
  const std::vector<emu::Finding> found = warnings(run);
  if (!found.empty()) text += "## Warnings\n\n";
  for (const emu::Finding& warning : found) text += markdown_code(format_finding(warning));

  for (const eval::OperatorResult& result : run.operators) {
    text += fmt::format("## {}\n\n{}", markdown_text(result.name), render_markdown(case_table(run, result)));
  }
  text += "## Set-up\n\n";
  for (const auto& [label, value] : setup_facts(run)) text += fmt::format("- {}: {}\n", label, markdown_text(value));
  return printable(text);
}

}  // namespace cairn::report
