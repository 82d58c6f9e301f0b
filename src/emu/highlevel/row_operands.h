// Checks the arguments of a row-wise call before its first step, so that findings name them as the API does.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "cairn/ascendc/rows_calls.h"
#include "emu/highlevel/matrix.h"

namespace cairn::emu::highlevel {

/// The first `count` elements of an operand, which must be aligned and inside its buffer. An absent one stays absent.
[[nodiscard]] Span input(Sequence& s, const Span& tensor, const char* role, std::int64_t count);
[[nodiscard]] Span output(Sequence& s, const Span& tensor, const char* role, std::int64_t count,
                          std::uint32_t alignment = kBlockBytes);

/// Faults unless `count` elements, the value of `parameter`, are whole blocks.
void require_whole_blocks(Sequence& s, const char* parameter, std::int64_t count, Element element);

/// Checks the shape, whose widths the API calls by these names, and returns how many elements it has.
[[nodiscard]] std::int64_t check_shape(Sequence& s, const sdk::rows::Shape& shape, Element element, const char* width,
                                       const char* valid_width);

/// Claims scratch for as many rows as the kernel's tiling plans for a pass. `size` is from scratch_by_rows.
void use_row_scratch(Sequence& s, const Scratch& scratch, ScratchSize size, const sdk::rows::Shape& shape,
                     std::initializer_list<Span> outputs, std::initializer_list<Span> inputs);

/// For isReuseSource, after the last step. A source that is also one of the `outputs` keeps its results.
void reuse_source(Sequence& s, const Span& source, std::initializer_list<Span> outputs);

/// The most units that a pass can take if the temporaries of each have `bytes`, beside `other_bytes`. At least 1.
[[nodiscard]] std::int64_t most_in_pass(std::int64_t bytes, std::int64_t other_bytes = 0);

/// Calls `pass(first, count)` over the rows. The temporaries of a row are at most `floats`, and a few blocks.
template <class Pass>
void in_row_passes(Sequence& s, const sdk::rows::Shape& shape, std::int64_t floats, const Pass& pass,
                   std::int64_t other_floats = 0) {
  constexpr std::int64_t kBlocks = 24;
  const std::int64_t most = most_in_pass(4 * floats + kBlocks * kBlockBytes, 4 * other_floats);
  s.in_passes(static_cast<std::int64_t>(shape.rows), 1, pass,
              shape.rows_per_pass == 0 ? most : std::min<std::int64_t>(most, shape.rows_per_pass));
}

}  // namespace cairn::emu::highlevel
