#include "task/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "task/lookalikes.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

constexpr std::size_t kMostDepth = 32;
constexpr std::size_t kMostNodes = 500'000;
constexpr std::size_t kMostTextBytes = 16 << 20;
constexpr std::string_view kStandardTag = "tag:yaml.org,2002:";
/// A comment put after the text. yaml-cpp lets a quote that is never closed swallow the rest of the file, and this too.
constexpr std::string_view kEndMark = "#\x01 end of file";

std::string describe(const YamlNode& node) {
  constexpr std::size_t kMostShown = 60;
  if (node.is_list()) return fmt::format("a list of {}", node.items.size());
  if (node.is_map()) return "a map";
  if (node.is_null() && node.text.empty()) return "nothing";
  std::size_t shown_bytes = std::min(node.text.size(), kMostShown);
  while (shown_bytes > 0 && (node.text[shown_bytes] & 0xC0) == 0x80) --shown_bytes;
  std::string shown;
  for (const char c : node.text.substr(0, shown_bytes)) {
    shown += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02x}", int{c}) : std::string(1, c);
  }
  const bool looks_like_number = node.is(Type::kString) && parse_float(node.text);
  std::string hint = describe_lookalike(shown);
  if (hint.empty() && node.is(Type::kString) && !looks_like_number && parse_float(replace_all(shown, ",", "."))) {
    hint = "a comma; write decimals with a point, and thousands with nothing between";
  }
  return fmt::format("{}'{}{}'{}{}", looks_like_number ? "the text " : "", shown,
                     shown_bytes < node.text.size() ? "..." : "", hint.empty() ? "" : ", with ", hint);
}

