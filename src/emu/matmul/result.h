// Where the blocks of C go, and how Fixpipe takes them there.
#pragma once

#include <cstdint>

#include "cairn/ascendc/cube_calls.h"
#include "emu/matmul/blocks.h"

namespace cairn::emu::matmul {

struct Destination {
  Tensor tensor;
  std::int64_t pitch = 0;  ///< The elements from row to row in ND; the rows from column to column in NZ.
  std::uint8_t atomic = 0;
  bool is_sequential = false;  ///< A block is written as a matrix of its own, at the tensor's start.
};

/// One block's place in a destination.
struct Placing {
  std::int64_t offset_bytes = 0;
  std::int64_t extent_bytes = 0;  ///< From there to the end of its last row or column.
  std::int64_t rows = 0;
  std::int64_t columns = 0;  ///< With the padding that the format asks for.
  std::int64_t stride = 0;   ///< As Fixpipe's dstStride.
};

[[nodiscard]] std::int64_t c_bytes(const Problem& problem, std::int64_t elements);
/// What a row's length is rounded up to.
[[nodiscard]] std::int64_t column_unit(const Problem& problem);
/// From the start to the end of this core's part of a C with that pitch.
[[nodiscard]] std::int64_t extent_of(const Problem& problem, std::int64_t pitch);

/// For an output in GM, L1 or UB. The whole shape gives the pitch, unless only this core's own shape fits the tensor.
[[nodiscard]] Destination destination_of(const Problem& problem, const sdk::MatmulOutput& output);
[[nodiscard]] Placing place(const Problem& problem, const Destination& to, const Step& step);

[[nodiscard]] sdk::Element sum_element(const Problem& problem);
/// Whether turning sums into C's type takes SetQuantScalar or SetQuantVector.
[[nodiscard]] bool needs_scales(const Problem& problem);
[[nodiscard]] AscendC::QuantMode_t conversion_of(const Problem& problem);

}  // namespace cairn::emu::matmul
