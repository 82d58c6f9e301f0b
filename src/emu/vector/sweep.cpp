#include "emu/vector/sweep.h"

#include <algorithm>
#include <vector>

namespace cairn::emu::vec {
namespace {

/// Follows the instruction byte by byte.
Overlap trace_overlap(const Sweep& sweep, const Layout& dst, const Layout& src) {
  const std::size_t first_block = std::min(dst.begin, src.begin) / kBlockBytes;
  std::vector<std::uint32_t> written((std::max(dst.end(sweep), src.end(sweep)) - 1) / kBlockBytes - first_block + 1);
  Overlap found = Overlap::kNone;
  BlockBytes reads{}, writes{};
  for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
    if (repeat == 0 || repeat + 1 == sweep.repeats) {
      reads = touched_bytes(sweep.mask_of(repeat), src.lane_bits);
      writes = touched_bytes(sweep.mask_of(repeat), dst.lane_bits);
    }
    // Operands of bits start inside a block.
    const auto meets_written = [&](std::size_t block) {
      const std::size_t at = src.block_at(repeat, block);
      return reads[block] != 0 && (written[at / kBlockBytes - first_block] & reads[block] << at % kBlockBytes) != 0;
    };
    for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
      if (meets_written(block)) return Overlap::kAcrossRepeats;
    }
    for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
      const std::size_t at = dst.block_at(repeat, block);
      if (writes[block] != 0) written[at / kBlockBytes - first_block] |= writes[block] << at % kBlockBytes;
    }
    for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
      const bool lane_for_lane = dst.lane_bits == src.lane_bits &&
                                 dst.block_at(repeat, block) == src.block_at(repeat, block) &&
                                 src.block_step_bytes != 0;
      if (!lane_for_lane && meets_written(block)) found = Overlap::kWithinRepeat;
    }
  }
  return found;
}

}  // namespace

Sweep Sweep::of_count(std::size_t lanes, std::size_t count) {
  const std::size_t repeats = (count + lanes - 1) >> std::countr_zero(lanes);
  return {lanes, repeats, first_lanes(lanes), first_lanes(count + lanes - repeats * lanes)};
}

Sweep Sweep::of_mask(std::size_t lanes, LaneSet mask, std::size_t repeats) {
  mask &= first_lanes(lanes);
  return {lanes, mask == 0 ? 0 : repeats, mask, mask};
}

std::size_t Layout::strided_reach(LaneSet set) const {
  const std::size_t last_byte = bytes_of(lane_end(set)) - 1;
  if (block_step_bytes != 0) return last_byte / kBlockBytes * block_step_bytes + last_byte % kBlockBytes + 1;
  std::uint32_t bytes = 0;
  for (const std::uint32_t block : touched_bytes(set, lane_bits)) bytes |= block;
  return std::bit_width(bytes);
}

BlockBytes touched_bytes(LaneSet set, std::size_t lane_bits) {
  BlockBytes bytes{};
  if (is_prefix(set)) {
    const std::size_t total = (lane_end(set) * lane_bits + 7) / 8;
    std::fill_n(bytes.begin(), total / kBlockBytes, ~0U);
    if (total % kBlockBytes != 0) bytes[total / kBlockBytes] = (1U << total % kBlockBytes) - 1;
    return bytes;
  }
  const std::uint32_t one_lane = (1U << (lane_bits + 7) / 8) - 1;
  for (std::size_t lane = 0; set != 0; ++lane, set >>= 1) {
    const std::size_t byte = lane * lane_bits / 8;
    if ((set & 1) != 0) bytes[byte / kBlockBytes] |= one_lane << byte % kBlockBytes;
  }
  return bytes;
}

Overlap find_overlap(const Sweep& sweep, const Layout& dst, const Layout& src) {
  const std::size_t dst_end = dst.end(sweep), src_end = src.end(sweep);
  if (dst_end <= src.begin || src_end <= dst.begin) return Overlap::kNone;
  if (dst == src && dst.block_step_bytes != 0 &&
      (sweep.repeats == 1 || dst.repeat_step_bytes >= dst.reach(sweep.mask))) {
    return Overlap::kNone;
  }
  // Writes that trail the reads, as in a Cast in place, spoil nothing.
  const bool trails = dst.is_dense(sweep) && src.is_dense(sweep) && dst.begin <= src.begin && dst_end <= src_end;
  if (trails && (dst.lane_bits != src.lane_bits || dst.begin == src.begin)) return Overlap::kNone;
  return trace_overlap(sweep, dst, src);
}

}  // namespace cairn::emu::vec
