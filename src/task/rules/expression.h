// The syntax of the rules' expressions: a subset of Python's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "task/rules/value.h"

namespace cairn::task::rules {

struct Expression {
  enum class Kind : std::uint8_t {
    kConstant,
    kName,
    kList,
    kCall,        ///< `name`(operands...)
    kOperator,    ///< left `name` right
    kComparison,  ///< A chain: its operands are the first value, and then a kOperator with one operand for each link.
    kNot,
    kAnd,
    kOr,
    kChoice,  ///< The operands are the condition, the value if it holds, and the value if not.
    kIndex,
    kSlice,          ///< The list, begin, end and step; each of the last three may be None.
    kComprehension,  ///< The element, then each clause.
    kFor,            ///< A clause: `name` in its operand. Any other clause is a condition.
  };

  Kind kind = Kind::kConstant;
  std::string name;
  std::vector<Expression> operands;
  Value constant;
  int site = 0;  ///< Tells the calls of one file apart, so that each draws on its own.
  int depth = 1;
};

/// Numbers the calls from `next_site` on. Throws Fault for bad syntax, or nesting past 64.
[[nodiscard]] Expression parse_expression(std::string_view text, int& next_site);

}  // namespace cairn::task::rules
