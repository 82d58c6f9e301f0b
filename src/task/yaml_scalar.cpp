#include "task/yaml_scalar.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <string>

#include "base/text.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;
constexpr std::string_view kDecimal = "0123456789_";

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, text) != spellings.end();
}

bool consists_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool starts_with_digit(std::string_view text) { return consists_of(text.substr(0, 1), "0123456789"); }

void append_digit(YamlScalar& value, int base, int digit) {
  if (__builtin_mul_overflow(value.integer, base, &value.integer) ||
      __builtin_add_overflow(value.integer, digit, &value.integer)) {
    value.type = Type::kFloat;
  }
  value.number = value.type == Type::kFloat ? value.number * base + digit : static_cast<double>(value.integer);
}

std::optional<YamlScalar> integer_in_base(std::string_view digits, int base, std::string_view allowed) {
  if (!consists_of(digits, allowed) || consists_of(digits, "_")) return std::nullopt;
  YamlScalar value{Type::kInteger};
  for (const char c : digits) {
    if (c != '_') append_digit(value, base, c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
  }
  return value;
}

/// Decimal digits, then any number of base-60 places: "90" or "1:30".
std::optional<YamlScalar> whole_number(std::string_view text) {
  if (!starts_with_digit(text)) return std::nullopt;
  const std::vector<std::string> places = split(text, ':');
  std::optional<YamlScalar> value = integer_in_base(places.front(), 10, kDecimal);
  for (std::size_t i = 1; value && i < places.size(); ++i) {
    if (places[i].size() > 2 || !consists_of(places[i], "0123456789") || std::stoi(places[i]) > 59) return std::nullopt;
    append_digit(*value, 60, std::stoi(places[i]));
  }
  return value;
}

std::optional<YamlScalar> unsigned_integer(std::string_view text) {
  if (text.starts_with("0b")) return integer_in_base(text.substr(2), 2, "01_");
  if (text.starts_with("0x")) return integer_in_base(text.substr(2), 16, "0123456789abcdefABCDEF_");
  if (text.starts_with('0')) return integer_in_base(text, 8, "01234567_");
  return whole_number(text);
}

/// A float needs its dot, and an exponent its sign.
std::optional<double> unsigned_float(std::string_view text, bool had_sign) {
  if (is_one_of(text, {".inf", ".Inf", ".INF"})) return std::numeric_limits<double>::infinity();
  if (!had_sign && is_one_of(text, {".nan", ".NaN", ".NAN"})) return std::numeric_limits<double>::quiet_NaN();
  const std::size_t dot = text.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const std::string_view whole = text.substr(0, dot);
  const std::string_view rest = text.substr(dot + 1);
  if (whole.empty() ? had_sign || !starts_with_digit(rest) : !whole_number(whole)) return std::nullopt;
  const std::string_view exponent = rest.substr(std::min(rest.size(), rest.find_first_not_of(kDecimal)));
  if (whole.find(':') != std::string_view::npos) {
    if (!exponent.empty()) return std::nullopt;
    return whole_number(whole)->number + *parse_float("0." + replace_all(rest, "_", ""));
  }
  if (!exponent.empty() && (exponent.size() < 3 || !is_one_of(exponent.substr(0, 2), {"e+", "e-", "E+", "E-"}))) {
    return std::nullopt;
  }
  if (exponent.find('_') != std::string_view::npos) return std::nullopt;
  return parse_float(replace_all(text, "_", ""));
}

}  // namespace

YamlScalar resolve_plain_scalar(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {Type::kNull};
  if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) return {Type::kBool, 1, 1};
  if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"})) return {Type::kBool, 0, 0};
  const int sign = text.front() == '-' ? -1 : 1;
  const bool has_sign = sign < 0 || text.front() == '+';
  if (has_sign) text.remove_prefix(1);
  if (const auto value = unsigned_integer(text)) {
    return {value->type, sign * value->integer, value->number == 0 ? 0 : sign * value->number};
  }
  if (const auto value = unsigned_float(text, has_sign)) return {Type::kFloat, 0, sign * *value};
  return {Type::kString};
}

std::optional<double> parse_float(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  // from_chars does not say whether it overflowed or underflowed.
  if (error == std::errc::result_out_of_range) return std::strtod(std::string(text).c_str(), nullptr);
  return value;
}

}  // namespace cairn::task
