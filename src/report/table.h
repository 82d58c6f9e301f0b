// A table, and its form for a terminal.
#pragma once

#include <string>
#include <vector>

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

/// In aligned columns. If no column has a title, there is no line of titles.
[[nodiscard]] std::string render_terminal(const Table& table);

}  // namespace cairn::report
