#include "task/case_attrs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <set>

#include "base/text.h"
#include "task/lookalikes.h"
#include "task/spelling.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

constexpr std::size_t kMostAttrs = 1024;

enum class ElementType : std::uint8_t { kOther, kInteger, kFloat, kBool, kString };

ElementType element_type(const Parameter& parameter) {
  std::string name = to_lower(parameter.type);
  for (const char* wrapper : {"optional", "list", "_t"}) name = replace_all(name, wrapper, "");
  std::erase_if(name, [](char c) { return std::isalpha(static_cast<unsigned char>(c)) == 0; });
  if (name == "int" || name == "symint" || name == "long") return ElementType::kInteger;
  if (name == "float" || name == "double") return ElementType::kFloat;
  if (name == "bool") return ElementType::kBool;
  return name == "str" || name == "string" ? ElementType::kString : ElementType::kOther;
}

/// A decimal comma leaves a number behind as a key, in {scale: 1,5}, and a missing space joins a key and its value.
void check_name(const YamlNode& key) {
  const std::string name = fold_name(key.text);
  const auto is_plain = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  if (name.empty() || key.text.size() > kMostNameBytes || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_plain)) {
    key.fail_expecting("an attr's name");
  }
}

Json read_float(const YamlNode& value, const std::string& name) {
  if (!value.is(Type::kString)) return value.to_json();
  const std::optional<double> number = parse_float(value.text);
  if (!number) value.fail_expecting(fmt::format("a number for '{}'", name));
  return attr_from_float(*number);
}

Json read_bool(const YamlNode& value, const std::string& name) {
  if (value.is(Type::kBool)) return value.to_json();
  const std::string word = to_lower(trim(value.text));
  if (word != "true" && word != "false" && word != "1" && word != "0") {
    value.fail_expecting(fmt::format("true or false for '{}'", name));
  }
  return word == "true" || word == "1";
}

Json read_string(const YamlNode& value, const Parameter& parameter) {
  if (value.is(Type::kBool)) {
    value.fail(fmt::format("{} reads as a boolean, but '{}' takes text; put it in quotes", value.text, parameter.name));
  }
  if (is_python_none(value) && parameter.is_optional()) value.fail("write null for no value, or 'None' for the text");
  if (const std::string lookalike = describe_lookalike(value.text); !value.is_quoted && !lookalike.empty()) {
    value.fail(
        fmt::format("'{}' has {}; if that is meant, put the text in straight quotes", parameter.name, lookalike));
  }
  return value.to_json();
}

Json read_value(const YamlNode& value, const Parameter& parameter, std::vector<std::string>& warnings) {
  const ElementType type = element_type(parameter);
  if (value.is_list() && (parameter.is_list() || type == ElementType::kOther)) {
    if (const YamlNode* rest = find_uneven_comma(value); rest != nullptr && type == ElementType::kFloat) {
      warnings.push_back(rest->located(fmt::format("{} is a number of its own; decimals need a point", rest->text)));
    }
    Json list = Json::array();
    for (const YamlNode& item : value.items) list.push_back(read_value(item, parameter, warnings));
    return list;
  }
  if (value.is_null() || (is_python_none(value) && type != ElementType::kString)) return nullptr;
  refuse_surprising_integer(value);
  if (type == ElementType::kOther || !value.is_scalar()) {
    if (type != ElementType::kOther) {
      warnings.push_back(value.located(fmt::format("'{}' is given a {}, but its type is {}", parameter.name,
                                                   value.is_list() ? "list" : "map", parameter.type)));
    }
    return value.to_json();
  }
  if (type == ElementType::kFloat) return read_float(value, parameter.name);
  if (type == ElementType::kBool) return read_bool(value, parameter.name);
  if (type == ElementType::kString) return read_string(value, parameter);
  if (value.is(Type::kInteger) || value.is(Type::kBool)) return value.to_json();
  return read_whole_number(value, fmt::format("a whole number for '{}'", parameter.name));
}

/// With every parameter set, no unknown name can be a misspelling.
void warn_of_unknown(const std::vector<const YamlNode*>& unknown, const Schema& schema,
                     const std::set<std::string>& given, std::vector<std::string>& warnings) {
  constexpr std::size_t kMostCompared = 32;
  std::vector<std::string> unset;
  for (const Parameter& each : schema.parameters) {
    if (unset.size() == kMostCompared) break;
    if (!each.is_tensor() && !given.contains(each.name)) unset.push_back(each.name);
  }
  if (unset.empty()) return;
  for (std::size_t i = 0; i < std::min(unknown.size(), kMostCompared); ++i) {
    const std::string& name = unknown[i]->text;
    warnings.push_back(unknown[i]->located(fmt::format(
        "the schema has no attr '{}', so the operator does not get it. {}", name, suggest_name(name, unset))));
  }
}

}  // namespace

AttrReader::AttrReader(const Schema& schema) : schema_(schema) {
  for (const Parameter& each : schema.parameters) by_folded_name_.emplace(fold_name(each.name), &each);
}

const Parameter* AttrReader::parameter(const std::string& name) const {
  const auto [first, last] = by_folded_name_.equal_range(fold_name(name));
  const auto exact = std::find_if(first, last, [&](const auto& entry) { return entry.second->name == name; });
  if (exact != last) return exact->second;
  return std::distance(first, last) == 1 ? first->second : nullptr;
}

Json AttrReader::read(const YamlNode& attrs, std::vector<std::string>& warnings) const {
  if (!attrs.is_map()) attrs.fail_expecting("a map of attrs");
  if (attrs.keys.size() > kMostAttrs) attrs.fail(fmt::format("more than {} attrs", kMostAttrs));
  std::set<std::string> written;
  for (const YamlNode& key : attrs.keys) written.insert(key.text);

  Json result = Json::object();
  std::set<std::string> given;
  std::vector<const YamlNode*> unknown;
  for (std::size_t i = 0; i < attrs.keys.size(); ++i) {
    const YamlNode& key = attrs.keys[i];
    check_name(key);
    const Parameter* named = parameter(key.text);
    // Beside `n`, an `N` is another attr. And no attr is a tensor's name in another spelling.
    if (named != nullptr && named->name != key.text && (written.contains(named->name) || named->is_tensor())) {
      named = nullptr;
    }
    if (named == nullptr) {
      if (fold_name(key.text) == "valuerange") key.fail("'value_range' belongs beside 'attrs', not under it");
      unknown.push_back(&key);
      result[key.text] = attrs.items[i].to_json();
    } else if (given.insert(named->name).second) {
      result[named->name] = read_value(attrs.items[i], *named, warnings);
    } else {
      key.fail(fmt::format("'{}' sets '{}' a second time", key.text, named->name));
    }
  }
  if (!unknown.empty()) warn_of_unknown(unknown, schema_, given, warnings);
  return result;
}

std::vector<std::string> describe_attrs(const Json& attrs) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : attrs.items()) {
    if (name.starts_with('$')) continue;
    const bool is_special = value.contains("$float") && value["$float"].is_string();
    texts.push_back(name + "=" + (is_special ? value["$float"].get<std::string>() : dump_json(value)));
  }
  return texts;
}

}  // namespace cairn::task
