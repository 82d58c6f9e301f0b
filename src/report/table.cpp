#include "report/table.h"

#include <algorithm>

namespace cairn::report {

std::string render_terminal(const Table& table) {
  std::vector<std::vector<std::string>> lines = {{}};
  for (const Table::Column& column : table.columns) lines.front().push_back(column.title);
  if (std::ranges::all_of(lines.front(), &std::string::empty)) lines.clear();
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at) widths[at] = std::max(widths[at], cells[at].size());
  }
  std::string text;
  for (const auto& cells : lines) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::string padding(widths[at] - cells[at].size(), ' ');
      text += (table.columns[at].is_numeric ? padding + cells[at] : cells[at] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace cairn::report
