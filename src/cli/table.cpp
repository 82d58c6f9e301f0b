#include "cli/table.h"

#include <fmt/core.h>

#include "base/text.h"
#include "report/table.h"
#include "report/text.h"

namespace cairn::cli {

std::string one_line(std::string_view text) {
  return report::printable(replace_all(replace_all(trim(text), "\n", " "), "\t", " "));
}

void print_table(std::vector<Row> rows) {
  for (Row& row : rows) {
    for (std::string& cell : row) cell = one_line(cell);
  }
  fmt::print("{}", report::render_terminal({std::vector<report::Table::Column>(rows.front().size()), rows}));
}

}  // namespace cairn::cli
