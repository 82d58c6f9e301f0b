#include "base/encoding.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "base/error.h"

namespace cairn {
namespace {

/// Most pairs of bytes are valid GBK, so validity says little. Common Chinese characters and signs start with 0xA1 to
/// 0xD7 and go on with a high byte, which Western letters rarely do.
bool looks_chinese(std::string_view bytes) {
  std::ptrdiff_t lead = 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    if (first < 0x80) continue;
    const auto second = static_cast<unsigned char>(bytes[++i]);
    lead += first >= 0xA1 && first <= 0xD7 && second >= 0xA1 ? 1 : -1;
  }
  return lead > 0;
}

}  // namespace

Decoded decode_as(const char* encoding, std::string bytes) {
  std::string text(bytes.size() * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t decoder = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(decoder) == -1) {
    throw InternalError(fmt::format("this system cannot decode {}", encoding));
  }
  iconv(decoder, &in, &in_left, &out, &out_left);
  iconv_close(decoder);
  text.resize(text.size() - out_left);
  return {std::move(text), bytes.size() - in_left};
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::string_view decode_by_guess(std::string& text) {
  if (is_ascii(text) || decode_as("UTF-8", text).bytes_read == text.size()) return "";
  if (looks_chinese(text)) {
    if (Decoded chinese = decode_as("GB18030", text); chinese.bytes_read == text.size()) {
      text = std::move(chinese.text);
      return "GBK";
    }
  }
  constexpr std::string_view kUnassigned = "\x81\x8D\x8F\x90\x9D";
  std::ranges::replace_if(text, [&](char c) { return kUnassigned.find(c) != std::string_view::npos; }, '?');
  text = decode_as("WINDOWS-1252", text).text;
  return "Windows-1252";
}

}  // namespace cairn
