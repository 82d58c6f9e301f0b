#include "sketch/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "sketch/body.h"
#include "sketch/host_functions.h"
#include "sketch/names.h"
#include "sketch/notation.h"

namespace cairn::sketch {
namespace {

using enum HostType;
using Scope = std::map<std::string, HostType>;

std::string_view describe(HostType type) {
  switch (type) {
    case kNumber:
      return "a number";
    case kString:
      return "a string";
    case kList:
      return "a list";
    case kDtype:
      return "a dtype";
    case kTensor:
      return "a tensor";
    case kResults:
      return "a routine's results";
    case kOptional:
      return "a tensor or none";
    case kNone:
      return "none";
    case kAxes:
      return "an axis or a list of axes";
    case kBound:
      return "a number or none";
    case kAny:
      break;
  }
  return "a value";
}

bool fits(HostType type, HostType due) {
  if (due == kAxes && (type == kNumber || type == kList)) return true;
  if (due == kBound && (type == kNumber || type == kNone)) return true;
  if (due == kOptional && (type == kTensor || type == kNone)) return true;
  return type == due || type == kAny || due == kAny;
}

HostType type_of(const HostParameter& parameter) {
  static const Scope kTypes = {{"tensor", kTensor}, {"tensors", kTensor}, {"int", kNumber}, {"float", kNumber},
                               {"bool", kNumber},   {"str", kString},     {"ints", kList},  {"floats", kList}};
  const auto found = kTypes.find(parameter.type);
  if (found != kTypes.end()) return found->second;
  throw Mistake(parameter.place, parameter.name + " must be tensor, tensors, int, float, bool, str, ints or floats");
}

/// Types the host function. A name is known where every way to that place has assigned it.
class HostChecker {
 public:
  explicit HostChecker(const Sketch& sketch) : sketch_(sketch) {}

  void run() {
    check_name(sketch_.name, Side::kHost, sketch_.place);
    Scope scope;
    for (const HostParameter& parameter : sketch_.parameters) {
      check_variable(parameter.name, parameter.place);
      const HostType type = type_of(parameter);
      if (!scope.emplace(parameter.name, type).second)
        throw Mistake(parameter.place, parameter.name + " is declared twice");
      if (parameter.type == "tensors" && parameter.is_optional)
        throw Mistake(parameter.place, "a list of tensors cannot be optional");
      if (parameter.default_value && !(parameter.is_optional && parameter.default_value->is_name("none"))) {
        expect(*parameter.default_value, type, {});
      }
    }
    const auto gives_device = [](const HostParameter& each) { return type_of(each) == kTensor && !each.is_optional; };
    if (std::ranges::none_of(sketch_.parameters, gives_device)) {
      throw Mistake(sketch_.place, "the function needs a tensor that is not optional, which tells the device");
    }
    if (!check_block(sketch_.host, scope)) throw Mistake(sketch_.place, "the function may end without a 'return'");
  }

 private:
  void check_variable(const std::string& variable, Place place) const {
    check_name(variable, Side::kHost, place);
    if (sketch_.find_kernel(variable) != nullptr) throw Mistake(place, variable + " is the name of a kernel");
  }

  /// True if no way leads past the block.
  bool check_block(const HostBlock& block, Scope& scope) {
    bool has_ended = false;
    for (const HostStatement& statement : block) {
      if (has_ended) throw Mistake(statement.place, "this statement is never reached");
      has_ended = check_statement(statement, scope);
    }
    return has_ended;
  }

  bool check_statement(const HostStatement& statement, Scope& scope) {
    using Kind = HostStatement::Kind;
    switch (statement.kind) {
      case Kind::kLet:
        assign(statement, infer(statement.values[0], scope), scope);
        return false;
      case Kind::kLaunch:
        check_launch(statement, scope);
        return false;
      case Kind::kIf:
        return check_choice(statement, scope);
      case Kind::kFor: {
        expect(statement.values[0], kList, scope);
        Scope inner = scope;
        assign(statement, kNumber, inner);
        check_block(statement.body, inner);
        return false;
      }
      case Kind::kRequire:
        expect(statement.values[0], kNumber, scope);
        return false;
      case Kind::kReturn:
        for (const Expr& result : statement.values) expect(result, kTensor, scope);
        return true;
      case Kind::kFail:
        break;
    }
    return true;
  }

  void assign(const HostStatement& statement, HostType type, Scope& scope) const {
    check_variable(statement.text, statement.place);
    const HostType before = scope.emplace(statement.text, type).first->second;
    if (fits(type, before)) return;
    throw Mistake(statement.place,
                  fmt::format("{} is {}, and cannot become {}", statement.text, describe(before), describe(type)));
  }

  bool check_choice(const HostStatement& choice, Scope& scope) {
    expect(choice.values[0], kNumber, scope);
    Scope other = scope;
    const bool body_ends = check_block(choice.body, scope);
    const bool other_ends = check_block(choice.otherwise, other);
    if (body_ends) {
      scope = std::move(other);
    } else if (!other_ends) {
      std::erase_if(scope, [&](const auto& entry) { return !other.contains(entry.first); });
      for (auto& [variable, type] : scope) type = other[variable] == type ? type : kAny;
    }
    return body_ends && other_ends;
  }

