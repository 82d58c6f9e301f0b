// Matrices of small integers, which every type of Matmul holds exactly, and their bytes in each layout.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "cairn/ascendc/abi.h"

namespace cairn::testing {

using sdk::Element;

inline std::int64_t rounded(std::int64_t value, std::int64_t unit) { return (value + unit - 1) / unit * unit; }

struct Matrix {
  Matrix(std::int64_t rows, std::int64_t columns) : rows(rows), columns(columns), values(rows * columns) {}
  /// From -2 to 2.
  Matrix(std::int64_t rows, std::int64_t columns, std::mt19937& random) : Matrix(rows, columns) {
    for (int& value : values) value = static_cast<int>(random() % 5) - 2;
  }

  int& operator()(std::int64_t row, std::int64_t column) { return values[row * columns + column]; }
  int operator()(std::int64_t row, std::int64_t column) const { return values[row * columns + column]; }

  template <class T>
  [[nodiscard]] std::vector<T> as() const {
    return {values.begin(), values.end()};
  }

  std::int64_t rows;
  std::int64_t columns;
  std::vector<int> values;
};

inline Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (std::int64_t i = 0; i < matrix.rows; ++i) {
    for (std::int64_t j = 0; j < matrix.columns; ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.columns);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (std::int64_t k = 0; k < a.columns; ++k) {
      for (std::int64_t j = 0; j < b.columns; ++j) c(i, j) += a(i, k) * b(k, j);
    }
  }
  return c;
}

/// Where a matrix's elements lie. ND has a width of 0.
struct Storage {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t fractal_width = 0;

  [[nodiscard]] std::int64_t size() const { return rows * columns; }
  [[nodiscard]] std::int64_t index(std::int64_t row, std::int64_t column) const {
    if (fractal_width == 0) return row * columns + column;
    return (column / fractal_width * rows + row) * fractal_width + column % fractal_width;
  }
};

/// Elements of a type that is known only at run time.
struct Bytes {
  Bytes(Element element, std::int64_t count, int value)
      : element(element), bytes(rounded(count * sdk::element_bits(element), 8) / 8) {
    for (std::int64_t i = 0; i < count; ++i) set(i, value);
  }

  void set(std::int64_t index, int value) {
    const auto put = [&](auto typed) { std::memcpy(&bytes[index * sizeof(typed)], &typed, sizeof(typed)); };
    const auto real = static_cast<float>(value);
    if (element == Element::kInt4) {
      bytes[index / 2] = (bytes[index / 2] & 0xF0 >> index % 2 * 4) | (value & 15) << index % 2 * 4;
    } else if (element == Element::kInt8) {
      put(static_cast<std::int8_t>(value));
    } else if (element == Element::kInt32) {
      put(value);
    } else if (element == Element::kHalf) {
      put(static_cast<_Float16>(real));
    } else if (element == Element::kBFloat16) {
      put(static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(real) >> 16));
    } else {
      put(real);
    }
  }

  void put(const Matrix& matrix, const Storage& storage) {
    for (std::int64_t i = 0; i < matrix.rows; ++i) {
      for (std::int64_t j = 0; j < matrix.columns; ++j) set(storage.index(i, j), matrix(i, j));
    }
  }

  Element element;
  std::vector<std::uint8_t> bytes;
};

}  // namespace cairn::testing
