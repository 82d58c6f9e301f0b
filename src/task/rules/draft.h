// What the rules give for one try at one size.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "task/rules/evaluator.h"
#include "task/rules/rules.h"

namespace cairn::task::rules {

/// This try gives no valid case; another may.
struct Refusal {
  std::string reason;  ///< With its place.
  bool is_too_large = false;
};

/// Its functions throw Refusal, and InputError for a mistake in the rules.
class Draft {
 public:
  /// Draws the variables, shapes and dtypes, and holds them to the budget.
  Draft(const Rules& rules, Try attempt, std::int64_t& steps_left);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] double count() const { return count_; }
  /// The first input's innermost axis, and its size in bytes. Both are 1 if there is none.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> first_row() const;
  [[nodiscard]] const Try& attempt() const { return attempt_; }

  /// Checks the requirements, and draws the ranges and attrs. Gives those keys of an entry in cases.yaml.
  [[nodiscard]] std::string finish();

 private:
  struct DrawnInput {
    Value shape;  ///< None if the input is.
    Value dtype;
    bool is_list = false;
    std::vector<TensorType> members;
  };

  /// Evaluates the rule and passes its value to `use`. A Fault in either gets the rule's place.
  void with_value(const Rule& rule, const std::function<void(const Value&)>& use);
  Value value_of(const Rule& rule);
  DrawnInput draw_input(const InputRules& input);
  Value::List draw_ranges(const InputRules& input, const DrawnInput& drawn);

  const Rules& rules_;
  Try attempt_;
  Evaluator evaluator_;
  std::vector<DrawnInput> inputs_;
  double count_ = 0;
};

}  // namespace cairn::task::rules
