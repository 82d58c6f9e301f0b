#include "task/rules/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "task/yaml_scalar.h"

namespace cairn::task::rules {
namespace {

using Kind = Expression::Kind;

constexpr int kMostDepth = 64;
constexpr auto kKeywords = std::to_array<std::string_view>({"and", "or", "not", "in", "if", "else", "for"});
constexpr auto kPairs = std::to_array<std::string_view>({"**", "//", "<<", ">>", "<=", ">=", "==", "!="});
constexpr auto kComparisons = std::to_array<std::string_view>({"<", "<=", ">", ">=", "==", "!=", "in"});
/// From the loosest binding to the tightest.
constexpr auto kOperatorLevels =
    std::to_array<std::array<std::string_view, 4>>({{"|"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"}});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

[[noreturn]] void fail_too_deep() {
  throw Fault(Fault::Cause::kMistake, fmt::format("the expression nests more than {} deep", kMostDepth));
}

Expression constant(Value value) { return {.constant = std::move(value)}; }

void add_operand(Expression& to, Expression operand) {
  to.depth = std::max(to.depth, operand.depth + 1);
  if (to.depth > kMostDepth) fail_too_deep();
  to.operands.push_back(std::move(operand));
}

template <class... Operands>
Expression node(Kind kind, std::string_view name, Operands... operands) {
  Expression result{.kind = kind, .name = std::string(name)};
  (add_operand(result, std::move(operands)), ...);
  return result;
}

class Parser {
 public:
  Parser(std::string_view text, int& next_site) : rest_(text), next_site_(next_site) { advance(); }

  Expression whole_text() {
    Expression result = choice();
    if (!token_.empty()) fail_expecting("an operator");
    return result;
  }

 private:
  /// Bounds the parser's own recursion.
  class Nesting {
   public:
    explicit Nesting(int& depth) : depth_(depth) {
      if (++depth_ > 3 * kMostDepth) fail_too_deep();
    }
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  [[nodiscard]] std::size_t token_length() const {
    if (rest_.empty()) return 0;
    if (rest_[0] == '\'' || rest_[0] == '"') {
      const std::size_t close = rest_.find(rest_[0], 1);
      if (close == std::string_view::npos) throw Fault(Fault::Cause::kMistake, "a string is not closed");
      return close + 1;
    }
    const bool is_number = is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_word(rest_[1]));
    std::size_t length = 0;
    for (; length < rest_.size(); ++length) {
      const char c = rest_[length];
      const bool signs_exponent = (c == '+' || c == '-') && length > 0 && (rest_[length - 1] | 0x20) == 'e';
      if (!is_word(c) && !(is_number && (c == '.' || signs_exponent))) break;
    }
    if (length > 0) return length;
    return std::ranges::count(kPairs, rest_.substr(0, 2)) > 0 ? 2 : 1;
  }

  std::string_view advance() {
    const std::string_view passed = token_;
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    token_ = rest_.substr(0, token_length());
    rest_.remove_prefix(token_.size());
    return passed;
  }

  bool accept(std::string_view token) { return token_ == token && !advance().empty(); }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(fmt::format("'{}'", token));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    // Inside [...] or {...}, YAML cuts an unquoted expression at its first comma.
    const std::string found = token_.empty() ? "the end (does the expression need double quotes?)"
                                             : fmt::format("'{:.40}'", std::string(token_) + std::string(rest_));
    throw Fault(Fault::Cause::kMistake, fmt::format("expected {}, found {}", wanted, found));
  }

  Expression choice() {
    const Nesting nesting(nesting_);
    Expression value = disjunction();
    if (!accept("if")) return value;
    Expression condition = disjunction();
    expect("else");
    return node(Kind::kChoice, "", std::move(condition), std::move(value), choice());
  }

  Expression disjunction() {
    Expression left = conjunction();
    while (accept("or")) left = node(Kind::kOr, "", std::move(left), conjunction());
    return left;
  }

  Expression conjunction() {
    Expression left = negation();
    while (accept("and")) left = node(Kind::kAnd, "", std::move(left), negation());
    return left;
  }

  Expression negation() {
    const Nesting nesting(nesting_);
    return accept("not") ? node(Kind::kNot, "", negation()) : comparison();
  }

  Expression comparison() {
    Expression first = operators(0);
    const auto continues = [&] { return token_ == "not" || std::ranges::count(kComparisons, token_) > 0; };
    if (!continues()) return first;
    Expression chain = node(Kind::kComparison, "", std::move(first));
    while (continues()) {
      const std::string_view symbol = advance();
      if (symbol == "not") expect("in");
      add_operand(chain, node(Kind::kOperator, symbol == "not" ? "not in" : symbol, operators(0)));
    }
    return chain;
  }

  Expression operators(std::size_t level) {
    if (level == kOperatorLevels.size()) return signed_power();
    Expression left = operators(level + 1);
    while (!token_.empty() && std::ranges::count(kOperatorLevels.at(level), token_) > 0) {
      const std::string_view symbol = advance();
      left = node(Kind::kOperator, symbol, std::move(left), operators(level + 1));
    }
    return left;
  }

  Expression signed_power() {
    const Nesting nesting(nesting_);
    if (token_ == "-" || token_ == "+") {
      const std::string_view sign = advance();
      return node(Kind::kOperator, sign, constant(std::int64_t{0}), signed_power());
    }
    Expression base = atom();
    while (accept("[")) base = subscript(std::move(base));
    return accept("**") ? node(Kind::kOperator, "**", std::move(base), signed_power()) : base;
  }

  Expression subscript(Expression list) {
    const auto bound = [&] { return token_ == ":" || token_ == "]" ? Expression() : choice(); };
    Expression first = token_ == ":" ? Expression() : choice();
    if (accept("]")) return node(Kind::kIndex, "", std::move(list), std::move(first));
    if (!accept(":")) fail_expecting("']'");
    Expression end = bound();
    Expression step = accept(":") ? bound() : Expression();
    expect("]");
    return node(Kind::kSlice, "", std::move(list), std::move(first), std::move(end), std::move(step));
  }

  std::string_view name() {
    const bool is_name = !token_.empty() && is_word(token_[0]) && !is_digit(token_[0]);
    if (!is_name || std::ranges::count(kKeywords, token_) > 0) fail_expecting("a value");
    return advance();
  }

  Expression number() {
    const auto* const end = token_.end();
    std::int64_t integer = 0;
    const auto [stop, error] = std::from_chars(token_.begin(), end, integer);
    const YamlScalar as_yaml = resolve_plain_scalar(token_);  // It knows .inf and .nan.
    const std::optional<double> real = as_yaml.type == YamlScalar::Type::kFloat ? as_yaml.number : parse_float(token_);
    if (!real || (stop == end && error != std::errc())) fail_expecting("a number of at most 64 bits");
    if (stop == end && token_.size() > 1 && token_[0] == '0') fail_expecting("a number without a leading zero");
    advance();
    return stop == end ? constant(integer) : constant(*real);
  }

  Expression atom() {
    if (token_.starts_with('\'') || token_.starts_with('"')) {
      const std::string_view quoted = advance();
      return constant(std::string(quoted.substr(1, quoted.size() - 2)));
    }
    if (token_.starts_with('.') || (!token_.empty() && is_digit(token_[0]))) return number();
    if (accept("[")) return items(node(Kind::kList, ""), "]");
    if (accept("(")) {
      Expression inner = choice();
      if (accept(",")) return items(node(Kind::kList, "", std::move(inner)), ")");
      expect(")");
      return inner;
    }
    const std::string_view word = name();
    if (word == "torch" && token_.starts_with('.')) return node(Kind::kName, advance().substr(1));
    if (!accept("(")) return node(Kind::kName, word);
    return items({.kind = Kind::kCall, .name = std::string(word), .site = next_site_++}, ")");
  }

  /// The rest of a list or a call. Either may hold one comprehension instead.
  Expression items(Expression holder, std::string_view close) {
    while (!accept(close)) {
      Expression item = choice();
      if (token_ == "for" && holder.operands.empty()) {
        item = comprehension(std::move(item));
        if (holder.kind == Kind::kList) {
          expect(close);
          return item;
        }
      }
      add_operand(holder, std::move(item));
      if (token_ != close && !accept(",")) fail_expecting(fmt::format("',' or '{}'", close));
    }
    return holder;
  }

  Expression comprehension(Expression element) {
    Expression result = node(Kind::kComprehension, "", std::move(element));
    while (token_ == "for" || token_ == "if") {
      if (result.operands.size() > kMostDepth) fail_too_deep();
      if (advance() == "if") {
        add_operand(result, disjunction());
        continue;
      }
      const std::string_view variable = name();
      expect("in");
      add_operand(result, node(Kind::kFor, variable, disjunction()));
    }
    return result;
  }

  std::string_view rest_;
  std::string_view token_;
  int& next_site_;
  int nesting_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text, int& next_site) { return Parser(text, next_site).whole_text(); }

}  // namespace cairn::task::rules
