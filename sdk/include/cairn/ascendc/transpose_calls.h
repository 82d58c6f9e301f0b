// The emulator's entry points for transposes. `name` is always a literal.
#pragma once

#include "cairn/ascendc/ub_address.h"

namespace cairn::sdk::vec {

inline constexpr int kTransposedBlocks = 16;

/// TransDataTo5HD. A repeat takes 16 blocks as the rows of a matrix, and writes its columns one after the other:
/// a block each for 16-bit elements, two for 32-bit ones, and half of one for bytes.
struct BlockTranspose {
  const char* name;
  uint32_t element_bytes;
  int64_t repeats;
  /// In blocks. A call with one repeat moves its operands on by a stride before it starts.
  int64_t dst_repeat_stride;
  int64_t src_repeat_stride;
  bool dst_high_half = false;
  bool src_high_half = false;
  LocalRef dst[kTransposedBlocks] = {};
  LocalRef src[kTransposedBlocks] = {};
};
CAIRN_VECTOR_CALL void transpose_blocks(const BlockTranspose& call, Site site);
/// The same, with the addresses of the blocks in two tensors of uint64_t.
CAIRN_VECTOR_CALL void transpose_listed_blocks(BlockTranspose call, const LocalRef& dst_list, const LocalRef& src_list,
                                               Site site);

/// 16 x 16 elements of 16 bits, which may be in place.
CAIRN_VECTOR_CALL void transpose_square(const char* name, const LocalRef& dst, const LocalRef& src, Site site);

/// From [N, C, H * W] to [N, H * W, C], or back.
struct ChannelTranspose {
  LocalRef dst;
  LocalRef src;
  LocalRef scratch;
  uint32_t element_bytes;
  int64_t images;
  int64_t channels;
  int64_t pixels;
  bool to_channels_last;
};
CAIRN_VECTOR_CALL void transpose_channels(const ChannelTranspose& call, Site site);

/// Faults: the basic Transpose has no such type, or not for these elements.
CAIRN_VECTOR_CALL void refuse_transpose(int32_t type, uint32_t element_bytes, Site site);

}  // namespace cairn::sdk::vec
