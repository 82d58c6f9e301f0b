// How a search along the middle axis of [outer, length, inner] is cut into tiles.
//
// A *group* of lines is searched together, in `strips` of 64 lanes. A *row* has one element for each lane, and a tile
// is some rows of a group. Where groups are too few for the cores, their rows are cut into `parts`.
#pragma once

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"
#include "routines/basics/floats.h"
#include "routines/basics/rings.h"

namespace cann_bench::extremes {

using namespace basics;

constexpr int32_t kLanes = kRepeatBytes / sizeof(int32_t);
constexpr int32_t kMostStride = 255;  ///< In blocks.
/// Of a transposed row. The blocks that are written together then lie in different banks.
constexpr int32_t kTurnedPitch = kLanes + 2 * kFloatsPerBlock;

enum class Layout : int32_t {
  kColumns,  ///< A lane for each line, as they lie in GM. The others are for an `inner` of 1.
  kTurned,   ///< A lane for each line. A tile is loaded as 64 runs of whole lines, and transposed.
  kBlocks,   ///< A block of 8 lanes for each line.
  kRepeats,  ///< A strip for each line.
};

/// Between the blocks of a strip, its rows, and the strips. They count blocks.
struct Strides {
  int32_t block, row, strip;
};

struct SearchPlan {
  DType dtype;
  int64_t outer, length, inner;
  Layout layout;
  int32_t strips, rows, parts;
  int32_t slabs, columns;  ///< What a group has of `outer` and of `inner`.
  int32_t pitch;           ///< In UB, in elements: of a slab's columns, a run or a line.
  int32_t tile_elements;   ///< As loaded, with the padding.
  Strides strides;         ///< Of the keys.
  bool goes_by_rows;       ///< Each call takes a row, and not a strip.
  int32_t input_buffers;
  int64_t groups, column_groups;
  int32_t cores;

  // The tiling does not depend on these.
  uint64_t x, y, workspace;
  bool is_largest;

  HOST_AND_DEVICE int32_t lanes() const { return strips * kLanes; }
  HOST_AND_DEVICE int32_t line_lanes() const {
    return layout == Layout::kRepeats ? kLanes : layout == Layout::kBlocks ? kFloatsPerBlock : 1;
  }
  HOST_AND_DEVICE int32_t all_rows() const { return divide_up(length, line_lanes()); }

  HOST_AND_DEVICE bool has_integer_keys() const { return dtype == DType::kInt32 || dtype == DType::kInt64; }
  HOST_AND_DEVICE int32_t key_words() const { return dtype == DType::kInt64 ? 2 : 1; }
  HOST_AND_DEVICE int32_t turned_rows() const { return round_up(strips * rows, kFloatsPerBlock); }
  /// Room for one word of each key.
  HOST_AND_DEVICE int32_t key_room() const {
    return layout == Layout::kTurned ? larger(turned_rows() * kTurnedPitch, tile_elements) : tile_elements;
  }
  HOST_AND_DEVICE int32_t spare_words() const {
    if (layout == Layout::kTurned) return key_words() * tile_elements;
    return bytes_of(dtype) == 1 ? tile_elements / 2 : 1;
  }

  /// What the parts of a group leave in the workspace: each word of their leaders' keys, and their places.
  HOST_AND_DEVICE int32_t shared_words() const { return parts > 1 ? (key_words() + 1) * parts * lanes() : 0; }
  HOST_AND_DEVICE int32_t input_bytes() const { return larger(tile_elements * bytes_of(dtype), 4 * shared_words()); }
  HOST_AND_DEVICE int32_t result_pitch() const { return round_up(strips, kFloatsPerBlock); }
  HOST_AND_DEVICE int32_t results() const { return layout == Layout::kTurned ? kLanes * result_pitch() : lanes(); }
  HOST_AND_DEVICE int32_t mask_bytes() const { return larger(strips, larger(rows, parts)) * kLanes / 8; }
};

}  // namespace cann_bench::extremes
