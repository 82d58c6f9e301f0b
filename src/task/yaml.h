// A YAML 1.1 document whose nodes know their place, so that errors can name it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "task/yaml_scalar.h"

namespace cairn::task {

struct YamlNode {
  enum class Kind : std::uint8_t { kScalar, kList, kMap };

  Kind kind = Kind::kScalar;
  YamlScalar scalar;
  std::string text;             ///< A scalar as written, whatever it resolves to.
  std::vector<YamlNode> items;  ///< A list's items, or a map's values.
  std::vector<YamlNode> keys;   ///< A map's keys, one for each item.
  std::shared_ptr<const std::string> file;
  int line = 1;
  int column = 1;
  bool is_quoted = false;

  [[nodiscard]] bool is_list() const { return kind == Kind::kList; }
  [[nodiscard]] bool is_map() const { return kind == Kind::kMap; }
  [[nodiscard]] bool is_scalar() const { return kind == Kind::kScalar; }
  [[nodiscard]] bool is(YamlScalar::Type type) const { return is_scalar() && scalar.type == type; }
  [[nodiscard]] bool is_null() const { return is(YamlScalar::Type::kNull); }

  /// "file:line:column: message".
  [[nodiscard]] std::string located(std::string_view message) const;
  /// Throws InputError with the located message.
  [[noreturn]] void fail(std::string_view message) const;
  /// Fails with "expected `wanted`, found ...".
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  // Each of these fails if the node is of another kind. `what` says what was expected: "a case id".
  [[nodiscard]] const std::vector<YamlNode>& as_list(std::string_view what) const;
  [[nodiscard]] const std::string& as_text(std::string_view what) const;
  [[nodiscard]] std::int64_t as_integer(std::string_view what) const;

  /// A map's value, or nullptr if the key is absent or its value null.
  [[nodiscard]] const YamlNode* find(std::string_view key) const;
  /// As find, but fails if the key is absent and another looks like a misspelling of it.
  [[nodiscard]] const YamlNode* find_unless_misspelt(std::string_view key) const;
  [[nodiscard]] const YamlNode& require(std::string_view key) const;
  /// The text of a value that is only ever shown, or "" if there is no such scalar.
  [[nodiscard]] std::string prose(std::string_view key) const;

  /// In the encoding of Case::attrs.
  [[nodiscard]] Json to_json() const;
};

/// A float in the encoding of Case::attrs.
[[nodiscard]] Json attr_from_float(double value);

inline constexpr std::uint64_t kMostYamlBytes = 1 << 20;

/// Resolves aliases and merge keys. Throws InputError for bad syntax, a duplicate key, a second document, more than
/// 32 levels of nesting, or more than 500,000 nodes or 16 MiB of text once aliases are expanded.
[[nodiscard]] YamlNode parse_yaml(const std::string& text, const std::string& file_name);

}  // namespace cairn::task
