// The emulator's entry points for high-level calls that move or filter elements. `name` is always a literal.
// The counts of the spans are ignored: the shape gives them.
#pragma once

#include "cairn/ascendc/data_format.h"
#include "cairn/ascendc/span.h"
#include "cairn/tiling/layout_structs.h"

namespace cairn::sdk::rows {

struct Move {
  const char* name;
  Scratch scratch;
  Span dst, src;
};

/// The shapes have `rank` sizes, 1 or 2.
CAIRN_VECTOR_CALL void broadcast(const Move& move, const uint32_t* dst_shape, const uint32_t* src_shape, int32_t rank,
                                 int32_t axis, Site site);

struct Margins {
  uint32_t rows, width, valid_width;  ///< Of the source.
  uint32_t left, right;
};
CAIRN_VECTOR_CALL void pad(const Move& move, const Margins& margins, int32_t value, Site site);
CAIRN_VECTOR_CALL void unpad(const Move& move, const Margins& margins, Site site);

/// `type` is an AscendC::TransposeType.
CAIRN_VECTOR_CALL void transpose_heads(const Move& move, uint8_t type, const ConfusionTransposeTiling& tiling,
                                       Site site);

/// `sizes` are the N, C, D, H and W of whichever side is NCDHW.
CAIRN_VECTOR_CALL void change_format(const Move& move, AscendC::TransDataConfig formats, const int64_t* sizes,
                                     Site site);

struct RowMask {
  Span mask;
  uint32_t rows, width, mask_width;
};
/// Takes `move.src` where the mask is zero, or with `takes_where_set` where it is not; and `other` elsewhere.
CAIRN_VECTOR_CALL void select_by_elements(const Move& move, const RowMask& mask, bool takes_where_set, float other,
                                          Site site);
CAIRN_VECTOR_CALL void drop_out(const Move& move, const RowMask& mask, uint32_t mode, float keep_probability,
                                Site site);

}  // namespace cairn::sdk::rows