  void check_launch(const HostStatement& launch, const Scope& scope) const {
    const Kernel* kernel = sketch_.find_kernel(launch.text);
    if (kernel == nullptr) {
      std::vector<std::string> names;
      names.reserve(sketch_.kernels.size());
      for (const Kernel& each : sketch_.kernels) names.push_back(each.name);
      throw Mistake(launch.place,
                    fmt::format("no kernel is named {}. {}", launch.text, suggest_name(launch.text, names)));
    }
    if (launch.values.size() != kernel->parameters.size()) {
      throw Mistake(launch.place, fmt::format("{} takes {} arguments, not {}", launch.text, kernel->parameters.size(),
                                              launch.values.size()));
    }
    for (std::size_t at = 0; at < launch.values.size(); ++at) {
      expect(launch.values[at], kernel->parameters[at].role == Role::kScalar ? kNumber : kTensor, scope);
    }
    if (launch.along.has_value() == kernel->along.empty()) {
      throw Mistake(launch.place, launch.along ? launch.text + " has no 'along'"
                                               : fmt::format("say with 'along' which axes are {}", kernel->along));
    }
    if (launch.along) expect(*launch.along, kAxes, scope);
  }

  void expect(const Expr& expr, HostType due, const Scope& scope) const {
    const HostType type = infer(expr, scope);
    if (fits(type, due)) return;
    const std::string_view hint = type == kTensor && due == kNumber ? ". Only a kernel computes with a tensor" : "";
    throw Mistake(expr.place, fmt::format("expected {}, but this is {}{}", describe(due), describe(type), hint));
  }

  [[nodiscard]] HostType infer(const Expr& expr, const Scope& scope) const {
    if (expr.number() || expr.is_name("true") || expr.is_name("false")) return kNumber;
    if (expr.kind == Expr::Kind::kString) return kString;
    if (expr.kind == Expr::Kind::kCall) return infer_call(expr, scope);
    if (expr.is_name("none")) return kNone;
    if (is_dtype_name(expr.text)) return kDtype;
    if (const auto found = scope.find(expr.text); found != scope.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& [variable, type] : scope) names.push_back(variable);
    throw Mistake(expr.place, fmt::format("{} has no value here. {}", expr.text, suggest_name(expr.text, names)));
  }

  [[nodiscard]] HostType infer_call(const Expr& expr, const Scope& scope) const {
    const std::vector<Expr>& arguments = expr.arguments;
    const auto giving = [&](HostType result, std::string_view takes) {
      for (std::size_t at = 0; at < arguments.size(); ++at) {
        const std::size_t last = takes.size() - (takes.ends_with('+') ? 2 : 1);
        expect(arguments[at], static_cast<HostType>(takes[std::min(at, last)]), scope);
      }
      return result;
    };
    if (expr.text == "list") return giving(kList, "n+");
    if (arguments.size() == 1 && (expr.text == "neg" || expr.text == "not")) return giving(kNumber, "n");
    if (arguments.size() == 2 && expr.text == "at")
      return infer(arguments[0], scope) == kResults ? giving(kTensor, "rn") : giving(kNumber, "ln");
    if (arguments.size() == 3 && expr.text == "part") return giving(kList, "lbb");
    if (arguments.size() == 2 && std::ranges::find(kInfixes, expr.text, &Infix::function) != kInfixes.end()) {
      return infer_infix(expr, scope);
    }
    if (const HostFunction* function = find_host_function(expr.text, arguments.size()))
      return giving(function->gives, function->takes);
    fail_on_function(expr);
  }

  [[nodiscard]] HostType infer_infix(const Expr& expr, const Scope& scope) const {
    const Expr& left = expr.arguments[0];
    const Expr& right = expr.arguments[1];
    const HostType type = infer(left, scope);
    const bool is_equality = expr.text == "eq" || expr.text == "ne";
    if (is_equality && right.is_name("none")) return kNumber;
    if (is_equality && type != kTensor) {
      expect(right, type, scope);
      return kNumber;
    }
    if (type == kList && (expr.text == "add" || expr.text == "mul")) {
      expect(right, expr.text == "add" ? kList : kNumber, scope);
      return kList;
    }
    if (!fits(type, kNumber)) expect(left, kNumber, scope);
    expect(right, type == kAny ? kAxes : kNumber, scope);
    return type;
  }

  [[noreturn]] static void fail_on_function(const Expr& expr) {
    std::vector<std::string> names;
    std::vector<std::string> forms;
    for (const HostFunction& function : host_functions()) {
      names.emplace_back(function.name);
      if (function.name != expr.text) continue;
      std::vector<std::string> types;
      for (const char letter : function.takes)
        types.emplace_back(letter == '+' ? "..." : describe(static_cast<HostType>(letter)));
      forms.push_back("(" + join(types, ", ") + ")");
    }
    if (!forms.empty()) throw Mistake(expr.place, fmt::format("{} takes {}", expr.text, join(forms, " or ")));
    const std::optional<std::string> close = closest_name(expr.text, names);
    throw Mistake(expr.place, fmt::format("the host has no function {}{}", expr.text,
                                          close ? ". Did you mean " + *close + "?" : ""));
  }

  const Sketch& sketch_;
};

}  // namespace

void check(const Sketch& sketch) {
  constexpr std::size_t kMostKernels = 256;
  std::set<std::string> names = {sketch.name};
  for (const Kernel& kernel : sketch.kernels) {
    if (names.size() > kMostKernels)
      throw Mistake(kernel.place, fmt::format("a sketch may have {} kernels", kMostKernels));
    if (!names.insert(kernel.name).second) throw Mistake(kernel.place, "the name " + kernel.name + " is used twice");
    static_cast<void>(analyse(kernel));
  }
  HostChecker(sketch).run();
}

}  // namespace cairn::sketch
