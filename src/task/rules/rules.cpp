#include "task/rules/rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "task/rules/evaluator.h"
#include "task/saved_file.h"
#include "task/spelling.h"

namespace cairn::task::rules {
namespace {

constexpr int kVersion = 1;
constexpr std::size_t kMostVariables = 256;
constexpr double kMostElements = 0x1p40;
constexpr auto kKeys = std::to_array<std::string_view>(
    {"version", "variables", "inputs", "attrs", "require", "budget", "elements", "count", "kinds"});
constexpr auto kInputKeys = std::to_array<std::string_view>({"shape", "dtype", "range", "when"});

void require_map(const YamlNode& node, std::string_view what) {
  if (!node.is_map()) node.fail_expecting(what);
}

void allow_keys(const YamlNode& map, const std::vector<std::string>& allowed, std::string_view what) {
  for (const YamlNode& key : map.keys) {
    if (std::ranges::count(allowed, key.text) > 0) continue;
    key.fail(fmt::format("unknown {} '{}'. {}", what, key.text, suggest_name(key.text, allowed)));
  }
}

/// The map with its keys spelt as in `keys`; it may have no others.
YamlNode with_keys(const YamlNode& map, std::span<const std::string_view> keys, std::string_view what) {
  require_map(map, what);
  YamlNode respelt = respell_keys(map, keys);
  allow_keys(respelt, {keys.begin(), keys.end()}, "key");
  return respelt;
}

ValueKind read_kind(const std::string& name, const YamlNode& place) {
  const auto* const found = std::ranges::find(kKindNames, to_lower(name));
  if (found != kKindNames.end()) return static_cast<ValueKind>(found - kKindNames.begin());
  place.fail(fmt::format("unknown kind '{}'. {}", name, suggest_name(name, {kKindNames.begin(), kKindNames.end()})));
}

std::set<ValueKind> all_kinds() {
  std::set<ValueKind> kinds;
  for (std::size_t at = 0; at < kKindNames.size(); ++at) kinds.insert(static_cast<ValueKind>(at));
  return kinds;
}

class Reader {
 public:
  Reader(const YamlNode& document, const Task& task)
      : document_(with_keys(document, kKeys, "a map with version, variables and inputs")), task_(task) {}

  Rules read() {
    const YamlNode& version = document_.require("version");
    if (read_whole_number(version, "a whole number as the version") != kVersion) {
      version.fail(fmt::format("this Cairn reads rules of version {} only", kVersion));
    }
    rules_.file = *document_.file;
    if (const YamlNode* variables = document_.find("variables"); variables != nullptr) read_variables(*variables);
    read_inputs(document_.require("inputs"));
    if (const YamlNode* attrs = document_.find("attrs"); attrs != nullptr) read_attrs(*attrs);
    rules_.requirements = conditions("require");
    rules_.budgets = conditions("budget");
    if (const YamlNode* count = document_.find("count"); count != nullptr) rules_.count = rule(*count);
    if (const YamlNode* elements = document_.find("elements"); elements != nullptr) read_elements(*elements);
    read_kinds();
    return std::move(rules_);
  }

 private:
  Expression expression(const YamlNode& node) {
    if (node.is_map()) node.fail_expecting("an expression (does it need double quotes?)");
    if (node.is_null()) return {};
    if (node.is_list()) {
      Expression list{.kind = Expression::Kind::kList};
      for (const YamlNode& item : node.items) list.operands.push_back(expression(item));
      return list;
    }
    try {
      Expression parsed = parse_expression(node.text, next_site_);
      check_names(parsed, names_);
      return parsed;
    } catch (const Fault& fault) {
      node.fail(fault.what());
    }
  }

  Rule rule(const YamlNode& node) { return {expression(node), node.located("")}; }

  std::vector<Rule> conditions(std::string_view key) {
    std::vector<Rule> all;
    if (const YamlNode* list = document_.find(key); list != nullptr) {
      for (const YamlNode& item : list->as_list("a list of conditions")) all.push_back(rule(item));
    }
    return all;
  }