/// Builds the tree from yaml-cpp's events. Its own nodes would hide duplicate keys and expand aliases without limit.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const std::string& file_name) { root_.file = std::make_shared<const std::string>(file_name); }

  YamlNode take_root() { return std::move(root_); }

  [[nodiscard]] YamlNode node_at(const YAML::Mark& mark) const {
    return {.file = root_.file, .line = std::max(mark.line, 0) + 1, .column = std::max(mark.column, 0) + 1};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override { has_document_ = true; }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(node_at(mark), anchor); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) node_at(mark).fail("an alias refers to the node that holds it");
    charge(found->second, open_.size(), node_at(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node = node_at(mark);
    if (value.find(kEndMark) != std::string::npos) node.fail("not valid YAML: this quote is never closed");
    node.text = value;
    node.is_quoted = tag != "?";
    node.scalar = resolve(node, tag);
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::kList, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::kMap, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  static YamlScalar resolve(const YamlNode& node, const std::string& tag) {
    if (tag == "?") return resolve_plain_scalar(node.text);
    const std::string name = replace_all(tag, kStandardTag, "!!");
    if (name == "!" || name == "!!str") return {Type::kString};
    const YamlScalar plain = resolve_plain_scalar(node.text);
    if ((name == "!!int" && plain.type == Type::kInteger) || (name == "!!bool" && plain.type == Type::kBool) ||
        (name == "!!float" && plain.type == Type::kFloat) || name == "!!null") {
      return name == "!!null" ? YamlScalar{} : plain;
    }
    if (const auto number = parse_float(node.text); number && name == "!!float") return {Type::kFloat, 0, *number};
    node.fail(fmt::format("cannot read {} with the tag {}", describe(node), name));
  }

  /// Rejects duplicate keys and replaces `<<` by the entries it brings in.
  static void finish_map(YamlNode& map) {
    std::vector<YamlNode> merged;
    std::set<std::string> seen;
    std::vector<YamlNode> keys = std::exchange(map.keys, {});
    std::vector<YamlNode> values = std::exchange(map.items, {});
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!keys[i].is_scalar()) keys[i].fail_expecting("a name as the key");
      if (const auto first = leading_lookalike(keys[i].text); first && first->plain == ' ') {
        keys[i].fail("this line is indented with " + describe_lookalike(keys[i].text));
      }
      if (!seen.insert(keys[i].text).second) keys[i].fail(fmt::format("duplicate key {}", describe(keys[i])));
      if (keys[i].text != "<<") {
        map.keys.push_back(std::move(keys[i]));
        map.items.push_back(std::move(values[i]));
      } else if (values[i].is_list()) {
        merged = std::move(values[i].items);
      } else {
        merged.push_back(std::move(values[i]));
      }
    }
    for (YamlNode& source : merged) {
      if (!source.is_map()) source.fail_expecting("a map to merge");
      for (std::size_t i = 0; i < source.keys.size(); ++i) {
        if (!seen.insert(source.keys[i].text).second) continue;
        map.keys.push_back(std::move(source.keys[i]));
        map.items.push_back(std::move(source.items[i]));
      }
    }
  }

  /// Counts a copy of `node` against the limits, before it is made.
  void charge(const YamlNode& node, std::size_t depth, const YamlNode& place) {
    charge_one(node, depth, place);
    for (const YamlNode& key : node.keys) charge(key, depth + 1, place);
    for (const YamlNode& item : node.items) charge(item, depth + 1, place);
  }

  void charge_one(const YamlNode& node, std::size_t depth, const YamlNode& place) {
    text_bytes_ += node.text.size();
    if (depth > kMostDepth) place.fail(fmt::format("nested more than {} levels deep", kMostDepth));
    if (++nodes_ > kMostNodes || text_bytes_ > kMostTextBytes) {
      place.fail(fmt::format("more than {} values or {} of text, counting what aliases repeat", kMostNodes,
                             format_bytes(kMostTextBytes)));
    }
  }

  void open(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    YamlNode node = node_at(mark);
    node.kind = kind;
    const std::string name = replace_all(tag, kStandardTag, "!!");
    if (name != "?" && name != "!" && name != (node.is_list() ? "!!seq" : "!!map")) {
      node.fail(fmt::format("the tag {} is not part of the task format", name));
    }
    charge_one(node, open_.size(), node);
    open_.emplace_back(std::move(node), anchor);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (node.is_map()) finish_map(node);
    add(std::move(node), anchor);
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    if (node.is_scalar()) charge_one(node, open_.size(), node);
    if (anchor != YAML::NullAnchor) {
      charge(node, 0, node);
      anchored_[anchor] = node;
    }
    if (!open_.empty()) {
      YamlNode& parent = open_.back().first;
      (parent.is_map() && parent.keys.size() == parent.items.size() ? parent.keys : parent.items)
          .push_back(std::move(node));
    } else if (!has_document_) {
      root_ = std::move(node);
    } else if (!node.is_null()) {
      node.fail("expected the end of the file, found a second document");
    }
  }

  YamlNode root_;
  bool has_document_ = false;
  std::vector<std::pair<YamlNode, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, YamlNode> anchored_;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

/// yaml-cpp takes some control characters for the end of the file, and would drop the rest without a word.
void reject_control_characters(const std::string& text, const TreeBuilder& builder) {
  YAML::Mark mark;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' && c != '\r') {
      builder.node_at(mark).fail(fmt::format("control character {:#04x}; save the file as UTF-8 text", int{c}));
    }
    mark.line += c == '\n' ? 1 : 0;
    mark.column = c == '\n' ? 0 : mark.column + 1;
  }
}

/// Names the invisible characters that are often behind a syntax error.
std::string syntax_hint(const std::string& text, int line) {
  const std::vector<std::string> lines = split(text, '\n');
  const std::size_t last = std::min<std::size_t>(line, lines.size());
  for (std::size_t i = last > 1 ? last - 2 : 0; i < last; ++i) {
    if (lines[i].starts_with("```")) return fmt::format("; line {} is a Markdown fence", i + 1);
    if (lines[i].starts_with('\t')) return fmt::format("; line {} is indented with a tab", i + 1);
    if (lines[i].find("\xC2\xA0") != std::string::npos) return fmt::format("; line {} has a no-break space", i + 1);
  }
  for (std::size_t i = last > 1 ? last - 2 : 0; i < last; ++i) {
    const std::string lookalike = describe_lookalike(lines[i].substr(0, lines[i].find(": ")));
    if (!lookalike.empty()) return fmt::format("; line {} has {}", i + 1, lookalike);
  }
  if (text.starts_with("```")) return "; line 1 is a Markdown fence";
  return "";
}

}  // namespace

