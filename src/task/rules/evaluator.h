// Giving the rules' expressions their values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "task/rules/draws.h"
#include "task/rules/expression.h"

namespace cairn::task::rules {

/// The work that all tries at one case may take together.
inline constexpr std::int64_t kMostSteps = 20'000'000;

/// Throws Fault if the expression uses a name that is neither built in nor among `variables`, or calls a function
/// with the wrong number of arguments. It looks into every branch, so a mistake shows whatever is drawn.
void check_names(const Expression& expression, std::vector<std::string>& variables);

class Evaluator {
 public:
  Evaluator(Try& attempt, std::int64_t& steps_left) : attempt_(attempt), steps_left_(steps_left) {}

  void define(std::string_view name, Value value) { variables_.emplace_back(name, std::move(value)); }

  /// The expression has passed check_names. Throws Fault.
  [[nodiscard]] Value evaluate(const Expression& expression);

 private:
  Value look_up(std::string_view name) const;
  Value call(const Expression& call);
  Value compare(const Expression& chain);
  Value::List evaluate_all(const std::vector<Expression>& expressions);
  void collect(const Expression& comprehension, std::size_t clause, Value::List& items);
  /// Counts the work of making or walking `value`.
  Value spend(Value value);

  Try& attempt_;
  std::int64_t& steps_left_;
  std::vector<std::pair<std::string_view, Value>> variables_;  ///< A later one hides an earlier one.
};

}  // namespace cairn::task::rules
