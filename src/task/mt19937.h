// The 32-bit Mersenne Twister, many words at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cairn::task {

/// Gives the words of std::mt19937. A copy continues from the same place.
class Mt19937 {
 public:
  static constexpr std::size_t kStateWords = 624;

  explicit Mt19937(std::uint32_t seed);

  void generate(std::span<std::uint32_t> words);
  /// Faster than generating, since nothing is tempered or stored.
  void discard(std::uint64_t count);

 private:
  /// The latest untempered words, oldest first. A sliding window needs no position and no wrap-around.
  std::array<std::uint32_t, kStateWords> window_;
};

}  // namespace cairn::task
