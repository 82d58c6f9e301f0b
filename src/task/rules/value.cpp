#include "task/rules/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"

namespace cairn::task::rules {
namespace {

using Cause = Fault::Cause;
__extension__ using Wide = __int128;

constexpr std::uint32_t kMostListDepth = 16;

[[noreturn]] void fail_too_long() {
  throw Fault(Cause::kTooLarge, fmt::format("a list holds more than {} values", kMostListValues));
}

std::int64_t narrow(Wide value) {
  if (value != static_cast<std::int64_t>(value)) throw Fault(Cause::kTooLarge, "an integer needs more than 64 bits");
  return static_cast<std::int64_t>(value);
}

/// YAML 1.1 takes a number for a float only if it has a point.
std::string float_text(double value) {
  if (std::isnan(value)) return ".nan";
  if (std::isinf(value)) return value > 0 ? ".inf" : "-.inf";
  std::string text = fmt::format("{}", value);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::int64_t power(std::int64_t base, std::int64_t exponent) {
  if (base >= -1 && base <= 1) exponent = std::min(exponent, 2 + exponent % 2);
  std::int64_t result = 1;
  for (; exponent > 0; --exponent) result = narrow(Wide{result} * base);
  return result;
}

Value on_integers(std::string_view symbol, Wide a, Wide b) {
  if (symbol == "+") return narrow(a + b);
  if (symbol == "-") return narrow(a - b);
  if (symbol == "*") return narrow(a * b);
  if (symbol == "**") return power(narrow(a), narrow(b));
  const Wide floor_quotient = a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  return narrow(symbol == "//" ? floor_quotient : a - floor_quotient * b);
}

Value on_bits(std::string_view symbol, std::int64_t a, std::int64_t b) {
  if (symbol == "&") return a & b;
  if (symbol == "|") return a | b;
  if (b < 0) throw Fault(Cause::kDomain, "a shift by a negative count");
  if (symbol == ">>") return a >> std::min<std::int64_t>(b, 63);
  return narrow(a * (Wide{1} << std::min<std::int64_t>(b, 64)));
}

Value on_floats(std::string_view symbol, double a, double b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "**") return std::pow(a, b);
  return symbol == "//" ? std::floor(a / b) : a - std::floor(a / b) * b;
}

Value on_lists(std::string_view symbol, const Value& left, const Value& right) {
  Value::List items;
  if (symbol == "+") {
    items = left.list();
    items.insert(items.end(), right.list().begin(), right.list().end());
    return items;
  }
  const Value::List& part = (left.is_list() ? left : right).list();
  const std::int64_t times = (left.is_list() ? right : left).integer();
  if (Wide{times} * part.size() > kMostListValues) fail_too_long();
  for (std::int64_t i = 0; i < times && !part.empty(); ++i) items.insert(items.end(), part.begin(), part.end());
  return items;
}

bool is_less(const Value& left, const Value& right) {
  return left.is_integer() && right.is_integer() ? left.integer() < right.integer() : left.number() < right.number();
}

}  // namespace

Value::Value(List items) {
  std::size_t weight = 1;
  for (const Value& item : items) {
    weight += item.weight_;
    depth_ = std::max(depth_, item.depth_);
  }
  if (weight > kMostListValues + 1) fail_too_long();
  if (++depth_ > kMostListDepth) throw Fault(Cause::kMistake, fmt::format("lists nest over {} deep", kMostListDepth));
  weight_ = weight;
  held_ = std::make_shared<const List>(std::move(items));
}

void Value::fail_expecting(std::string_view wanted) const {
  throw Fault(Cause::kMistake, fmt::format("expected {}, found {:.60}", wanted, is_none() ? "None" : text()));
}

std::int64_t Value::integer() const {
  if (!is_integer()) fail_expecting("an integer");
  return is_bool() ? std::int64_t{std::get<bool>(held_)} : std::get<std::int64_t>(held_);
}

double Value::number() const {
  if (!is_number()) fail_expecting("a number");
  return is_integer() ? static_cast<double>(integer()) : std::get<double>(held_);
}

const std::string& Value::string() const {
  if (!is_string()) fail_expecting("a string");
  return *std::get<SharedString>(held_);
}

const Value::List& Value::list() const {
  if (!is_list()) fail_expecting("a list");
  return *std::get<SharedList>(held_);
}

bool Value::truth() const {
  if (is_number()) return number() != 0;
  return is_list() ? !list().empty() : is_string() && !string().empty();
}

std::string Value::text() const {
  if (is_none()) return "null";
  if (is_bool()) return truth() ? "true" : "false";
  if (is_integer()) return std::to_string(integer());
  if (is_number()) return float_text(number());
  if (is_string()) return dump_json(string());
  std::string joined;
  for (const Value& item : list()) joined += (joined.empty() ? "" : ", ") + item.text();
  return "[" + joined + "]";
}

bool Value::operator==(const Value& other) const {
  if (is_integer() && other.is_integer()) return integer() == other.integer();
  if (is_number() && other.is_number()) return number() == other.number();
  if (is_string() && other.is_string()) return string() == other.string();
  if (is_list() && other.is_list()) return list() == other.list();
  return is_none() && other.is_none();
}

Value apply_operator(std::string_view symbol, const Value& left, const Value& right) {
  if (symbol == "==" || symbol == "!=") return (left == right) == (symbol == "==");
  if (symbol == "in" || symbol == "not in") return (std::ranges::count(right.list(), left) > 0) == (symbol == "in");
  if (symbol == "<" || symbol == "<=") return is_less(left, right) || (symbol == "<=" && left == right);
  if (symbol == ">" || symbol == ">=") return is_less(right, left) || (symbol == ">=" && left == right);
  if (symbol == "&" || symbol == "|" || symbol == "<<" || symbol == ">>") {
    return on_bits(symbol, left.integer(), right.integer());
  }
  if ((symbol == "+" || symbol == "*") && (left.is_list() || right.is_list())) return on_lists(symbol, left, right);
  const bool divides = symbol == "/" || symbol == "//" || symbol == "%";
  if (divides && right.number() == 0) throw Fault(Cause::kDomain, "a division by zero");
  const bool gives_float = symbol == "/" || (symbol == "**" && right.number() < 0);
  if (left.is_integer() && right.is_integer() && !gives_float) {
    return on_integers(symbol, left.integer(), right.integer());
  }
  return on_floats(symbol, left.number(), right.number());
}

std::size_t resolve_index(const Value& index, std::size_t size) {
  const std::int64_t at = index.integer();
  const auto count = static_cast<std::int64_t>(size);
  if (at < -count || at >= count) throw Fault(Cause::kDomain, fmt::format("no item {} in a list of {}", at, size));
  return at < 0 ? at + count : at;
}

std::int64_t whole(double value) {
  if (!(std::abs(value) < 0x1p63)) throw Fault(Cause::kTooLarge, fmt::format("{} is no 64-bit integer", value));
  return static_cast<std::int64_t>(value);
}

}  // namespace cairn::task::rules
