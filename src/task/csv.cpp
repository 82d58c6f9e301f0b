#include "task/csv.h"

#include <fmt/core.h>

#include "base/text.h"
#include "task/lookalikes.h"

namespace cairn::task {

std::vector<YamlNode> CsvReader::read_row() {
  constexpr std::size_t kMostColumns = 16'384;  // A spreadsheet's own limit.
  std::vector<YamlNode> cells;
  do {
    if (cells.size() == kMostColumns) place_.fail(fmt::format("more than {} columns", kMostColumns));
    cells.push_back(read_cell());
  } while (!at_end() && take() == separator_);
  return cells;
}

YamlNode CsvReader::read_cell() {
  skip_blanks();
  YamlNode cell = place_;
  if (rest_.starts_with('"')) {
    read_quoted(cell);
  } else {
    while (!at_cell_end()) cell.text += take();
    cell.text = std::string(trim(cell.text));
  }
  if (trim(replace_lookalikes(cell.text)).empty()) {
    cell.text.clear();
  } else {
    cell.scalar.type = YamlScalar::Type::kString;
  }
  return cell;
}

void CsvReader::read_quoted(YamlNode& cell) {
  const YamlNode opening = place_;
  take();
  cell.is_quoted = true;
  cell.column = place_.column;
  while (true) {
    if (at_end()) opening.fail("not valid CSV: this quote is never closed");
    const char c = take();
    if (c == '"' && !rest_.starts_with('"')) break;
    cell.text += c == '"' ? take() : c;
  }
  // Spreadsheets append what follows the quote. After a line break, or with more quotes, it shows a lost quote instead.
  const YamlNode closing = place_;
  std::string tail;
  while (!at_cell_end()) tail += take();
  if (trim(tail).empty()) return;
  if (closing.line != opening.line || tail.find('"') != std::string::npos) {
    closing.fail(
        fmt::format("not valid CSV: text after the quoted cell that starts at {}:{}; inside one, write \" as \"\"",
                    opening.line, opening.column));
  }
  cell.text += tail;
}

char CsvReader::take() {
  const char c = rest_[0];
  rest_.remove_prefix(1);
  place_.line += c == '\n' ? 1 : 0;
  place_.column = c == '\n' ? 1 : place_.column + 1;
  return c;
}

void CsvReader::skip_blanks() {
  while (!at_cell_end() && (rest_[0] == ' ' || rest_[0] == '\t')) take();
}

}  // namespace cairn::task
