#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "base/error.h"
#include "base/json.h"
#include "tile/text.h"
#include "tile/verify.h"

namespace cairn::tile {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;
constexpr int kMaxDepth = 64;

/// The words of the text, a line at a time.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::size_t line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] static void fail_at(std::size_t line, std::string_view cause) {
    throw InputError(fmt::format("tile IR, line {}: {}", line, cause));
  }

  /// A line end at the end of the text too.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
    if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    return rest_.empty() ? '\n' : rest_.front();
  }
  bool take(char mark) {
    if (peek() != mark || rest_.empty()) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char mark) {
    if (!take(mark)) fail(fmt::format("expected '{}'", mark));
  }
  /// Moves to the next line that has words. False if there is none.
  bool skip_blank_lines() {
    while (take('\n')) ++line_;
    return !rest_.empty();
  }
  void end_line() {
    if (peek() != '\n') fail("expected the end of the line");
    skip_blank_lines();
  }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  std::string_view word() {
    peek();
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" \t\r\n#%*,:=@()[]{}\""));
    if (found.empty()) fail("expected a word");
    rest_.remove_prefix(found.size());
    return found;
  }

  template <class Number>
  Number number() {
    return to_number<Number>(word());
  }
  template <class Number>
  [[nodiscard]] Number to_number(std::string_view digits) const {
    Number value{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end()) fail(fmt::format("'{}' is no number of its type", digits));
    return value;
  }

  std::string string() {
    if (peek() != '"') fail("expected a string");
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    const Json text = Json::parse(rest_.substr(0, end + 1), nullptr, false);
    if (!text.is_string()) fail("the string is not valid JSON");
    rest_.remove_prefix(end + 1);
    return text;
  }

 private:
  std::string_view rest_;
  std::size_t line_ = 1;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {}

  Kernel read() {
    in_.skip_blank_lines();
    if (in_.word() != "tile" || in_.word() != "1") in_.fail("expected 'tile 1'");
    in_.end_line();
    std::string_view keyword = in_.word();
    for (; keyword == "file"; keyword = in_.word()) {
      kernel_.files.push_back(in_.string());
      in_.end_line();
    }
    if (keyword != "kernel") in_.fail("expected 'file' or 'kernel'");
    if (kernel_.files.empty()) kernel_.files.emplace_back();
    const std::size_t line = in_.line();
    kernel_.name = in_.string();
    if (in_.peek() != '@' && in_.peek() != '(') {
      if (in_.word() != "multibuffer" || !in_.take('=')) in_.fail("expected 'multibuffer='");
      kernel_.is_multibuffered = in_.number<int>() != 0;
    }
    kernel_.place = place();
    kernel_.body = region(0);
    in_.end_line();
    if (!in_.is_at_end()) in_.fail("expected the end of the text");
    if (const auto fault = find_signature_fault(kernel_)) Scanner::fail_at(line, *fault);
    return std::move(kernel_);
  }

 private:
  Place place() {
    if (!in_.take('@')) return place_;
    place_.file = in_.number<std::uint32_t>();
    in_.expect(':');
    place_.line = in_.number<std::uint32_t>();
    if (place_.file >= kernel_.files.size()) in_.fail(fmt::format("there is no file {}", place_.file));
    return place_;
  }

  std::vector<std::int64_t> list() {
    std::vector<std::int64_t> numbers;
    in_.expect('[');
    while (!in_.take(']')) {
      if (!numbers.empty()) in_.expect(',');
      numbers.push_back(in_.number<std::int32_t>());
      if (numbers.size() > kMaxRank) in_.fail(fmt::format("a list has at most {} numbers", kMaxRank));
    }
    return numbers;
  }

  Type type() {
    const bool is_pointer = in_.take('*');
    const std::string_view name = in_.word();
    const std::optional<DType> element = element_named(name);
    if (!element) in_.fail(fmt::format("'{}' is no type", name));
    Type found{*element, is_pointer, in_.peek() == '[' ? list() : Shape()};
    if (std::ranges::any_of(found.shape, [](std::int64_t size) { return size < 1; })) in_.fail("a size is below 1");
    return found;
  }

  /// "%a: i32, %b: f32[8]".
  std::vector<ValueId> declarations() {
    std::vector<ValueId> values;
    while (values.empty() ? in_.peek() == '%' : in_.take(',')) {
      in_.expect('%');
      const std::string_view name = in_.word();
      in_.expect(':');
      values.push_back(kernel_.values.size());
      kernel_.values.push_back({std::string(name), type()});
    }
    return values;
  }

  void bring_into_scope(const std::vector<ValueId>& values) {
    for (const ValueId value : values) {
      const std::string& name = kernel_.values[value].name;
      if (!scope_.emplace(name, value).second) in_.fail(fmt::format("%{} is assigned twice", name));
    }
  }

  void drop_from_scope(const std::vector<ValueId>& values) {
    for (const ValueId value : values) scope_.erase(kernel_.values[value].name);
  }

  std::vector<ValueId> operands() {
    std::vector<ValueId> values;
    while (values.empty() ? in_.peek() == '%' : in_.take(',')) {
      in_.expect('%');
      const std::string name(in_.word());
      const auto found = scope_.find(name);
      if (found == scope_.end()) in_.fail(fmt::format("%{} is not defined here", name));
      values.push_back(found->second);
    }
    return values;
  }

  Op op() {
    const std::string_view name = in_.word();
    const std::optional<Op> found = op_named(name);
    if (!found) in_.fail(fmt::format("'{}' is no operation", name));
    return *found;
  }

  void constant(Statement& statement) {
    const std::string_view digits = in_.word();
    Attributes& attributes = statement.attributes;
    if (!statement.results.empty() && kernel_.type(statement.results.front()).is_float()) {
      attributes.real = in_.to_number<double>(digits);
    } else if (digits.starts_with('-')) {
      attributes.integer = in_.to_number<std::int64_t>(digits);
    } else {
      attributes.integer = static_cast<std::int64_t>(in_.to_number<std::uint64_t>(digits));
    }
  }

  void attribute(Statement& statement) {
    Attributes& attributes = statement.attributes;
    const std::string_view key = in_.word();
    in_.expect('=');
    if (key == "value") {
      constant(statement);
    } else if (key == "start") {
      attributes.integer = in_.number<std::int64_t>();
    } else if (key == "axis") {
      attributes.axis = in_.number<std::int64_t>();
    } else if (key == "kind") {
      attributes.kind = op();
    } else if (key == "order" || key == "strides") {
      attributes.list = list();
    } else if (key == "text") {
      attributes.text = in_.string();
    } else {
      const auto* const found = std::ranges::find(kSwitches, key, &Switch::key);
      const std::string_view value = in_.word();
      if (found == kSwitches.end() || (value != found->value && value != "0")) {
        in_.fail(fmt::format("'{}={}' is no attribute", key, value));
      }
      attributes.*found->is_on = value != "0";
    }
  }

  Statement statement(int depth) {
    const std::size_t line = in_.line();
    Statement statement;
    statement.results = declarations();
    if (!statement.results.empty()) in_.expect('=');
    statement.op = op();
    statement.operands = operands();
    while (std::string_view("@(\n").find(in_.peek()) == std::string_view::npos) attribute(statement);
    statement.place = place();
    while (in_.peek() == '(') statement.regions.push_back(region(depth + 1));
    if (const auto fault = find_type_fault(kernel_, statement)) {
      Scanner::fail_at(line, fmt::format("{}: {}", op_name(statement.op), *fault));
    }
    bring_into_scope(statement.results);
    in_.end_line();
    return statement;
  }

  Region region(int depth) {
    if (depth > kMaxDepth) in_.fail(fmt::format("regions are more than {} deep", kMaxDepth));
    Region region;
    in_.expect('(');
    region.parameters = declarations();
    bring_into_scope(region.parameters);
    in_.expect(')');
    in_.expect('{');
    in_.end_line();
    bool has_ended = false;
    while (!in_.take('}')) {
      if (has_ended || in_.is_at_end()) in_.fail("expected '}'");
      const Op op = region.statements.emplace_back(statement(depth)).op;
      has_ended = op == Op::kYield || op == Op::kReturn;
    }
    if (!has_ended) region.statements.push_back({.op = Op::kYield, .place = place_});
    drop_from_scope(region.parameters);
    for (const Statement& statement : region.statements) drop_from_scope(statement.results);
    return region;
  }

  Scanner in_;
  Kernel kernel_;
  Place place_;
  std::unordered_map<std::string, ValueId> scope_;
};

}  // namespace

Kernel parse(std::string_view text) {
  if (text.size() > kMaxTextBytes) throw InputError("tile IR: the text is over 64 MiB");
  return Parser(text).read();
}

}  // namespace cairn::tile
