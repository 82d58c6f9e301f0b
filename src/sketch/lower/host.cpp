#include "sketch/lower/host.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "sketch/host_functions.h"
#include "sketch/names.h"
#include "sketch/notation.h"

namespace cairn::sketch {
namespace {

constexpr std::size_t kIndent = 4;

bool is_list_of_tensors(const HostParameter& parameter) { return parameter.type == "tensors"; }

class HostWriter {
 public:
  explicit HostWriter(const Sketch& sketch) : sketch_(sketch), names_{sketch.name} {
    for (const Kernel& kernel : sketch.kernels) names_.insert(kernel.name);
    for (const HostParameter& parameter : sketch.parameters) {
      names_.insert(parameter.name);
      if (device_.empty() && parameter.type.starts_with("tensor") && !parameter.is_optional)
        device_ = parameter.name + ".device";
    }
    for_each_statement(sketch.host, [&](const HostStatement& statement) {
      names_.insert(statement.text);
      if (statement.kind == HostStatement::Kind::kReturn) results_.insert(statement.values.size());
    });
  }

  [[nodiscard]] std::string function() const {
    const bool maps = std::ranges::any_of(sketch_.parameters, is_list_of_tensors);
    std::string text = heading(maps ? "_member" : sketch_.name, false);
    for (const HostParameter& parameter : sketch_.parameters) {
      if (parameter.type != "ints" && parameter.type != "floats") continue;
      const std::string_view form =
          parameter.is_optional ? "{0} = None if {0} is None else {1}({0})" : "{0} = {1}({0})";
      text += wrapped(kIndent, fmt::format(fmt::runtime(form), parameter.name, builtin("tuple")));
    }
    text += block(sketch_.host, kIndent);
    return maps ? text + "\n\n" + heading(sketch_.name, true) + loop_over_members() : text;
  }

 private:
  [[nodiscard]] std::string builtin(const std::string& word) const {
    return names_.contains(word) ? "builtins." + word : word;
  }

  [[nodiscard]] std::string heading(const std::string& title, bool takes_lists) const {
    const std::string tensor = takes_lists ? "list[torch.Tensor]" : "torch.Tensor";
    const std::map<std::string, std::string> annotations = {
        {"tensor", "torch.Tensor"}, {"tensors", tensor}, {"ints", "Sequence[int]"}, {"floats", "Sequence[float]"}};
    std::vector<std::string> parameters;
    bool had_default = false;
    bool is_by_keyword = false;
    for (const HostParameter& parameter : sketch_.parameters) {
      if (had_default && !parameter.default_value && !std::exchange(is_by_keyword, true)) parameters.emplace_back("*");
      had_default = had_default || parameter.default_value;
      const auto found = annotations.find(parameter.type);
      parameters.push_back(fmt::format("{}: {}{}{}", parameter.name,
                                       found == annotations.end() ? parameter.type : found->second,
                                       parameter.is_optional ? " | None" : "",
                                       parameter.default_value ? " = " + spell(*parameter.default_value).text : ""));
    }
    const std::string result = has_one_result() ? tensor : "tuple[" + tensor + ", ...]";
    const std::string line = fmt::format("def {}({}) -> {}:", title, join(parameters, ", "), result);
    if (wrapped(0, line) == line + "\n") return line + "\n";
    return fmt::format("def {}(\n    {},\n) -> {}:\n", title, join(parameters, ",\n    "), result);
  }

  [[nodiscard]] bool has_one_result() const { return results_.empty() || *results_.rbegin() == 1; }

  [[nodiscard]] std::string loop_over_members() const {
    std::vector<std::string> lists;
    std::vector<std::string> arguments;
    for (const HostParameter& parameter : sketch_.parameters) {
      const std::string member = fmt::format("_members[{}]", lists.size());
      arguments.push_back(parameter.name + "=" + (is_list_of_tensors(parameter) ? member : parameter.name));
      if (is_list_of_tensors(parameter)) lists.push_back(parameter.name);
    }
    const std::string results = fmt::format("[_member({}) for _members in {}({}, strict=True)]", join(arguments, ", "),
                                            builtin("zip"), join(lists, ", "));
    if (has_one_result()) return wrapped(kIndent, "return " + results);
    return wrapped(kIndent, "_results = " + results) +
           wrapped(kIndent, fmt::format("return {}([_result[_at] for _result in _results] for _at in {}({}))",
                                        builtin("tuple"), builtin("range"), *results_.begin()));
  }

  [[nodiscard]] std::string block(const HostBlock& statements, std::size_t indent) const {
    std::string text;
    for (const HostStatement& each : statements) text += statement(each, indent);
    return text.empty() ? wrapped(indent, "pass") : text;
  }

