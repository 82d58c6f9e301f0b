#include "toolchain/conditionals.h"

#include <algorithm>

#include "toolchain/tokens.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

struct Group {
  std::string_view begin;  ///< The # of its first line.
  std::string_view end;
  std::vector<std::string_view> device_macros;  ///< In its conditions.
  bool is_in_device_function = false;
  bool is_negated = false;
  bool has_several_branches = false;
  bool has_else = false;
  bool has_host_code = false;
  bool has_device_code = false;
  bool has_else_for_other_chips = false;  ///< It holds device code, or an #error.
};

bool is_device_macro(std::string_view word) {
  return is_any(word, {"__NPU_ARCH__", "__CCE_AICORE__", "__NPU_DEVICE__", "__ASC_NPU_DEVICE__"}) ||
         word.starts_with("__DAV_");
}

bool is_host_macro(std::string_view word) { return is_any(word, {"__NPU_HOST__", "__ASC_NPU_HOST__"}); }

class GroupFinder {
 public:
  explicit GroupFinder(std::string_view source) : tokens_(tokenize(source)) {}

  /// Those that test a macro of the device's or the host's, outside device functions.
  std::vector<Group> find() {
    while (at_ < tokens_.size()) {
      if (tokens_[at_].starts_line && tokens_[at_].text == "#") {
        read_directive();
      } else {
        read_code(tokens_[at_++].text);
      }
    }
    return std::move(found_);
  }

 private:
  void read_directive() {
    const std::size_t first = at_++;
    while (at_ < tokens_.size() && !tokens_[at_].starts_line) ++at_;
    const std::string_view name = first + 1 < at_ ? tokens_[first + 1].text : "";
    if (name.starts_with("if")) {
      open_.push_back({.begin = tokens_[first].text, .is_in_device_function = device_depth_ > 0});
    }
    if (open_.empty()) return;
    Group& group = open_.back();
    group.has_several_branches |= name.starts_with("el");
    group.has_else |= name == "else";
    group.has_else_for_other_chips |= group.has_else && name == "error";
    for (std::size_t at = first + 1; at < at_ && starts_with_any(name, {"if", "elif"}); ++at) {
      const std::string_view word = tokens_[at].text;
      group.is_negated |= is_any(word, {"ifndef", "!", "<"}) || is_host_macro(word);
      if (is_device_macro(word) || is_host_macro(word)) group.device_macros.push_back(word);
    }
    if (name != "endif") return;
    group.end = tokens_[first].text;
    if (!group.device_macros.empty() && !group.is_in_device_function) found_.push_back(group);
    open_.pop_back();
  }

  void read_code(std::string_view word) {
    const bool marks_device = is_any(word, {"__aicore__", "__global__", "aicore"});
    const bool marks_host = word == "main" || (word == "<" && at_ + 1 < tokens_.size() && tokens_[at_].text == "<" &&
                                               tokens_[at_ + 1].text == "<");
    for (Group& group : open_) {
      group.has_device_code |= marks_device;
      group.has_else_for_other_chips |= group.has_else && marks_device;
      group.has_host_code |= marks_host;
    }
    is_declaring_device_function_ |= marks_device;
    if (word == "{" && (device_depth_ > 0 || is_declaring_device_function_)) ++device_depth_;
    if (word == "}" && device_depth_ > 0) --device_depth_;
    if (is_any(word, {";", "{", "}"})) is_declaring_device_function_ = false;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::vector<Group> open_;
  std::vector<Group> found_;
  int device_depth_ = 0;
  bool is_declaring_device_function_ = false;
};

bool holds_only_host_code(const Group& group) {
  return group.is_negated && !group.has_several_branches && group.has_host_code && !group.has_device_code;
}

}  // namespace

std::vector<LineRange> find_host_branches(std::string_view source) {
  const auto line_of = [&](std::string_view place) {
    return 1 + static_cast<int>(std::count(source.begin(), place.begin(), '\n'));
  };
  std::vector<LineRange> ranges;
  for (const Group& group : GroupFinder(source).find()) {
    const bool has_hosts_else = group.has_else && (group.has_host_code || !group.has_else_for_other_chips);
    if ((group.is_negated || has_hosts_else) && !holds_only_host_code(group)) {
      ranges.push_back({line_of(group.begin), line_of(group.end)});
    }
  }
  return ranges;
}

std::string reveal_host_code(std::string_view source) {
  std::string revealed(source);
  for (const Group& group : GroupFinder(source).find()) {
    if (!holds_only_host_code(group)) continue;
    for (const std::string_view macro : group.device_macros) {
      // Names of the same length: one that is always defined, and one that never is.
      const std::string name =
          is_host_macro(macro) ? "__CCE__" + std::string(macro.size() - 7, ' ') : "NO" + std::string(macro.substr(2));
      revealed.replace(macro.data() - source.data(), macro.size(), name);
    }
  }
  return revealed;
}

}  // namespace cairn::toolchain
