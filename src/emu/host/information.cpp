#include "emu/host/information.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

namespace cairn::emu {

std::uint64_t information_bytes(std::span<const std::byte> bytes) {
  constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
  const std::uint64_t words = (bytes.size() + kWordBytes - 1) / kWordBytes;
  std::uint64_t coded = (words + CHAR_BIT - 1) / CHAR_BIT;
  for (std::size_t at = 0; at < bytes.size(); at += kWordBytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(kWordBytes, bytes.size() - at));
    if (word != 0) coded += 1 + (std::bit_width(word) + CHAR_BIT - 1) / CHAR_BIT;
  }
  return std::min<std::uint64_t>(coded, bytes.size());
}

}  // namespace cairn::emu
