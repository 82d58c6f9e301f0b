// The values of the rules' expressions, and Python's operators on them.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cairn::task::rules {

/// An expression has no value. The evaluator adds the place.
struct Fault : std::runtime_error {
  enum class Cause : std::uint8_t {
    kMistake,   ///< No draw can mend it.
    kDomain,    ///< An empty range, a missing index or a division by zero: other sizes may do.
    kTooLarge,  ///< An overflow: smaller sizes may do.
  };

  Fault(Cause why, const std::string& message) : std::runtime_error(message), cause(why) {}

  Cause cause;
};

inline constexpr std::size_t kMostListValues = 65'536;

/// Immutable, and cheap to copy.
class Value {
 public:
  using List = std::vector<Value>;

  Value() = default;  ///< None.
  Value(bool value) : held_(value) {}
  Value(std::int64_t value) : held_(value) {}
  Value(double value) : held_(value) {}
  Value(std::string value) : held_(std::make_shared<const std::string>(std::move(value))) {}
  /// Throws Fault if it nests too deeply, or holds more than kMostListValues at all depths.
  Value(List items);

  [[nodiscard]] bool is_none() const { return std::holds_alternative<std::monostate>(held_); }
  [[nodiscard]] bool is_bool() const { return std::holds_alternative<bool>(held_); }
  [[nodiscard]] bool is_integer() const { return is_bool() || std::holds_alternative<std::int64_t>(held_); }
  [[nodiscard]] bool is_number() const { return is_integer() || std::holds_alternative<double>(held_); }
  [[nodiscard]] bool is_string() const { return std::holds_alternative<SharedString>(held_); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<SharedList>(held_); }

  // Each throws Fault if the value is of another type.
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] const List& list() const;

  [[nodiscard]] bool truth() const;
  /// How many values it holds, itself included: the cost of walking it.
  [[nodiscard]] std::size_t weight() const { return weight_; }
  /// In the flow style of YAML 1.1.
  [[nodiscard]] std::string text() const;

  bool operator==(const Value& other) const;

 private:
  using SharedString = std::shared_ptr<const std::string>;
  using SharedList = std::shared_ptr<const List>;

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  std::variant<std::monostate, bool, std::int64_t, double, SharedString, SharedList> held_;
  std::uint32_t weight_ = 1;
  std::uint32_t depth_ = 0;
};

/// `left symbol right`, for an arithmetic, bitwise, comparison or membership operator.
[[nodiscard]] Value apply_operator(std::string_view symbol, const Value& left, const Value& right);

/// The place in a list of `size` that `index` names, counting from the end if it is negative.
[[nodiscard]] std::size_t resolve_index(const Value& index, std::size_t size);

/// A float that holds a whole number, as an integer.
[[nodiscard]] std::int64_t whole(double value);

}  // namespace cairn::task::rules