std::string YamlNode::located(std::string_view message) const {
  return fmt::format("{}:{}:{}: {}", *file, line, column, message);
}

void YamlNode::fail(std::string_view message) const { throw InputError(located(message)); }

void YamlNode::fail_expecting(std::string_view wanted) const {
  fail(fmt::format("expected {}, found {}", wanted, describe(*this)));
}

const std::vector<YamlNode>& YamlNode::as_list(std::string_view what) const {
  if (!is_list()) fail_expecting(what);
  return items;
}

const std::string& YamlNode::as_text(std::string_view what) const {
  if (!is_scalar() || text.empty()) fail_expecting(what);
  return text;
}

std::int64_t YamlNode::as_integer(std::string_view what) const {
  if (!is(Type::kInteger) || scalar.integer != static_cast<std::int64_t>(scalar.integer)) fail_expecting(what);
  return static_cast<std::int64_t>(scalar.integer);
}

const YamlNode* YamlNode::find(std::string_view key) const {
  if (!is_map()) fail_expecting(fmt::format("a map with the key '{}'", key));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].text == key) return items[i].is_null() ? nullptr : &items[i];
  }
  return nullptr;
}

const YamlNode* YamlNode::find_unless_misspelt(std::string_view key) const {
  if (const YamlNode* value = find(key); value != nullptr) return value;
  if (std::ranges::any_of(keys, [&](const YamlNode& other) { return other.text == key; })) return nullptr;
  for (const YamlNode& other : keys) {
    const bool similar_length = other.text.size() + 3 >= key.size() && other.text.size() <= key.size() + 3;
    if (similar_length && closest_name(other.text, {std::string(key)})) {
      other.fail(fmt::format("unknown key '{}'. Did you mean {}?", other.text, key));
    }
  }
  return nullptr;
}

const YamlNode& YamlNode::require(std::string_view key) const {
  const YamlNode* value = find(key);
  if (value == nullptr) fail(fmt::format("'{}' is missing or empty", key));
  return *value;
}

std::string YamlNode::prose(std::string_view key) const {
  const YamlNode* value = find(key);
  return value != nullptr ? value->text : "";
}

Json YamlNode::to_json() const {
  if (!is_scalar()) {
    Json collection = is_list() ? Json::array() : Json::object();
    constexpr std::size_t kMostKeys = 1024;
    if (keys.size() > kMostKeys) fail(fmt::format("more than {} keys", kMostKeys));
    for (std::size_t i = 0; i < items.size(); ++i) {
      (is_list() ? collection[i] : collection[keys[i].text]) = items[i].to_json();
    }
    return collection;
  }
  switch (scalar.type) {
    case Type::kNull:
      return nullptr;
    case Type::kBool:
      return scalar.integer != 0;
    case Type::kInteger:
      if (scalar.integer >> 63 == 1) return static_cast<std::uint64_t>(scalar.integer);
      return as_integer("an integer of at most 64 bits");
    case Type::kFloat:
      return attr_from_float(scalar.number);
    case Type::kString:
      break;
  }
  return text;
}

Json attr_from_float(double value) {
  return std::isfinite(value) ? Json(value) : Json::object({{"$float", number_to_json(value)}});
}

YamlNode parse_yaml(const std::string& text, const std::string& file_name) {
  TreeBuilder builder(file_name);
  reject_control_characters(text, builder);
  std::istringstream stream(fmt::format("{}{}{}\n", text, text.ends_with('\n') ? "" : "\n", kEndMark));
  try {
    YAML::Parser parser(stream);
    // A stray comma gives empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 1) throw InputError(fmt::format("{}: unexpected text after the document", file_name));
    }
  } catch (const YAML::Exception& error) {
    YamlNode place = builder.node_at(error.mark);
    place.line = std::min<int>(place.line, std::ranges::count(text, '\n') + 1);
    place.fail("not valid YAML: " + error.msg + syntax_hint(text, place.line));
  }
  return builder.take_root();
}

}  // namespace cairn::task
