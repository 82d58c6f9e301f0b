// Reads cases.csv into the document that cases.yaml would give.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "task/cell_literal.h"
#include "task/csv.h"
#include "task/lookalikes.h"
#include "task/spelling.h"
#include "task/task_files.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;
using Row = std::vector<YamlNode>;

constexpr std::array<std::string_view, 4> kLiteralColumns = {"input_shape", "dtype", "value_range", "attrs"};
constexpr std::size_t kMostCells = 500'000;

struct Header {
  YamlNode names;  ///< A map with keys only.
  char separator;
  CsvReader rows;
};

std::size_t count_filled(const Row& row) { return row.size() - std::ranges::count_if(row, &YamlNode::is_null); }

/// A spreadsheet that expects another separator keeps each line in one cell, and saves it in quotes.
Row read_row(CsvReader& reader, char separator) {
  Row row = reader.read_row();
  if (count_filled(row) != 1 || !row[0].is_quoted || row[0].text.find(separator) == std::string::npos) return row;
  CsvReader inside(row[0].text, separator, {.file = row[0].file, .line = row[0].line, .column = row[0].column});
  Row unwrapped = inside.read_row();
  return inside.at_end() ? unwrapped : row;
}

std::optional<Header> try_header(std::string_view text, char separator, const YamlNode& place) try {
  Header header{place, separator, CsvReader(text, separator, place)};
  header.names.kind = YamlNode::Kind::kMap;
  header.names.keys = read_row(header.rows, separator);
  const auto is_known = [](const YamlNode& name) {
    return std::ranges::count(kCaseKeys, fold_name(name.text), fold_name) != 0;
  };
  if (std::ranges::count_if(header.names.keys, is_known) < 2) return std::nullopt;
  return header;
} catch (const InputError&) {
  return std::nullopt;
}

/// The first row that names two known columns. Titles and a `sep=` line may stand above it, but no case.
Header find_header(std::string_view text, const YamlNode& start) {
  constexpr int kMostLines = 32;
  for (YamlNode place = start; !text.empty() && place.line <= kMostLines; ++place.line) {
    const std::string_view line = first_line(text);
    std::ptrdiff_t most_separators = 0;
    for (const char separator : {',', ';', '\t', '|'}) {
      if (std::optional<Header> header = try_header(text, separator, place)) return *std::move(header);
      most_separators = std::max(most_separators, std::ranges::count(line, separator));
    }
    const bool has_shape = line.find("[[") != std::string_view::npos || line.find("[(") != std::string_view::npos;
    if (most_separators >= 2 && !line.starts_with('#') && (has_shape || std::ranges::count(line, '[') > 1)) {
      place.fail("a case stands above the header row, which names the columns case_id, input_shape and dtype");
    }
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  start.fail("expected a header row that names the columns case_id, input_shape and dtype");
}

void check_columns(const YamlNode& names) {
  for (const YamlNode& name : names.keys) {
    if (!name.is_null()) read_name(name, "a column's name");
  }
  YamlNode filled = names;
  filled.items = filled.keys;
  for (const std::string_view needed : {"case_id", "input_shape", "dtype"}) {
    if (filled.find_unless_misspelt(needed) == nullptr) names.fail(fmt::format("there is no column '{}'", needed));
  }
}

/// A spreadsheet shows a number as its cell's format says: 7, 007, 7.0 or 7,00.
YamlNode read_id(YamlNode cell) {
  std::string digits(trim(replace_lookalikes(cell.text)));
  for (const std::string_view fraction : {",0", ",00"}) {
    if (digits.ends_with(fraction)) digits.resize(digits.size() - fraction.size());
  }
  if (parse_float(digits)) cell.text = digits;
  return cell;
}

/// JSON has no infinity, so writers put bounds in quotes. The bound "1e-5" is a number too, unlike in YAML.
void unquote_numbers(YamlNode& node) {
  for (YamlNode& item : node.items) unquote_numbers(item);
  if (!node.is(Type::kString)) return;
  const YamlScalar yaml = resolve_plain_scalar(node.text);
  if (yaml.type == Type::kInteger || yaml.type == Type::kFloat) {
    node.scalar = yaml;
  } else if (const auto number = parse_float(node.text)) {
    node.scalar = {Type::kFloat, 0, *number};
  }
}

YamlNode read_cell(YamlNode cell, const std::string& column) {
  if (column == "case_id") return read_id(std::move(cell));
  if (std::ranges::count(kLiteralColumns, column) == 0) return cell;
  if (column == "dtype" && cell.text.find(',') != std::string::npos &&
      replace_lookalikes(cell.text).find_first_of("[(") == std::string::npos) {
    cell.text = "[" + cell.text + "]";
    --cell.column;
  }
  YamlNode value = parse_cell_literal(cell, column);
  if (column == "value_range") unquote_numbers(value);
  return value;
}

/// A Markdown fence, or a row that starts with # and holds no shape.
bool is_comment(const Row& row, const Row& names) {
  if (row.size() == 1 && row[0].text == "```") return true;
  if (!row[0].text.starts_with('#')) return false;
  const auto has_list = [](const YamlNode& cell) { return cell.text.starts_with('[') || cell.text.starts_with('('); };
  if (std::ranges::none_of(row, has_list)) return count_filled(row) == 1 || row[0].text.starts_with("# ");
  if (names[0].text == "operator") row[0].fail("a case starts with '#'; remove the sign or the row");
  return false;
}

YamlNode read_case_row(Row row, const Row& names) {
  YamlNode entry{.kind = YamlNode::Kind::kMap, .file = row[0].file, .line = row[0].line};
  for (std::size_t i = 0; i < std::min(row.size(), names.size()); ++i) {
    if (row[i].is_null() && std::ranges::count(kCaseKeys, names[i].text) == 0) continue;
    entry.keys.push_back(names[i]);
    entry.items.push_back(read_cell(row[i], names[i].text));
  }
  for (std::size_t i = names.size(); i < row.size(); ++i) {
    if (row[i].is_null()) continue;
    row[i].fail(fmt::format(
        "a cell beyond the header's {} columns; a cell that holds the separator needs double quotes", names.size()));
  }
  for (std::size_t i = row.size(); i < names.size(); ++i) {
    if (std::ranges::count(kLiteralColumns, names[i].text) == 0) continue;
    row.back().fail(fmt::format("the row ends before the column '{}'", names[i].text));
  }
  return entry;
}

}  // namespace

YamlNode parse_cases_csv(const std::string& text, const std::string& file_name) {
  const YamlNode start{.file = std::make_shared<const std::string>(file_name)};
  Header header = find_header(text, start);
  const YamlNode names = respell_keys(header.names, kCaseKeys);
  check_columns(names);

  YamlNode cases = names;
  cases.kind = YamlNode::Kind::kList;
  cases.keys.clear();
  std::size_t cells = 0;
  while (!header.rows.at_end()) {
    Row row = read_row(header.rows, header.separator);
    if (count_filled(row) == 0 || is_comment(row, names.keys)) continue;
    cells += std::max(row.size(), names.keys.size());
    if (cells > kMostCells) row[0].fail(fmt::format("more than {} cells", kMostCells));
    cases.items.push_back(read_case_row(std::move(row), names.keys));
  }

  YamlNode document = start;
  document.kind = YamlNode::Kind::kMap;
  document.keys.push_back({.scalar = {Type::kString}, .text = "cases", .file = start.file});
  document.items.push_back(std::move(cases));
  return document;
}

}  // namespace cairn::task
