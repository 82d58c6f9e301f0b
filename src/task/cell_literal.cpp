#include "task/cell_literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "task/lookalikes.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

constexpr int kMostDepth = 16;

YamlScalar resolve_word(const std::string& word) {
  const std::string lower = to_lower(word);
  if (word == "None" || lower == "null" || word == "~") return {Type::kNull};
  if (lower == "true" || lower == "false") return resolve_plain_scalar(lower);
  const YamlScalar yaml = resolve_plain_scalar(word);
  if (yaml.type == Type::kInteger || yaml.type == Type::kFloat) return yaml;
  if (const auto number = parse_float(word)) return {Type::kFloat, 0, *number};
  return {Type::kString};
}

class LiteralParser {
 public:
  LiteralParser(const YamlNode& cell, std::string_view column)
      : rest_(cell.text),
        column_name_(column),
        quotes_were_doubled_(cell.is_quoted),
        place_{.file = cell.file, .line = cell.line, .column = cell.column} {}

  YamlNode parse() {
    YamlNode value = read_value(0);
    skip_blanks();
    if (!rest_.empty()) fail_expecting("the end of the cell");
    return value;
  }

 private:
  /// The next character in its plain form, or 0 at the end.
  [[nodiscard]] char peek() const {
    if (const auto found = leading_lookalike(rest_)) return found->plain;
    return rest_.empty() ? '\0' : rest_[0];
  }

  /// Returns it as written.
  std::string_view take() {
    const auto found = leading_lookalike(rest_);
    const std::string_view taken = rest_.substr(0, found ? found->bytes : 1);
    rest_.remove_prefix(taken.size());
    place_.column += static_cast<int>(taken.size()) + (taken == "\"" && quotes_were_doubled_ ? 1 : 0);
    if (taken == "\n") {
      ++place_.line;
      place_.column = 1;
    }
    return taken;
  }

  void skip_blanks() {
    while (peek() == ' ' || peek() == '\t' || peek() == '\n') take();
  }

  bool accept(char wanted) {
    skip_blanks();
    if (peek() != wanted) return false;
    take();
    return true;
  }

  [[noreturn]] void fail(const YamlNode& place, std::string_view cause) const {
    place.fail(fmt::format("{}: {}", column_name_, cause));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    if (rest_.empty()) {
      fail(place_, fmt::format("expected {}, but the cell ends{}", wanted,
                               quotes_were_doubled_ ? "" : "; a cell that holds the separator needs double quotes"));
    }
    YamlNode found = place_;
    found.text = first_line(rest_);
    found.scalar.type = Type::kString;
    found.fail_expecting(fmt::format("{} in {}", wanted, column_name_));
  }

  YamlNode read_value(int depth) {
    skip_blanks();
    if (depth > kMostDepth) fail(place_, fmt::format("nested more than {} levels deep", kMostDepth));
    if (peek() == '[' || peek() == '(') return read_list(depth);
    if (peek() == '{') return read_map(depth);
    if (peek() == '"' || peek() == '\'') return read_string();
    YamlNode word = read_word();
    if ((word.text != "float" && word.text != "torch.Size") || !accept('(')) return word;
    YamlNode argument = read_value(depth + 1);
    if (!accept(')')) fail_expecting("')'");
    if (word.text == "torch.Size") return argument;
    const std::optional<double> number = parse_float(argument.text);
    if (!number) argument.fail_expecting("a number");
    argument.scalar = {Type::kFloat, 0, *number};
    return argument;
  }

  YamlNode read_list(int depth) {
    YamlNode list = place_;
    list.kind = YamlNode::Kind::kList;
    const char closer = peek() == '[' ? ']' : ')';
    take();
    while (!accept(closer)) {
      list.items.push_back(read_value(depth + 1));
      if (accept(',')) continue;
      if (!accept(closer)) fail_expecting(fmt::format("',' or '{}'", closer));
      if (closer == ')' && list.items.size() == 1) fail(list, "(x) may be a list or its one item; write [x] or x");
      break;
    }
    return list;
  }

  YamlNode read_map(int depth) {
    YamlNode map = place_;
    map.kind = YamlNode::Kind::kMap;
    take();
    std::set<std::string> seen;
    while (!accept('}')) {
      YamlNode key = peek() == '"' || peek() == '\'' ? read_string() : read_word();
      if (key.is(Type::kInteger) || (key.is(Type::kFloat) && peek() != ':')) {
        fail(key, fmt::format("expected a name, found '{}'; write a decimal comma as a point", key.text));
      }
      if (!seen.insert(key.text).second) fail(key, fmt::format("duplicate key '{}'", key.text));
      if (!accept(':')) fail_expecting("':'");
      map.keys.push_back(std::move(key));
      map.items.push_back(read_value(depth + 1));
      if (!accept(',') && peek() != '}') fail_expecting("',' or '}'");
    }
    return map;
  }

  /// A curly quote closes only a string that one opened; elsewhere it is text.
  YamlNode read_string() {
    YamlNode node = place_;
    const char quote = peek();
    const bool is_curly = take().size() > 1;
    std::string json = "\"";
    while (peek() != quote || (!is_curly && rest_[0] != quote)) {
      if (rest_.empty()) fail(node, "this quote is never closed");
      const std::string_view next = take();
      if (next == "\\" && !rest_.empty()) {
        const std::string_view escaped = take();
        json.append(escaped == "'" ? "" : "\\").append(escaped);
      } else {
        json += next == "\"" ? "\\\"" : next;
      }
    }
    take();
    const Json text = Json::parse(json + '"', nullptr, false);
    if (!text.is_string()) fail(node, "this string has a line break, a control character or an unknown escape");
    node.text = text.get<std::string>();
    node.scalar.type = Type::kString;
    node.is_quoted = true;
    return node;
  }

  YamlNode read_word() {
    constexpr std::string_view kEnders = "[](){},:;\"'\n";
    YamlNode node = place_;
    for (; static_cast<unsigned char>(peek()) >= ' ' && kEnders.find(peek()) == std::string_view::npos; take()) {
      node.text += peek();
    }
    node.text = std::string(trim(node.text));
    if (node.text.empty()) fail_expecting("a value");
    node.scalar = resolve_word(node.text);
    return node;
  }

  std::string_view rest_;
  std::string_view column_name_;
  bool quotes_were_doubled_;
  YamlNode place_;
};

}  // namespace

YamlNode parse_cell_literal(const YamlNode& cell, std::string_view column) {
  return cell.is_null() ? cell : LiteralParser(cell, column).parse();
}

}  // namespace cairn::task
