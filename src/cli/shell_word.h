// Paths in the commands that Cairn suggests.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstring>
#include <string>

#include "base/text.h"

namespace cairn::cli {

/// The path as one argument of a shell command.
[[nodiscard]] inline std::string as_argument(const std::string& path) {
  const std::string word = path.starts_with('-') ? "./" + path : path;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-./", c) != nullptr; };
  return std::ranges::all_of(word, is_plain) ? word : "'" + replace_all(word, "'", "'\\''") + "'";
}

}  // namespace cairn::cli
