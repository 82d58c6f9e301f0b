// Turning text in other encodings into UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cairn {

struct Decoded {
  std::string text;
  std::size_t bytes_read = 0;  ///< Short of the input's size if the next bytes are not valid.
};

/// `encoding` is a name that iconv knows. Throws InternalError if this system lacks it.
[[nodiscard]] Decoded decode_as(const char* encoding, std::string bytes);

[[nodiscard]] bool is_ascii(std::string_view text);

/// For text that is not UTF-8 and has no byte-order mark: decodes it as the likelier of the two encodings that Windows
/// programs here save in, and returns that one's name, "GBK" or "Windows-1252". Returns "" and leaves UTF-8 as it is.
/// Only ASCII is sure to come out right.
std::string_view decode_by_guess(std::string& text);

}  // namespace cairn
