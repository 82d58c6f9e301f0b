// `dot`. Each element is summed in the order of k, with one rounding a step, so it is the same on every host.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tile/run/dot.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "emu/cube/product-inl.h"
#include "emu/cube/product.h"
#include "tile/run/operations.h"

#ifndef CAIRN_TILE_PRODUCT
#define CAIRN_TILE_PRODUCT
namespace cairn::tile {

/// to = start + a b, for matrices of 32-bit lanes in row-major order.
struct Product {
  std::byte* to;
  const std::byte* start;
  const std::byte* a;
  const std::byte* b;
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
  std::byte* panel;  ///< Room for `depth` times kMaxPanelColumns lanes.
  bool is_float;
};

inline constexpr std::size_t kMaxPanelColumns = 32;

}  // namespace cairn::tile
#endif

HWY_BEFORE_NAMESPACE();
namespace cairn::tile::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace vec = emu::vec::HWY_NAMESPACE;
using vec::kStep;

// Twelve sums, two vectors of b and one of a fit the registers of AVX2.
constexpr std::size_t kRows = 6;
constexpr std::size_t kColumns = 2 * kStep;
static_assert(kColumns <= kMaxPanelColumns);

struct Arithmetic {
  static HWY_INLINE vec::Floats multiply_add(vec::Floats a, vec::Floats b, vec::Floats c) {
    return vec::fused(a, b, c);
  }
  static HWY_INLINE vec::Ints multiply_add(vec::Ints a, vec::Ints b, vec::Ints c) { return hn::Add(hn::Mul(a, b), c); }
};

template <class T>
HWY_INLINE void copy_columns(T* to, const T* from, std::size_t count) {
  if (count == kColumns) {
    std::memcpy(to, from, kColumns * sizeof(T));
  } else {
    std::memcpy(to, from, count * sizeof(T));
  }
}

template <class T, std::size_t kHeight>
HWY_INLINE void multiply_block(const Product& product, std::size_t row, std::size_t column, std::size_t width) {
  const hn::ScalableTag<T> tag;
  const std::size_t first = row * product.columns + column;
  const std::size_t depth = product.depth;
  hn::Vec<decltype(tag)> sums[kHeight][2];
  T edge[kColumns] = {};
#pragma unroll
  for (std::size_t i = 0; i < kHeight; ++i) {
    copy_columns(edge, reinterpret_cast<const T*>(product.start) + first + i * product.columns, width);
    sums[i][0] = hn::LoadU(tag, edge);
    sums[i][1] = hn::LoadU(tag, edge + kStep);
  }
  emu::cube::HWY_NAMESPACE::add_products<Arithmetic>(sums, reinterpret_cast<const T*>(product.a) + row * depth, depth,
                                                     reinterpret_cast<const T*>(product.panel), depth);
#pragma unroll
  for (std::size_t i = 0; i < kHeight; ++i) {
    hn::StoreU(sums[i][0], tag, edge);
    hn::StoreU(sums[i][1], tag, edge + kStep);
    copy_columns(reinterpret_cast<T*>(product.to) + first + i * product.columns, edge, width);
  }
}

template <class T>
void multiply_as(const Product& product) {
  T* const panel = reinterpret_cast<T*>(product.panel);
  for (std::size_t column = 0; column < product.columns; column += kColumns) {
    const std::size_t width = std::min(kColumns, product.columns - column);
    if (width < kColumns) std::fill_n(panel, product.depth * kColumns, T{0});
    for (std::size_t k = 0; k < product.depth; ++k) {
      copy_columns(panel + k * kColumns, reinterpret_cast<const T*>(product.b) + k * product.columns + column, width);
    }
    std::size_t row = 0;
    for (; row + kRows <= product.rows; row += kRows) multiply_block<T, kRows>(product, row, column, width);
    for (; row + 2 <= product.rows; row += 2) multiply_block<T, 2>(product, row, column, width);
    if (row < product.rows) multiply_block<T, 1>(product, row, column, width);
  }
}

}  // namespace

void multiply(const Product& product) {
  product.is_float ? multiply_as<float>(product) : multiply_as<std::int32_t>(product);
}

}  // namespace cairn::tile::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::tile {
namespace {

constexpr std::size_t kLaneBytes = 4;

Lanes read_factor(const Call& call, std::size_t index) {
  const Tile& factor = call[index];
  if (!call.attributes.is_hf32 || factor.type->element != DType::kFloat32) return lanes_of(factor, call.pool);
  Lanes shortened = call.pool.take(*factor.type);
  const auto* const from = call.lanes<std::uint32_t>(index);
  std::transform(from, from + factor.count(), shortened.as<std::uint32_t>(),
                 [](std::uint32_t bits) { return emu::cube::round_to_hf32(bits, emu::cube::Hf32::kTiesToEven); });
  return shortened;
}

}  // namespace

HWY_EXPORT(multiply);

void multiply_matrices(const Call& call, Tile& result) {
  const Shape& shape = result.shape();
  const Lanes a = read_factor(call, 0);
  const Lanes b = read_factor(call, 1);
  const Type scalar{result.type->element};
  const Lanes start = lanes_of(call.operands.size() == 3 ? call[2] : Tile{&scalar}, result.count(), call.pool);
  const std::size_t rows = shape[shape.size() - 2];
  const std::size_t columns = shape.back();
  const std::size_t depth = call[0].shape().back();
  const Lanes panel = call.pool.take(depth * kMaxPanelColumns, kLaneBytes);
  Lanes sums = call.pool.take(*result.type);
  for (std::size_t batch = 0; batch < result.count() / (rows * columns); ++batch) {
    const std::size_t skip = batch * kLaneBytes;
    const Product product{sums.as() + skip * rows * columns,
                          start.as() + skip * rows * columns,
                          a.as() + skip * rows * depth,
                          b.as() + skip * depth * columns,
                          rows,
                          depth,
                          columns,
                          panel.as(),
                          result.type->is_float()};
    HWY_DYNAMIC_DISPATCH(multiply)(product);
  }
  result.set_lanes(std::move(sums));
}

}  // namespace cairn::tile
#endif