  [[nodiscard]] std::string statement(const HostStatement& statement, std::size_t indent) const {
    const std::string values = listed(statement.values);
    const bool says_why = statement.kind != HostStatement::Kind::kRequire || !statement.text.empty();
    const std::string raise =
        "raise ValueError(" + string_literal(says_why ? statement.text : "the kernels need " + values) + ")";
    switch (statement.kind) {
      using enum HostStatement::Kind;
      case kLet:
        return wrapped(indent, statement.text + " = " + values);
      case kLaunch:
        return wrapped(indent, fmt::format("{}({}{})", statement.text, values,
                                           statement.along ? ", along=" + spell(*statement.along).text : ""));
      case kIf:
        return choice(statement, indent, "if");
      case kFor:
        return wrapped(indent, fmt::format("for {} in {}:", statement.text, values)) +
               block(statement.body, indent + kIndent);
      case kRequire:
        return wrapped(indent, "if " + spell(negated(statement.values[0])).text + ":") +
               wrapped(indent + kIndent, raise);
      case kFail:
        return wrapped(indent, raise);
      case kReturn:
        break;
    }
    return wrapped(indent, "return " + values);
  }

  [[nodiscard]] std::string choice(const HostStatement& statement, std::size_t indent,
                                   const std::string& keyword) const {
    std::string text = wrapped(indent, keyword + " " + spell(statement.values[0]).text + ":") +
                       block(statement.body, indent + kIndent);
    const HostBlock& rest = statement.otherwise;
    if (rest.empty()) return text;
    if (rest.size() == 1 && rest[0].kind == HostStatement::Kind::kIf) return text + choice(rest[0], indent, "elif");
    return text + wrapped(indent, "else:") + block(rest, indent + kIndent);
  }

  [[nodiscard]] std::string listed(const std::vector<Expr>& members) const {
    std::vector<std::string> texts;
    texts.reserve(members.size());
    for (const Expr& member : members) texts.push_back(spell(member).text);
    return join(texts, ", ");
  }

  [[nodiscard]] Spelt spell(const Expr& expr) const {
    static const std::map<std::string, std::string> kConstants = {
        {"true", "True"}, {"false", "False"}, {"none", "None"}, {"inf", "math.inf"}, {"nan", "math.nan"}};
    const std::vector<Expr>& arguments = expr.arguments;
    if ((expr.is_call("eq") || expr.is_call("ne")) && arguments[1].is_name("none")) {
      return {spell(arguments[0]).within(Precedence::kSum) + (expr.text == "eq" ? " is None" : " is not None"),
              Precedence::kComparison};
    }
    if (std::optional<Spelt> common = spell_common(expr, [&](const Expr& part) { return spell(part); })) return *common;
    if (expr.kind == Expr::Kind::kName) {
      if (const auto found = kConstants.find(expr.text); found != kConstants.end()) return {found->second};
      return {is_dtype_name(expr.text) ? "torch." + expr.text : expr.text};
    }
    if (expr.text == "list") return {"(" + listed(arguments) + (arguments.size() == 1 ? ",)" : ")")};
    const HostFunction& function = *find_host_function(expr.text, arguments.size());
    return {function.routine.empty() ? fill(function.python, arguments)
                                     : fmt::format("_{}({})", expr.text, listed(arguments))};
  }

  [[nodiscard]] std::string fill(std::string_view form, const std::vector<Expr>& arguments) const {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      if (form[at] == '@') {
        const std::size_t end = form.find('(', at);
        text += builtin(std::string(form.substr(at + 1, end - at - 1)));
        at = end - 1;
      } else if (form[at] != '$') {
        text += form[at];
      } else if (const char key = form[++at]; std::isdigit(key) != 0) {
        text += spell(arguments[key - '0'])
                    .within(form.substr(at + 1).starts_with('.') ? Precedence::kPrimary : Precedence::kOr);
      } else {
        text += key == '*' ? listed(arguments) : device_;
      }
    }
    return text;
  }

  const Sketch& sketch_;
  std::set<std::string> names_;    ///< Those that could hide a builtin.
  std::set<std::size_t> results_;  ///< How many tensors the returns give.
  std::string device_;
};

}  // namespace

std::set<const HostFunction*> routines_called_by(const Sketch& sketch) {
  std::set<const HostFunction*> routines;
  const auto note = [&](const Expr& expr) {
    const HostFunction* function = find_host_function(expr.text, expr.arguments.size());
    if (expr.kind == Expr::Kind::kCall && function != nullptr && !function->routine.empty()) routines.insert(function);
  };
  for_each_statement(sketch.host, [&](const HostStatement& statement) {
    for (const Expr& value : statement.values) for_each_part(value, note);
  });
  return routines;
}

std::string lower_host(const Sketch& sketch) { return HostWriter(sketch).function(); }

}  // namespace cairn::sketch
