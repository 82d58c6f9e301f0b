// Matching a word against a short list.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace cairn::toolchain {

[[nodiscard]] inline bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

[[nodiscard]] inline bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

}  // namespace cairn::toolchain
