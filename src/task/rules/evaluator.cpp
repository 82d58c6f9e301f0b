#include "task/rules/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace cairn::task::rules {
namespace {

using Cause = Fault::Cause;
using Kind = Expression::Kind;

const std::map<std::string, Value, std::less<>>& constants() {
  static const auto kConstants = [] {
    std::map<std::string, Value, std::less<>> all = {
        {"True", true}, {"False", false}, {"None", {}}, {"inf", std::numeric_limits<double>::infinity()},
        {"true", true}, {"false", false}, {"null", {}}, {"nan", std::numeric_limits<double>::quiet_NaN()}};
    for (auto code = static_cast<int>(DType::kBool); code <= static_cast<int>(DType::kFloat64); ++code) {
      const std::string name(dtype_name(static_cast<DType>(code)));
      all.emplace(name, name);
    }
    return all;
  }();
  return kConstants;
}

/// Also fp16 or Float16, but not such plain words as `half`, which are likelier a variable that is missing.
std::optional<Value> find_constant(std::string_view name) {
  if (const auto found = constants().find(name); found != constants().end()) return found->second;
  const std::optional<DType> dtype =
      name.find_first_of("123468") != std::string_view::npos ? parse_dtype(name) : std::nullopt;
  return dtype ? std::optional<Value>(std::string(dtype_name(*dtype))) : std::nullopt;
}

void add_keys(const auto& map, std::vector<std::string>& names) {
  for (const auto& entry : map) names.push_back(entry.first);
}

void check_variable(const std::string& name, const std::vector<std::string>& variables) {
  if (name == "kind" || name == "aligned" || find_constant(name) || std::ranges::count(variables, name) > 0) {
    return;
  }
  std::vector<std::string> known = variables;
  add_keys(constants(), known);
  const std::optional<std::string> closest = closest_name(name, known);
  throw Fault(Cause::kMistake, fmt::format("'{}' is not defined above{}. For text, write \"'{}'\"", name,
                                           closest ? ", but " + *closest + " is" : "", name));
}

/// False if `functions` lacks it.
bool check_arguments(const auto& functions, const Expression& call) {
  const auto found = functions.find(call.name);
  if (found == functions.end()) return false;
  const std::size_t count = call.operands.size();
  if (count >= found->second.least_arguments && count <= found->second.most_arguments) return true;
  const bool is_short = count < found->second.least_arguments;
  throw Fault(Cause::kMistake,
              fmt::format("{} takes at {} {} arguments, not {}", call.name, is_short ? "least" : "most",
                          is_short ? found->second.least_arguments : found->second.most_arguments, count));
}

void check_call(const Expression& call) {
  if (check_arguments(plain_functions(), call) || check_arguments(drawing_functions(), call)) return;
  std::vector<std::string> known;
  add_keys(drawing_functions(), known);
  add_keys(plain_functions(), known);
  throw Fault(Cause::kMistake, fmt::format("unknown function '{}'. {}", call.name, suggest_name(call.name, known)));
}

Value slice(const Value::List& parts) {
  const Value::List& list = parts[0].list();
  const auto size = static_cast<std::int64_t>(list.size());
  const std::int64_t step = parts[3].is_none() ? 1 : std::clamp(parts[3].integer(), -size - 1, size + 1);
  if (step == 0) throw Fault(Cause::kDomain, "a step of 0");
  const std::int64_t least = step > 0 ? 0 : -1;
  const auto bound = [&](const Value& given, bool is_high) {
    if (given.is_none()) return is_high ? least + size : least;
    return std::clamp(given.integer() + (given.integer() < 0 ? size : 0), least, least + size);
  };
  Value::List items;
  const std::int64_t end = bound(parts[2], step > 0);
  for (std::int64_t at = bound(parts[1], step < 0); step > 0 ? at < end : at > end; at += step) {
    items.push_back(list[at]);
  }
  return items;
}

}  // namespace

