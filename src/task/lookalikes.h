// Characters that word processors, web pages and Chinese keyboards put in place of ASCII ones.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cairn::task {

struct Lookalike {
  char plain;         ///< What it stands for. An invisible character stands for a space.
  std::size_t bytes;  ///< Its length in UTF-8.
  char32_t code_point;
};

/// The curly quote, dash, special space or full-width character that `text` starts with, if any.
[[nodiscard]] std::optional<Lookalike> leading_lookalike(std::string_view text);

[[nodiscard]] std::string replace_lookalikes(std::string_view text);

/// "U+2212 in place of '-'" for the first one in `text`, or "".
[[nodiscard]] std::string describe_lookalike(std::string_view text);

}  // namespace cairn::task
