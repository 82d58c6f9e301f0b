// A or B as it lies in memory, and the moves of its parts to L1 and L0.
#pragma once

#include <cstdint>

#include "emu/core.h"
#include "emu/matmul/blocks.h"

namespace cairn::emu::matmul {

/// Blocks of an operand. Here x stands for M in A, and for N in B.
struct Area {
  std::int64_t x = 0;
  std::int64_t k = 0;
  std::int64_t x_count = 1;
  std::int64_t k_count = 1;
};

/// An area in L1, as NZ with the rows and columns of the operand's own memory.
struct Panel {
  LocalRef start;
  Area area;
  std::int64_t height = 0;  ///< The rows from one column of fractals to the next.
};

class Operand {
 public:
  enum class Side : std::uint8_t { kA, kB };

  /// It refers to `problem`.
  Operand(const Problem& problem, Side side);

  [[nodiscard]] bool is_a() const { return side_ == Side::kA; }
  [[nodiscard]] const char* name() const { return is_a() ? "A" : "B"; }
  [[nodiscard]] const Tensor& tensor() const { return is_a() ? problem_.a : problem_.b; }
  [[nodiscard]] bool is_in_l1() const { return tensor().source == Tensor::Source::kLocal; }
  [[nodiscard]] bool is_vector() const { return is_a() && format_ == CubeFormat::VECTOR; }
  [[nodiscard]] bool is_sparse() const { return !is_a() && problem_.kind.is_sparse; }
  /// Whether the blocks after the first start on a fractal, so that a panel can hold several.
  [[nodiscard]] bool joins_along_x() const { return !is_sparse() && x.base % x_unit() == 0; }
  [[nodiscard]] bool joins_along_k() const { return k.base % k_unit() == 0; }

  /// Faults unless the chip can load it.
  void check(Core& core) const;

  /// What a panel of so many whole blocks takes in L1, and a block in L0.
  [[nodiscard]] std::int64_t l1_bytes(std::int64_t x_count, std::int64_t k_count) const;
  [[nodiscard]] std::int64_t l0_bytes() const;

  /// The whole of an operand that is in L1.
  [[nodiscard]] Panel resident() const;
  /// How the area will lie in a buffer.
  [[nodiscard]] Panel panel_at(const LocalRef& buffer, const Area& area) const;
  void load_panel(const Panel& panel, Site site) const;
  void load_block(const LocalRef& to, const Panel& panel, std::int64_t x_block, std::int64_t k_block, Site site) const;

  Axis x;
  Axis k;  ///< Of the values that are stored, which are half of them in a sparse B.
  /// K runs along its rows in memory. L0 wants that of both operands.
  bool is_k_inner;

 private:
  /// Elements of the matrix in memory.
  struct Window {
    std::int64_t row;
    std::int64_t column;
    std::int64_t rows;
    std::int64_t columns;
  };

  [[nodiscard]] std::int64_t row_unit() const;
  [[nodiscard]] std::int64_t x_unit() const;
  [[nodiscard]] std::int64_t k_unit() const;
  [[nodiscard]] Window window_of(const Area& area) const;
  [[nodiscard]] std::int64_t pitch() const;
  [[nodiscard]] std::int64_t index_offset(const Panel& panel) const;

  void load_rows(const Panel& panel, const Window& window, Site site) const;
  void load_columns(const Panel& panel, const Window& window, Site site) const;
  void load_index(const Panel& panel, const Window& window, Site site) const;
  void fill(const Panel& panel, const Window& window, Site site) const;
  void transpose_squares(const LocalRef& to, const LocalRef& from, std::int64_t height, const Window& window,
                         Site site) const;

  const Problem& problem_;
  Side side_;
  CubeFormat format_;
  std::int64_t bits_;
};

/// Faults, in Matmul's own terms, if the bytes from `first` on leave their allocation by more than the checker
/// tolerates. `what` is "A", "B" or "C".
void require_in_gm(const char* what, const Problem& problem, GlobalRef first, std::int64_t bytes, std::int64_t pitch,
                   Site site);

}  // namespace cairn::emu::matmul
