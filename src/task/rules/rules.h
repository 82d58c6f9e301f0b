// A task's rules.yaml: which inputs are valid. docs/rules.md describes the format.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "task/rules/draws.h"
#include "task/rules/expression.h"
#include "task/task.h"
#include "task/yaml.h"

namespace cairn::task::rules {

/// An expression, and where the file has it.
struct Rule {
  Expression expression;
  std::string place;  ///< "file:line:column: ".
};

struct InputRules {
  Rule shape;
  Rule dtype;
  std::optional<Rule> when;
  std::map<ValueKind, Rule> ranges;  ///< A kind without one takes the standard range.
  int standard_range_site = 0;
};

struct Rules {
  std::string file;
  std::vector<std::pair<std::string, Rule>> variables;
  std::vector<InputRules> inputs;  ///< One for each of Task::inputs.
  std::vector<std::pair<std::string, Rule>> attrs;
  std::vector<Rule> requirements;
  std::vector<Rule> budgets;
  std::optional<Rule> count;
  double least_elements = 1e6;
  double most_elements = 3e8;
  std::set<ValueKind> kinds;
};

/// Throws InputError with the file, line and column.
[[nodiscard]] Rules read_rules(const YamlNode& document, const Task& task);

/// From the task's folder; nothing if it has no rules.yaml.
[[nodiscard]] std::optional<Rules> load_rules(const Task& task);

}  // namespace cairn::task::rules
