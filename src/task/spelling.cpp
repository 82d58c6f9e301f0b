#include "task/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "task/lookalikes.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

const std::string_view* find_folded(std::span<const std::string_view> keys, std::string_view written) {
  const auto found = std::ranges::find(keys, fold_name(written), fold_name);
  return found != keys.end() ? &*found : nullptr;
}

}  // namespace

const std::string& read_name(const YamlNode& node, std::string_view what) {
  if (node.text.size() > kMostNameBytes)
    node.fail_expecting(fmt::format("{} of at most {} bytes", what, kMostNameBytes));
  return node.as_text(what);
}

std::string fold_name(std::string_view name) {
  std::string folded = to_lower(replace_lookalikes(name));
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' ' || c == '\t' || c == '\n'; });
  return folded;
}

YamlNode respell_keys(YamlNode map, std::span<const std::string_view> keys) {
  std::map<std::string_view, std::string> first_spelling;
  for (YamlNode& key : map.keys) {
    const std::string_view* known = find_folded(keys, key.text);
    if (known == nullptr) continue;
    if (const auto [first, is_new] = first_spelling.emplace(*known, key.text); !is_new) {
      key.fail(fmt::format("'{}' repeats '{}'", key.text, first->second));
    }
    key.text = *known;
  }
  return map;
}

void refuse_keys(const YamlNode& map, std::span<const std::string_view> keys, std::string_view where) {
  for (const YamlNode& key : map.keys) {
    if (find_folded(keys, key.text) != nullptr) key.fail(fmt::format("'{}' belongs {}", key.text, where));
  }
}

bool is_python_none(const YamlNode& node) { return node.is(Type::kString) && !node.is_quoted && node.text == "None"; }

void refuse_surprising_integer(const YamlNode& node) {
  if (!node.is(Type::kInteger)) return;
  const std::optional<double> decimal = parse_float(node.text);
  if ((decimal && *decimal != node.scalar.number) || node.text.find(':') != std::string::npos) {
    node.fail(fmt::format("YAML reads {} as {}; write a plain decimal number", node.text, node.scalar.number));
  }
}

std::int64_t read_whole_number(const YamlNode& node, std::string_view what) {
  refuse_surprising_integer(node);
  if (!node.is(Type::kFloat) && !node.is(Type::kString)) return node.as_integer(what);
  const std::optional<double> number = node.is(Type::kFloat) ? node.scalar.number : parse_float(node.text);
  if (!number || !(std::abs(*number) < 0x1p53) || *number != std::trunc(*number)) node.fail_expecting(what);
  if (*number != 0 && trim(node.text).ends_with(".000")) {
    node.fail(fmt::format("{} may be {} or {}; write it without the point", node.text, *number, *number * 1000));
  }
  return static_cast<std::int64_t>(*number);
}

const YamlNode* find_uneven_comma(const YamlNode& list) {
  const YamlNode* tight = nullptr;
  bool has_spaces = false;
  for (std::size_t i = 1; i < list.items.size(); ++i) {
    const YamlNode& before = list.items[i - 1];
    const YamlNode& item = list.items[i];
    if (item.line != before.line) continue;
    const int gap = item.column - before.column - static_cast<int>(before.text.size());
    has_spaces |= gap > 1;
    if (tight == nullptr && gap == 1 && before.is(Type::kInteger) && is_digits(item.text)) tight = &item;
  }
  return has_spaces ? tight : nullptr;
}

}  // namespace cairn::task
