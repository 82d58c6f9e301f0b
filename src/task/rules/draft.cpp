#include "task/rules/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace cairn::task::rules {
namespace {

using Cause = Fault::Cause;
using List = Value::List;

bool is_list_of_lists(const Value& value) { return !value.list().empty() && value.list()[0].is_list(); }

Shape shape_of(const Value& value) {
  Shape shape;
  for (const Value& size : value.list()) {
    if (size.integer() < 1) throw Fault(Cause::kDomain, fmt::format("the shape {:.80} is empty", value.text()));
    shape.push_back(size.integer());
  }
  return shape;
}

/// A list with a value for each member, as given or by repeating one.
List for_each_member(const Value& value, bool is_by_member, std::size_t members) {
  if (!is_by_member) return List(members, value);
  if (value.list().size() == members) return value.list();
  throw Fault(Cause::kMistake, fmt::format("{} entries for {} tensors", value.list().size(), members));
}

void check_range(const Value& range, DType dtype) {
  const List& bounds = range.list();
  if (bounds.size() != 2) throw Fault(Cause::kMistake, fmt::format("expected [low, high], found {:.80}", range.text()));
  const double low = bounds[0].number();
  const double high = bounds[1].number();
  if (low > high) throw Fault(Cause::kDomain, fmt::format("the range {} runs backwards", range.text()));
  if (!is_floating(dtype) && !(low >= smallest_of(dtype).number() && high <= largest_of(dtype).number())) {
    throw Fault(Cause::kDomain, fmt::format("{} cannot hold the range {}", dtype_name(dtype), range.text()));
  }
}

bool shows_kind(const Value& range, ValueKind kind) {
  const double low = range.list()[0].number();
  const double high = range.list()[1].number();
  if (kind == ValueKind::kInfinite) return std::isinf(low) || std::isinf(high);
  if (kind == ValueKind::kNan) return std::isnan(low) && std::isnan(high);
  return kind != ValueKind::kZero || (low == 0 && high == 0);
}

std::string without_quotes(const Value& names) { return replace_all(names.text(), "\"", ""); }

}  // namespace

Draft::Draft(const Rules& rules, Try attempt, std::int64_t& steps_left)
    : rules_(rules), attempt_(std::move(attempt)), evaluator_(attempt_, steps_left) {
  for (const auto& [name, rule] : rules.variables) evaluator_.define(name, value_of(rule));
  for (const InputRules& input : rules.inputs) {
    for (const TensorType& member : inputs_.emplace_back(draw_input(input)).members) {
      double elements = 1;
      for (const std::int64_t size : member.shape) elements *= static_cast<double>(size);
      count_ += elements;
    }
  }
  if (rules.count) with_value(*rules.count, [&](const Value& count) { count_ = count.number(); });
  for (const Rule& budget : rules.budgets) {
    if (!value_of(budget).truth()) throw Refusal{budget.place + "over this budget", /*is_too_large=*/true};
  }
}

void Draft::with_value(const Rule& rule, const std::function<void(const Value&)>& use) {
  try {
    use(evaluator_.evaluate(rule.expression));
  } catch (const Fault& fault) {
    if (fault.cause == Cause::kMistake) throw InputError(rule.place + fault.what());
    throw Refusal{rule.place + fault.what(), fault.cause == Cause::kTooLarge};
  }
}

Value Draft::value_of(const Rule& rule) {
  Value result;
  with_value(rule, [&](const Value& value) { result = value; });
  return result;
}

Draft::DrawnInput Draft::draw_input(const InputRules& input) {
  DrawnInput drawn;
  if (input.when && !value_of(*input.when).truth()) return drawn;
  with_value(input.shape, [&](const Value& shape) {
    drawn.shape = shape;
    drawn.is_list = is_list_of_lists(shape);
    for (const Value& one : drawn.is_list ? shape.list() : List{shape})
      drawn.members.push_back({.shape = shape_of(one)});
  });
  with_value(input.dtype, [&](const Value& dtype) {
    drawn.dtype = dtype;
    const List names = for_each_member(dtype, drawn.is_list && dtype.is_list(), drawn.members.size());
    for (std::size_t at = 0; at < names.size(); ++at) drawn.members[at].dtype = dtype_of(names[at]);
  });
  return drawn;
}

std::pair<std::int64_t, std::int64_t> Draft::first_row() const {
  for (const DrawnInput& input : inputs_) {
    if (input.members.empty() || input.members[0].shape.empty()) continue;
    const TensorType& first = input.members[0];
    return {first.shape.back(), first.shape.back() * element_bytes(first.dtype)};
  }
  return {1, 1};
}

List Draft::draw_ranges(const InputRules& input, const DrawnInput& drawn) {
  List ranges;
  if (const auto rule = input.ranges.find(attempt_.kind); rule != input.ranges.end()) {
    with_value(rule->second, [&](const Value& given) {
      ranges = for_each_member(given, drawn.is_list && is_list_of_lists(given), drawn.members.size());
      for (std::size_t at = 0; at < ranges.size(); ++at) check_range(ranges[at], drawn.members[at].dtype);
    });
    return ranges;
  }
  for (const TensorType& member : drawn.members) {
    const Draw draw(attempt_, input.standard_range_site);
    ranges.push_back(drawing_functions().at("standard_range").call(draw, {std::string(dtype_name(member.dtype))}));
  }
  return ranges;
}

std::string Draft::finish() {
  for (const Rule& requirement : rules_.requirements) {
    if (!value_of(requirement).truth()) throw Refusal{requirement.place + "this does not hold"};
  }
  std::vector<std::string> shapes;
  std::vector<std::string> dtypes;
  std::vector<std::string> ranges;
  bool is_of_its_kind = inputs_.empty();
  for (std::size_t at = 0; at < inputs_.size(); ++at) {
    const DrawnInput& input = inputs_[at];
    const List drawn = input.members.empty() ? List() : draw_ranges(rules_.inputs[at], input);
    is_of_its_kind |= std::ranges::any_of(drawn, [&](const Value& range) { return shows_kind(range, attempt_.kind); });
    shapes.push_back(input.shape.text());
    dtypes.push_back(without_quotes(input.dtype));
    std::vector<std::string> members;
    for (const Value& range : drawn) members.push_back(range.text());
    ranges.push_back(input.is_list ? "[" + join(members, ", ") + "]" : (members.empty() ? "null" : members[0]));
  }
  if (!is_of_its_kind) {
    throw Refusal{fmt::format("{}: no input has values of the kind {}; give one, or leave it out of `kinds`",
                              rules_.file, kind_name(attempt_.kind))};
  }
  std::vector<std::string> attrs;
  attrs.reserve(rules_.attrs.size());
  for (const auto& [name, rule] : rules_.attrs) {
    const bool is_plain = resolve_plain_scalar(name).type == YamlScalar::Type::kString;
    attrs.push_back((is_plain ? name : dump_json(name)) + ": " + value_of(rule).text());
  }
  return fmt::format("  input_shape: [{}]\n  dtype: [{}]\n  attrs: {{{}}}\n  value_range: [{}]\n", join(shapes, ", "),
                     join(dtypes, ", "), join(attrs, ", "), join(ranges, ", "));
}

}  // namespace cairn::task::rules
