// Just enough of C++'s lexical rules to tell code from comments and literals.
#pragma once

#include <string_view>
#include <vector>

namespace cairn::toolchain {

struct Token {
  enum class Kind { kWord, kLiteral, kSymbol };

  Kind kind;
  std::string_view text;  ///< A view of the source. A symbol is always one character.
  bool starts_line;       ///< First on its logical line, as a directive's # is.
};

/// Accepts any bytes: what is malformed is left for the compiler to report.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);

}  // namespace cairn::toolchain
