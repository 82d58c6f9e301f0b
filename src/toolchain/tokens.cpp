#include "toolchain/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace cairn::toolchain {
namespace {

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

/// The length of the backslash and line end that `text` starts with, or 0.
std::size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// The length of the comment, splice or blank that `text` starts with, or 0.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (text.starts_with("//")) {
    std::size_t at = 0;
    while (at < text.size() && text[at] != '\n') at += std::max<std::size_t>(1, splice_length(text.substr(at)));
    return at;
  }
  return std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : splice_length(text);
}

std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n') {
    at += text[at] == '\\' ? std::max<std::size_t>(2, splice_length(text.substr(at))) : 1;
  }
  return std::min(text.size(), at < text.size() && text[at] == '\n' ? at : at + 1);
}

Token next_token(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') return {Token::Kind::kLiteral, text.substr(0, quoted_length(text))};
  if (!is_word_character(text.front())) return {Token::Kind::kSymbol, text.substr(0, 1)};

  const bool is_number = std::isdigit(static_cast<unsigned char>(text.front())) != 0;
  std::size_t length = 0;
  while (length < text.size() && (is_word_character(text[length]) || (is_number && text[length] == '\''))) ++length;
  const std::string_view word = text.substr(0, length);
  const bool is_raw_prefix = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (is_raw_prefix && text.substr(length).starts_with('"')) {
    const std::size_t open = std::min(text.find('(', length), text.size());
    const std::string end = ")" + std::string(text.substr(length + 1, open - length - 1)) + '"';
    return {Token::Kind::kLiteral, text.substr(0, length_through(text, end, open))};
  }
  return {is_number ? Token::Kind::kLiteral : Token::Kind::kWord, word};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::vector<Token> tokens;
  bool starts_line = true;
  while (!source.empty()) {
    if (const std::size_t blank = blank_length(source); blank > 0) {
      starts_line = starts_line || source.front() == '\n';
      source.remove_prefix(blank);
      continue;
    }
    tokens.push_back(next_token(source));
    tokens.back().starts_line = starts_line;
    starts_line = false;
    source.remove_prefix(tokens.back().text.size());
  }
  return tokens;
}

}  // namespace cairn::toolchain
