#include "task/lookalikes.h"

#include <fmt/core.h>

#include <cstdint>

namespace cairn::task {
namespace {

/// 0 if there is none.
char plain_form(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) return static_cast<char>(c - 0xFF01 + '!');
  if (c == 0xA0 || (c >= 0x2000 && c <= 0x200F) || c == 0x202F || c == 0x3000 || c == 0xFEFF) return ' ';
  if ((c >= 0x2010 && c <= 0x2013) || c == 0x2212) return '-';
  if (c >= 0x2018 && c <= 0x201B) return '\'';
  if (c >= 0x201C && c <= 0x201F) return '"';
  if (c == 0x3010) return '[';
  return c == 0x3011 ? ']' : 0;
}

}  // namespace

std::optional<Lookalike> leading_lookalike(std::string_view text) {
  const unsigned first = text.empty() ? 0 : static_cast<unsigned char>(text[0]);
  if (first < 0xC2 || first > 0xEF) return std::nullopt;
  const std::size_t bytes = first < 0xE0 ? 2 : 3;
  if (text.size() < bytes) return std::nullopt;
  char32_t code_point = first & (bytes == 2 ? 0x1F : 0x0F);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return std::nullopt;
    code_point = code_point << 6 | (next & 0x3F);
  }
  const char plain = plain_form(code_point);
  if (plain == 0) return std::nullopt;
  return Lookalike{plain, bytes, code_point};
}

std::string replace_lookalikes(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::optional<Lookalike> found = leading_lookalike(text);
    plain += found ? found->plain : text[0];
    text.remove_prefix(found ? found->bytes : 1);
  }
  return plain;
}

std::string describe_lookalike(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (const auto found = leading_lookalike(text)) {
      return fmt::format("U+{:04X} in place of {}", static_cast<std::uint32_t>(found->code_point),
                         found->plain == ' ' ? "a space" : fmt::format("'{}'", found->plain));
    }
  }
  return "";
}

}  // namespace cairn::task
