#include "task/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "task/spelling.h"
#include "task/yaml.h"

namespace cairn::task {
namespace {

constexpr std::size_t kMostBytes = 16 << 10;
constexpr std::size_t kMostDepth = 8;

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool is_name(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_name_character);
}

/// The position of the first `wanted` outside brackets and quotes, or npos.
std::size_t find_outside_brackets(std::string_view text, char wanted) {
  std::string closers;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == wanted && closers.empty()) return i;
    if (c == '"' || c == '\'') {
      for (++i; i < text.size() && text[i] != c;) i += text[i] == '\\' ? 2 : 1;
      if (i >= text.size()) throw InputError("a quote is never closed");
    } else if (c == '(' || c == '[') {
      closers += c == '(' ? ')' : ']';
      if (closers.size() > kMostDepth) throw InputError(fmt::format("nested more than {} levels deep", kMostDepth));
    } else if (c == ')' || c == ']') {
      if (!closers.ends_with(c)) throw InputError(fmt::format("unmatched '{}'", c));
      closers.pop_back();
    }
  }
  return std::string_view::npos;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!trim(text).empty()) {
    const std::size_t comma = std::min(text.size(), find_outside_brackets(text, ','));
    pieces.push_back(trim(text.substr(0, comma)));
    text.remove_prefix(std::min(text.size(), comma + 1));
  }
  return pieces;
}

/// A Python literal. Anything else, such as the name of a constant, stays text.
Json parse_default(std::string_view text) {
  if (text.empty()) throw InputError("a default value is empty");
  const std::string_view inside = text.substr(1, text.size() - 2);
  if (text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    return replace_all(inside, std::string{'\\', text[0]}, text.substr(0, 1));
  }
  if ((text[0] == '[' && text.back() == ']') || (text[0] == '(' && text.back() == ')')) {
    Json list = Json::array();
    for (const std::string_view item : split_at_commas(inside)) list.push_back(parse_default(item));
    return list;
  }
  const std::string word = to_lower(text);
  if (text == "None" || text == "null") return nullptr;
  if (word == "true" || word == "false") return word == "true";
  std::int64_t integer = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), integer);
      error == std::errc() && end == text.end()) {
    return integer;
  }
  if (const auto number = parse_float(text)) return attr_from_float(*number);
  return text;
}

Parameter parse_parameter(std::string_view text) {
  Parameter parameter;
  const std::size_t equals = find_outside_brackets(text, '=');
  if (equals != std::string_view::npos) parameter.default_value = parse_default(trim(text.substr(equals + 1)));
  const std::string_view declaration = trim(text.substr(0, equals));
  if (declaration.size() > kMostNameBytes) {
    throw InputError(fmt::format("a type and name are longer than {} bytes", kMostNameBytes));
  }
  std::size_t name_start = declaration.size();
  while (name_start > 0 && is_name_character(declaration[name_start - 1])) --name_start;
  parameter.name = declaration.substr(name_start);
  if (!is_name(parameter.name)) throw InputError(fmt::format("expected a type and a name, found '{}'", text));
  for (const char c : declaration.substr(0, name_start)) {
    if (std::isspace(static_cast<unsigned char>(c)) == 0) parameter.type += c;
  }
  if (parameter.type.find(':') != std::string::npos && parameter.type.find("::") == std::string::npos) {
    throw InputError(fmt::format("expected the type before the name, as in 'Tensor x', found '{}'", text));
  }
  if (const std::size_t at = to_lower(parameter.type).find("tensor"); at != std::string::npos) {
    parameter.type.replace(at, 6, "Tensor");
  }
  return parameter;
}

}  // namespace

bool Parameter::is_tensor() const { return type.find("Tensor") != std::string::npos; }

bool Parameter::is_list() const {
  return replace_all(type, "Optional[", "").find('[') != std::string::npos || type.starts_with("TensorList");
}

bool Parameter::is_optional() const { return type.ends_with('?') || type.starts_with("Optional["); }

Schema parse_schema(std::string_view text) {
  if (text.size() > kMostBytes) throw InputError(fmt::format("longer than {}", format_bytes(kMostBytes)));
  text = trim(text);
  const std::size_t open = text.find('(');
  Schema schema{.text = std::string(text), .function = std::string(trim(text.substr(0, open)))};
  if (open == std::string_view::npos || !is_name(schema.function)) {
    throw InputError("expected a signature such as 'relu(Tensor x) -> Tensor y'");
  }
  text.remove_prefix(open + 1);
  const std::size_t close = find_outside_brackets(text, ')');
  if (close == std::string_view::npos) throw InputError("the parameter list is never closed");

  bool keyword_only = false;
  for (const std::string_view piece : split_at_commas(text.substr(0, close))) {
    if (piece == "*") {
      keyword_only = true;
      continue;
    }
    Parameter parameter = parse_parameter(piece);
    parameter.keyword_only = keyword_only;
    if (std::ranges::count(schema.parameters, parameter.name, &Parameter::name) != 0) {
      throw InputError(fmt::format("two parameters are named '{}'", parameter.name));
    }
    schema.parameters.push_back(std::move(parameter));
  }

  const std::string_view rest = trim(text.substr(close + 1));
  if (!rest.empty() && !rest.starts_with("->")) throw InputError(fmt::format("expected '->', found '{}'", rest));
  if (!rest.empty()) schema.returns = trim(rest.substr(2));
  return schema;
}

}  // namespace cairn::task
