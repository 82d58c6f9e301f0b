// Tensor lists. A launch costs microseconds, so one launch serves several members of a list.
#pragma once

#include <vector>

#include "common/tiling.h"

namespace cann_bench {

constexpr int32_t kMostLists = 4;
constexpr int32_t kMostMembers = 8;

/// The tensors at one position of an operator's lists.
struct Member {
  uint64_t addresses[kMostLists];
  Tiling tiling;  ///< Of the tensor in the first list.
};

/// Passed to a kernel by value.
struct Batch {
  Member members[kMostMembers];
  int32_t size;
  int32_t tile_length;  ///< The largest of the members'.
  uint32_t blocks;      ///< Likewise.
};

__aicore__ inline GM_ADDR address_in(const Member& member, int32_t list) {
  return reinterpret_cast<GM_ADDR>(member.addresses[list]);
}

/// `lists` are at most kMostLists, all of one length.
inline std::vector<Batch> make_batches(const std::vector<std::vector<DeviceTensor>>& lists,
                                       int64_t ub_bytes_per_element) {
  std::vector<Batch> batches;
  for (size_t position = 0; position < lists[0].size(); ++position) {
    if (position % kMostMembers == 0) batches.push_back(Batch{});
    Batch& batch = batches.back();
    Member& member = batch.members[batch.size++];
    for (size_t list = 0; list < lists.size(); ++list) {
      member.addresses[list] = reinterpret_cast<uint64_t>(lists[list][position].data);
    }
    member.tiling = make_tiling(lists[0][position].count, ub_bytes_per_element);
    batch.tile_length = std::max(batch.tile_length, member.tiling.tile_length);
    batch.blocks = std::max(batch.blocks, member.tiling.blocks);
  }
  return batches;
}

}  // namespace cann_bench
