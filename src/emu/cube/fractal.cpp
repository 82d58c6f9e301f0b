#include "emu/cube/fractal.h"

#include "emu/cube/transpose.h"

namespace cairn::emu::cube {
namespace {

/// A byte holds two columns, so a pair of rows gives one byte of each of two rows of the result.
void transpose_nibbles(std::byte* to, std::uint64_t to_stride, const std::byte* from) {
  constexpr std::byte kLow{0x0F};
  for (std::uint64_t pair = 0; pair < kRowBytes; ++pair, from += 2 * kRowBytes) {
    for (std::uint64_t column = 0; column < 2 * kRowBytes; column += 2) {
      const std::byte upper = from[column / 2];
      const std::byte lower = from[kRowBytes + column / 2];
      std::byte* const place = to + column / kFractalRows * to_stride + column % kFractalRows * kRowBytes + pair;
      place[0] = (upper & kLow) | lower << 4;
      place[kRowBytes] = upper >> 4 | (lower & ~kLow);
    }
  }
}

}  // namespace

void transpose_fractals(std::byte* to, std::uint64_t to_stride, const std::byte* from, std::uint32_t element_bits) {
  constexpr std::uint64_t kHalfFractalBytes = kFractalBytes / 2;
  switch (element_bits) {
    case 4:
      return transpose_nibbles(to, to_stride, from);
    case 8:
      for (std::uint64_t part = 0; part < 2; ++part) {
        transpose<std::uint8_t>(to + part * to_stride, kRowBytes, from + part * kFractalRows, kRowBytes, 32, 16);
      }
      return;
    case 16:
      return transpose<std::uint16_t>(to, kRowBytes, from, kRowBytes, 16, 16);
    default:
      for (std::uint64_t quarter = 0; quarter < 4; ++quarter) {
        transpose<std::uint32_t>(to + quarter % 2 * to_stride + quarter / 2 * kHalfFractalBytes, kRowBytes,
                                 from + quarter * kHalfFractalBytes, kRowBytes, 8, 8);
      }
  }
}

}  // namespace cairn::emu::cube
