// The scratch of row-wise and layout calls. The vendor documents no formula for any, so these are lower bounds.
#pragma once

#include "cairn/ascendc/scratch_size.h"

namespace cairn::sdk::rows {

constexpr uint64_t in_whole_blocks(uint64_t bytes) { return (bytes + 31) / 32 * 32; }

/// For a call that needs `bytes` for each row that a pass takes.
constexpr ScratchSize scratch_by_rows(uint64_t rows, uint64_t bytes) {
  const uint32_t least = saturated(in_whole_blocks(bytes));
  return {least, saturated(uint64_t{least} * (rows == 0 ? 1 : saturated(rows)))};
}

/// How many of `rows` rows a pass takes, at least 1, if the kernel allows `bytes` of a `size` from scratch_by_rows.
constexpr uint32_t rows_per_pass(uint32_t rows, ScratchSize size, uint64_t bytes) {
  const uint64_t fitting = size.least == 0 ? rows : bytes / size.least;
  if (fitting == 0 || rows == 0) return 1;
  return static_cast<uint32_t>(fitting >= rows ? rows : fitting > 8 ? fitting / 8 * 8 : fitting);
}

/// Kernels make these as well as the host.
template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t width, uint32_t sum_bytes, ScratchSize size, uint64_t bytes) {
  const uint32_t split = rows_per_pass(rows, size, bytes), tail = rows % split, sums = sum_bytes == 2 ? 16 : 8;
  return {rows,          width, rows * width, rows,         sums,         rows * sums, split,        width,
          split * width, split, sums,         split * sums, rows / split, tail,        tail * width, tail * sums};
}

/// Halves are computed as floats.
constexpr uint64_t widened_bytes(uint64_t width, uint32_t element_bytes) { return element_bytes < 4 ? 4 * width : 0; }

/// A row keeps a repeat of partial results, and a block.
constexpr ScratchSize softmax_scratch(uint64_t rows, uint64_t width, uint32_t element_bytes) {
  return scratch_by_rows(rows, widened_bytes(width, element_bytes) + 256 + 32);
}

/// For calls that are given each row's statistics.
constexpr ScratchSize widening_scratch(uint64_t rows, uint64_t width, uint32_t element_bytes) {
  return scratch_by_rows(rows, widened_bytes(width, element_bytes));
}

/// For calls that sum a product: the norms and the gradients.
constexpr ScratchSize product_scratch(uint64_t rows, uint64_t width, uint32_t element_bytes) {
  return scratch_by_rows(rows, widened_bytes(width, element_bytes) + 4 * width);
}

/// BatchNorm takes at least a block of columns at a time.
constexpr ScratchSize column_scratch(uint64_t rows, uint64_t width, uint32_t element_bytes) {
  return product_scratch((width + 7) / 8, 8 * rows, element_bytes);
}

constexpr ScratchSize welford_scratch(uint64_t length) { return scratch_by_rows((length + 7) / 8, 32); }

/// Sum and Mean keep a result for each repeat of a row.
constexpr ScratchSize sum_scratch(uint64_t width, uint32_t element_bytes, uint32_t sum_bytes) {
  const uint64_t partial = in_whole_blocks((width * sum_bytes + 255) / 256 * sum_bytes);
  return scratch_by_rows(1, partial + (sum_bytes > element_bytes ? widened_bytes(width, element_bytes) : 0));
}

/// The pattern forms fold their source in half, in place if they may.
constexpr ScratchSize fold_scratch(uint64_t rows, uint64_t row_bytes, bool along_rows, bool reuses_source) {
  if (reuses_source || (along_rows ? row_bytes <= 256 : rows <= 2)) return {};
  return scratch_by_rows(1, along_rows ? row_bytes / 2 : rows / 2 * row_bytes);
}

constexpr ScratchSize xor_sum_scratch(uint64_t count) { return scratch_by_rows(1, 2 * count); }

/// Broadcast of a column keeps a block for each row, eight rows at a time.
constexpr ScratchSize broadcast_scratch(uint64_t rows) { return scratch_by_rows((rows + 7) / 8, 256); }

/// A mask of bytes becomes halves, a repeat at a time.
constexpr ScratchSize byte_mask_scratch(uint64_t count) { return scratch_for(1, 2 * count); }

/// Pad, and the transposes that go through one square of 16 by 16 elements.
constexpr ScratchSize square_scratch(uint32_t element_bytes) { return scratch_by_rows(1, 256 * element_bytes); }

}  // namespace cairn::sdk::rows
