// Transposes of small squares, in the 16 B vectors that every host has.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

namespace cairn::emu::cube {

template <std::size_t kFirst, class Vector, std::size_t... kLanes>
[[gnu::always_inline]] inline Vector interleave(Vector even, Vector odd, std::index_sequence<kLanes...> /*lanes*/) {
  return __builtin_shufflevector(even, odd, (kFirst + kLanes / 2 + kLanes % 2 * sizeof...(kLanes))...);
}

/// Transposes a square whose rows are 16 B of T. Strides are in bytes.
template <class T>
[[gnu::always_inline]] inline void transpose_square(std::byte* to, std::size_t to_stride, const std::byte* from,
                                                    std::size_t from_stride) {
  using Vector [[gnu::vector_size(16)]] = T;
  constexpr std::size_t kSide = sizeof(Vector) / sizeof(T);
  Vector rows[kSide];
#pragma unroll
  for (std::size_t i = 0; i < kSide; ++i) std::memcpy(&rows[i], from + i * from_stride, sizeof(Vector));
  // Each perfect shuffle moves one bit of an element's row number to its column number.
#pragma unroll
  for (std::size_t done = 1; done < kSide; done *= 2) {
    Vector next[kSide];
#pragma unroll
    for (std::size_t i = 0; i < kSide / 2; ++i) {
      next[2 * i] = interleave<0>(rows[i], rows[i + kSide / 2], std::make_index_sequence<kSide>());
      next[2 * i + 1] = interleave<kSide / 2>(rows[i], rows[i + kSide / 2], std::make_index_sequence<kSide>());
    }
#pragma unroll
    for (std::size_t i = 0; i < kSide; ++i) rows[i] = next[i];
  }
#pragma unroll
  for (std::size_t i = 0; i < kSide; ++i) std::memcpy(to + i * to_stride, &rows[i], sizeof(Vector));
}

/// Transposes `rows` by `columns` elements, both whole numbers of squares.
template <class T>
[[gnu::always_inline]] inline void transpose(std::byte* to, std::size_t to_stride, const std::byte* from,
                                             std::size_t from_stride, std::size_t rows, std::size_t columns) {
  constexpr std::size_t kSide = 16 / sizeof(T);
  for (std::size_t row = 0; row < rows; row += kSide) {
    for (std::size_t column = 0; column < columns; column += kSide) {
      transpose_square<T>(to + column * to_stride + row * sizeof(T), to_stride,
                          from + row * from_stride + column * sizeof(T), from_stride);
    }
  }
}

}  // namespace cairn::emu::cube
