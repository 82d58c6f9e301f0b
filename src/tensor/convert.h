// Runs of elements from one dtype to another, with PyTorch's results. No pointer needs to be aligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tensor/tensor.h"

namespace cairn {

/// Fills `to` with the elements of `from` that start at `first`. Any non-zero byte is a true bool.
void read_elements(const TensorView& from, std::uint64_t first, std::span<float> to);
void read_elements(const TensorView& from, std::uint64_t first, std::span<double> to);
/// Floating values are truncated; NaN and those out of range become INT64_MIN, as on x86. uint64 wraps.
void read_elements(const TensorView& from, std::uint64_t first, std::span<std::int64_t> to);

template <class T>
[[nodiscard]] T read_element(const TensorView& from, std::uint64_t index) {
  T value;
  read_elements(from, index, std::span<T>(&value, 1));
  return value;
}

/// Stores the values as `dtype`, which is floating or bool. Rounds to nearest, ties to even.
void write_elements(std::span<const float> values, DType dtype, std::byte* to);

/// Replaces each value by the nearest that `dtype`, floating or bool, holds. Doubles narrow by way of float32.
void round_elements(std::span<float> values, DType dtype);
void round_elements(std::span<double> values, DType dtype);

/// True if every value of `dtype` is a float32 value.
[[nodiscard]] bool fits_float32(DType dtype);

}  // namespace cairn
