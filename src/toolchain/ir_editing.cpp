#include "toolchain/ir_editing.h"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/ir_reader.h"
#include "toolchain/words.h"

namespace cairn::toolchain::ir {
namespace {

/// The word after "define", "declare" or "=".
std::string_view second_word(std::string_view text) {
  text.remove_prefix(text.find(' ', 1) + 1);
  return text.substr(0, text.find(' '));
}

bool is_mergeable(std::string_view word) {
  return is_any(word, {"linkonce_odr", "weak_odr", "linkonce", "weak", "available_externally"});
}

}  // namespace

void Edits::replace(std::string_view piece, std::string_view replacement) {
  Edit& edit = edits_[piece.data() - text_.data()];
  edit.text += replacement;
  edit.removed_bytes = std::max(edit.removed_bytes, piece.size());
}

std::string Edits::finish() const {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [offset, edit] : edits_) {
    text.append(text_.substr(copied, offset - copied)).append(edit.text);
    copied = offset + edit.removed_bytes;
  }
  return text.append(text_.substr(copied)).append("\n").append(appended_);
}

std::string spelling(std::string_view name) {
  name.remove_prefix(1);
  return name.starts_with('"') ? unquote(name) : std::string(name);
}

std::string with_suffix(std::string_view name, std::string_view suffix) {
  return name.front() + quote(spelling(name).append(suffix));
}

std::string size_of(std::string_view type) {
  return fmt::format("ptrtoint (ptr getelementptr ({}, ptr null, i32 1) to i64)", type);
}

Linkage linkage_of(std::string_view text) {
  const std::string_view word = second_word(text);
  if (text.starts_with("declare ") || is_any(word, {"external", "extern_weak"})) return Linkage::kImported;
  if (is_any(word, {"internal", "private"})) return Linkage::kLocal;
  return is_mergeable(word) ? Linkage::kMergeable : Linkage::kExported;
}

std::string made_local(std::string_view text) {
  if (linkage_of(text) == Linkage::kLocal) return std::string(text);
  const Views words = split_outside_brackets(text, ' ');
  std::string local = std::string(text.substr(0, text.find(' ', 1))) + " internal";
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (word.starts_with("comdat")) {
      if (local.ends_with(',') && !word.ends_with(',')) local.pop_back();
    } else if (!is_mergeable(word) && !is_any(word, {"hidden", "protected", "dso_local"})) {
      local.append(" ").append(word);
    }
  }
  return local.append(words.back().end(), text.end());
}

}  // namespace cairn::toolchain::ir
