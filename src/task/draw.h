// Turning a generator's words into elements, as PyTorch's CPU samplers do.
#pragma once

#include <cstddef>
#include <cstdint>

#include "task/mt19937.h"
#include "tensor/dtype.h"

namespace cairn::task {

/// One pass over a tensor. Each element takes the same number of words, so a pass can be cut anywhere.
struct Draw {
  enum class Kind : std::uint8_t {
    kUniform,  ///< 53 random bits, as a fraction, times `width` plus `low`; at most `largest`.
    kUnit,     ///< 24 random bits, spread over [-1, 1).
    kNanHalf,  ///< Replaces an element by NaN where the highest of 24 random bits is 0.
    kInteger,  ///< `first` plus the word modulo `choices`.
  };

  Kind kind;
  DType dtype;
  double low = 0;
  double width = 0;
  double largest = 0;
  std::uint64_t first = 0;    ///< In two's complement.
  std::uint64_t choices = 0;  ///< 2 or more; 0 stands for 2^64.

  [[nodiscard]] unsigned words_per_element() const {
    constexpr std::uint64_t kLeastWide = std::uint64_t{1} << 28;
    return kind == Kind::kUniform || (kind == Kind::kInteger && (choices == 0 || choices >= kLeastWide)) ? 2 : 1;
  }
};

/// Applies `draw` to the `count` elements at `out`.
void draw_elements(const Draw& draw, Mt19937& generator, std::size_t count, std::byte* out);

}  // namespace cairn::task