  void read_variables(const YamlNode& map) {
    require_map(map, "a map of variables");
    if (map.keys.size() > kMostVariables) map.fail(fmt::format("more than {} variables", kMostVariables));
    for (std::size_t at = 0; at < map.keys.size(); ++at) {
      rules_.variables.emplace_back(map.keys[at].text, rule(map.items[at]));
      names_.push_back(map.keys[at].text);
    }
  }

  void read_ranges(const YamlNode& node, InputRules& input) {
    const auto give_the_rest = [&](const YamlNode& range) {
      const Rule shared = rule(range);
      for (const ValueKind kind : all_kinds()) input.ranges.emplace(kind, shared);
    };
    if (!node.is_map()) return give_the_rest(node);
    for (std::size_t at = 0; at < node.keys.size(); ++at) {
      const YamlNode& key = node.keys[at];
      if (key.text == "other") continue;
      const Rule shared = rule(node.items[at]);
      for (const std::string& name : split(key.text, ' ')) {
        if (name.empty() || input.ranges.emplace(read_kind(name, key), shared).second) continue;
        key.fail(fmt::format("the kind {} already has a range", name));
      }
    }
    if (const YamlNode* other = node.find("other"); other != nullptr) give_the_rest(*other);
  }

  void read_inputs(const YamlNode& map) {
    require_map(map, "a map with an entry for each input");
    std::vector<std::string> names;
    names.reserve(task_.inputs.size());
    for (const TensorSpec& input : task_.inputs) names.push_back(input.name);
    allow_keys(map, names, "input");
    for (const std::string& name : names) {
      const YamlNode node = with_keys(map.require(name), kInputKeys, "a map with shape and dtype");
      InputRules input{.shape = rule(node.require("shape")), .dtype = rule(node.require("dtype"))};
      input.standard_range_site = next_site_++;
      if (const YamlNode* when = node.find("when"); when != nullptr) input.when = rule(*when);
      if (const YamlNode* range = node.find("range"); range != nullptr) read_ranges(*range, input);
      rules_.inputs.push_back(std::move(input));
    }
  }

  void read_attrs(const YamlNode& map) {
    require_map(map, "a map of attrs");
    std::vector<std::string> names;
    for (const Parameter& parameter : task_.schema.parameters) {
      if (std::ranges::count(task_.inputs, parameter.name, &TensorSpec::name) == 0) names.push_back(parameter.name);
    }
    allow_keys(map, names, "attr");
    for (std::size_t at = 0; at < map.keys.size(); ++at)
      rules_.attrs.emplace_back(map.keys[at].text, rule(map.items[at]));
  }

  void read_elements(const YamlNode& node) {
    const auto bound = [&](std::size_t at) { return parse_float(node.items[at].text).value_or(0); };
    if (!node.is_list() || node.items.size() != 2 ||
        !(1 <= bound(0) && bound(0) <= bound(1) && bound(1) <= kMostElements)) {
      node.fail_expecting("the least and the most elements, from 1 to 2^40, as in [1e6, 3e8]");
    }
    rules_.least_elements = bound(0);
    rules_.most_elements = bound(1);
  }

  void read_kinds() {
    const YamlNode* list = document_.find("kinds");
    rules_.kinds = list == nullptr ? all_kinds() : std::set{ValueKind::kOrdinary};
    if (list == nullptr) return;
    for (const YamlNode& item : list->as_list("a list of kinds")) rules_.kinds.insert(read_kind(item.text, item));
  }

  const YamlNode document_;
  const Task& task_;
  Rules rules_;
  std::vector<std::string> names_;
  int next_site_ = 0;
};

}  // namespace

Rules read_rules(const YamlNode& document, const Task& task) { return Reader(document, task).read(); }

std::optional<Rules> load_rules(const Task& task) {
  const std::optional<fs::path> path =
      task.is_model() ? std::nullopt : find_saved_file(task.folder, {"rules.yaml", "rules.yml"});
  if (!path) return std::nullopt;
  const SavedText saved = read_saved_text(*path);
  const YamlNode document = parse_yaml(saved.text, path->string());
  saved.refuse_guessed(document);
  return read_rules(document, task);
}

}  // namespace cairn::task::rules