void check_names(const Expression& expression, std::vector<std::string>& variables) {
  if (expression.kind == Kind::kName) check_variable(expression.name, variables);
  if (expression.kind == Kind::kCall) check_call(expression);
  const std::size_t outer = variables.size();
  const bool element_comes_last = expression.kind == Kind::kComprehension;
  for (std::size_t at = element_comes_last ? 1 : 0; at < expression.operands.size(); ++at) {
    const Expression& operand = expression.operands[at];
    check_names(operand, variables);
    if (operand.kind == Kind::kFor) variables.push_back(operand.name);
  }
  if (element_comes_last) check_names(expression.operands[0], variables);
  variables.resize(outer);
}

Value Evaluator::spend(Value value) {
  steps_left_ -= static_cast<std::int64_t>(value.weight());
  if (steps_left_ < 0) throw Fault(Cause::kMistake, fmt::format("one case takes more than {} steps", kMostSteps));
  return value;
}

Value Evaluator::look_up(std::string_view name) const {
  for (auto variable = variables_.rbegin(); variable != variables_.rend(); ++variable) {
    if (variable->first == name) return variable->second;
  }
  if (name == "kind") return std::string(kind_name(attempt_.kind));
  return name == "aligned" ? Value(attempt_.aligned) : *find_constant(name);
}

Value::List Evaluator::evaluate_all(const std::vector<Expression>& expressions) {
  Value::List values;
  values.reserve(expressions.size());
  for (const Expression& expression : expressions) values.push_back(evaluate(expression));
  return values;
}

Value Evaluator::call(const Expression& call) {
  const Value::List arguments = evaluate_all(call.operands);
  if (const auto plain = plain_functions().find(call.name); plain != plain_functions().end()) {
    return plain->second.call(arguments);
  }
  return drawing_functions().at(call.name).call(Draw(attempt_, call.site), arguments);
}

Value Evaluator::compare(const Expression& chain) {
  Value left = evaluate(chain.operands[0]);
  for (std::size_t at = 1; at < chain.operands.size(); ++at) {
    Value right = evaluate(chain.operands[at].operands[0]);
    if (!apply_operator(chain.operands[at].name, left, right).truth()) return false;
    left = std::move(right);
  }
  return true;
}

void Evaluator::collect(const Expression& comprehension, std::size_t clause, Value::List& items) {
  if (items.size() > kMostListValues) return;  // Making the list will refuse it.
  if (clause == comprehension.operands.size()) {
    items.push_back(evaluate(comprehension.operands[0]));
    return;
  }
  const Expression& next = comprehension.operands[clause];
  if (next.kind != Kind::kFor) {
    if (evaluate(next).truth()) collect(comprehension, clause + 1, items);
    return;
  }
  const Value source = evaluate(next.operands[0]);
  for (const Value& item : source.list()) {
    define(next.name, item);
    collect(comprehension, clause + 1, items);
    variables_.pop_back();
  }
}

Value Evaluator::evaluate(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Kind::kName:
      return spend(look_up(expression.name));
    case Kind::kList:
      return spend(evaluate_all(operands));
    case Kind::kCall:
      return spend(call(expression));
    case Kind::kOperator: {
      const Value left = evaluate(operands[0]);
      return spend(apply_operator(expression.name, left, evaluate(operands[1])));
    }
    case Kind::kComparison:
      return compare(expression);
    case Kind::kNot:
      return !evaluate(operands[0]).truth();
    case Kind::kAnd:
    case Kind::kOr: {
      const Value left = evaluate(operands[0]);
      return left.truth() == (expression.kind == Kind::kOr) ? left : evaluate(operands[1]);
    }
    case Kind::kChoice:
      return evaluate(operands[evaluate(operands[0]).truth() ? 1 : 2]);
    case Kind::kIndex: {
      const Value list = evaluate(operands[0]);
      return list.list()[resolve_index(evaluate(operands[1]), list.list().size())];
    }
    case Kind::kSlice:
      return slice(evaluate_all(operands));
    case Kind::kComprehension: {
      Value::List items;
      collect(expression, 1, items);
      return items;
    }
    default:
      return spend(expression.constant);
  }
}

}  // namespace cairn::task::rules
