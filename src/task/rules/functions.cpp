#include "task/rules/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "task/value_range.h"
#include "task/yaml_scalar.h"

namespace cairn::task::rules {
namespace {

using Cause = Fault::Cause;
using List = Value::List;

Value count_of(std::size_t count) { return static_cast<std::int64_t>(count); }
bool is_less(const Value& a, const Value& b) { return apply_operator("<", a, b).truth(); }

/// One list, or the arguments themselves.
const List& contenders(const List& arguments) {
  const List& values = arguments.size() == 1 ? arguments[0].list() : arguments;
  if (values.empty()) throw Fault(Cause::kDomain, "an empty list has no least or greatest value");
  return values;
}

Value fold(const List& values, std::string_view symbol, std::int64_t start) {
  Value result = start;
  for (const Value& value : values) result = apply_operator(symbol, result, value);
  return result;
}

Value magnitude(const Value& value) { return value.number() < 0 ? apply_operator("-", std::int64_t{0}, value) : value; }

Value rounded(const Value& value, double (*round)(double)) {
  return value.is_integer() ? value.integer() : whole(round(value.number()));
}

Value checked(double result, std::string_view function) {
  if (std::isnan(result) || result == -std::numeric_limits<double>::infinity()) {
    throw Fault(Cause::kDomain, fmt::format("{} of a number outside its domain", function));
  }
  return result;
}

Value range(const List& arguments) {
  const std::int64_t end = arguments[arguments.size() > 1 ? 1 : 0].integer();
  const std::int64_t step = arguments.size() > 2 ? arguments[2].integer() : 1;
  if (step == 0) throw Fault(Cause::kDomain, "a step of 0");
  List values;
  std::int64_t at = arguments.size() > 1 ? arguments[0].integer() : 0;
  while ((step > 0 ? at < end : at > end) && values.size() <= kMostListValues) {
    values.emplace_back(at);
    if (__builtin_add_overflow(at, step, &at)) break;
  }
  return values;
}

Value sorted(const List& arguments) {
  List values = arguments[0].list();
  for (const Value& value : values) {
    if (std::isnan(value.number())) throw Fault(Cause::kMistake, "NaN cannot be sorted");
  }
  std::ranges::sort(values, is_less);
  return values;
}

Value running_sums(const List& arguments) {
  List sums;
  for (const Value& value : arguments[0].list()) {
    sums.push_back(apply_operator("+", sums.empty() ? Value(std::int64_t{0}) : sums.back(), value));
  }
  return sums;
}

Value replaced(const List& arguments) {
  List values = arguments[0].list();
  values[resolve_index(arguments[1], values.size())] = arguments[2];
  return values;
}

Value removed(const List& arguments) {
  List values = arguments[0].list();
  values.erase(values.begin() + resolve_index(arguments[1], values.size()));
  return values;
}

Value inserted(const List& arguments) {
  List values = arguments[0].list();
  const bool at_end = arguments[1] == count_of(values.size());
  values.insert(values.begin() + (at_end ? values.size() : resolve_index(arguments[1], values.size())), arguments[2]);
  return values;
}

Value common_divisor(const List& arguments) {
  std::int64_t result = 0;
  for (const Value& value : arguments) result = std::gcd(result, magnitude(value).integer());
  return result;
}

}  // namespace

const std::map<std::string, Function<>, std::less<>>& plain_functions() {
  constexpr std::size_t kAny = kMostListValues;
  static const std::map<std::string, Function<>, std::less<>> kFunctions = {
      {"len", {1, 1, [](const List& a) { return count_of(a[0].list().size()); }}},
      {"min", {1, kAny, [](const List& a) { return *std::ranges::min_element(contenders(a), is_less); }}},
      {"max", {1, kAny, [](const List& a) { return *std::ranges::max_element(contenders(a), is_less); }}},
      {"sum", {1, 1, [](const List& a) { return fold(a[0].list(), "+", 0); }}},
      {"prod", {1, 1, [](const List& a) { return fold(a[0].list(), "*", 1); }}},
      {"abs", {1, 1, [](const List& a) { return magnitude(a[0]); }}},
      {"int", {1, 1, [](const List& a) { return rounded(a[0], std::trunc); }}},
      {"ceil", {1, 1, [](const List& a) { return rounded(a[0], std::ceil); }}},
      {"floor", {1, 1, [](const List& a) { return rounded(a[0], std::floor); }}},
      {"round", {1, 1, [](const List& a) { return rounded(a[0], std::nearbyint); }}},
      {"float", {1, 1, [](const List& a) { return Value(a[0].number()); }}},
      {"digits", {2, 2, [](const List& a) { return Value(to_digits(a[0].number(), a[1].integer())); }}},
      {"sqrt", {1, 1, [](const List& a) { return checked(std::sqrt(a[0].number()), "sqrt"); }}},
      {"log", {1, 1, [](const List& a) { return checked(std::log(a[0].number()), "log"); }}},
      {"exp", {1, 1, [](const List& a) { return Value(std::exp(a[0].number())); }}},
      {"gcd", {2, kAny, common_divisor}},
      {"range", {1, 3, range}},
      {"all", {1, 1, [](const List& a) { return Value(std::ranges::all_of(a[0].list(), &Value::truth)); }}},
      {"any", {1, 1, [](const List& a) { return Value(std::ranges::any_of(a[0].list(), &Value::truth)); }}},
      {"sorted", {1, 1, sorted}},
      {"cumsum", {1, 1, running_sums}},
      {"replace", {3, 3, replaced}},
      {"remove", {2, 2, removed}},
      {"insert", {3, 3, inserted}},
      {"largest", {1, 1, [](const List& a) { return largest_of(dtype_of(a[0])); }}},
      {"smallest", {1, 1, [](const List& a) { return smallest_of(dtype_of(a[0])); }}},
      {"is_float", {1, 1, [](const List& a) { return Value(is_floating(dtype_of(a[0]))); }}},
      {"bytes", {1, 1, [](const List& a) { return count_of(element_bytes(dtype_of(a[0]))); }}},
  };
  return kFunctions;
}

DType dtype_of(const Value& name) {
  const std::optional<DType> dtype = name.is_string() ? parse_dtype(name.string()) : std::nullopt;
  if (!dtype) throw Fault(Cause::kMistake, fmt::format("expected a dtype, found {:.60}", name.text()));
  return *dtype;
}

Value largest_of(DType dtype) {
  if (is_floating(dtype)) return largest_finite(dtype);
  if (dtype == DType::kBool) return std::int64_t{1};
  const std::size_t bits = 8 * element_bytes(dtype) - (dtype_name(dtype).starts_with('u') ? 0 : 1);
  return std::numeric_limits<std::int64_t>::max() >> (63 - std::min<std::size_t>(bits, 63));
}

Value smallest_of(DType dtype) {
  if (is_floating(dtype)) return -largest_finite(dtype);
  return dtype_name(dtype).starts_with('i') ? -largest_of(dtype).integer() - 1 : 0;
}

double to_digits(double value, std::int64_t digits) {
  if (digits < 1 || digits > 17) throw Fault(Cause::kMistake, "a float has 1 to 17 significant digits");
  return parse_float(fmt::format("{:.{}e}", value, digits - 1)).value_or(value);
}

}  // namespace cairn::task::rules
