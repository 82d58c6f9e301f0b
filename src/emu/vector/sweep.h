// Which lanes a vector instruction visits, and where in UB they lie.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "emu/instruction.h"

namespace cairn::emu::vec {

inline constexpr std::size_t kRepeatBlocks = kRepeatBytes / kBlockBytes;

/// Bit N stands for lane N of a repeat.
__extension__ using LaneSet = unsigned __int128;

[[nodiscard]] constexpr LaneSet first_lanes(std::uint64_t count) {
  return count >= 128 ? ~LaneSet{0} : (LaneSet{1} << count) - 1;
}

[[nodiscard]] constexpr bool is_prefix(LaneSet set) { return (set & (set + 1)) == 0; }

/// One past the highest lane of the set.
[[nodiscard]] constexpr std::size_t lane_end(LaneSet set) {
  const auto high = static_cast<std::uint64_t>(set >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(set));
}

struct Sweep {
  std::size_t lanes = 0;    ///< In one repeat: 32, 64 or 128.
  std::size_t repeats = 0;  ///< Zero if no lane is visited.
  LaneSet mask = 0;
  LaneSet last_mask = 0;  ///< The last repeat's: in counter mode, the tail.

  [[nodiscard]] static Sweep of_count(std::size_t lanes, std::size_t count);
  [[nodiscard]] static Sweep of_mask(std::size_t lanes, LaneSet mask, std::size_t repeats);

  [[nodiscard]] LaneSet mask_of(std::size_t repeat) const { return repeat + 1 == repeats ? last_mask : mask; }
  /// True if the lanes visited are the first `count()`, numbering on from one repeat to the next.
  [[nodiscard]] bool is_unbroken() const {
    return is_prefix(last_mask) && (repeats == 1 || mask == first_lanes(lanes));
  }
  [[nodiscard]] std::size_t count() const { return (repeats - 1) * lanes + lane_end(last_mask); }
};

/// Where an operand's lanes lie. An operand narrower than the instruction's widest uses fewer than 8 blocks a repeat.
struct Layout {
  std::size_t begin = 0;  ///< A byte offset in UB.
  std::size_t lane_bits = 0;
  std::size_t block_step_bytes = kBlockBytes;
  std::size_t repeat_step_bytes = 0;

  bool operator==(const Layout&) const = default;

  [[nodiscard]] std::size_t block_at(std::size_t repeat, std::size_t block) const {
    return begin + repeat * repeat_step_bytes + block * block_step_bytes;
  }
  [[nodiscard]] std::size_t bytes_of(std::size_t lanes) const { return (lanes * lane_bits + 7) / 8; }
  /// How far from the start of a repeat the last byte of a non-empty set ends.
  [[nodiscard]] std::size_t reach(LaneSet set) const {
    return block_step_bytes == kBlockBytes ? bytes_of(lane_end(set)) : strided_reach(set);
  }
  /// One past the last byte that a sweep with at least one lane touches.
  [[nodiscard]] std::size_t end(const Sweep& sweep) const {
    const std::size_t last = block_at(sweep.repeats - 1, 0) + reach(sweep.last_mask);
    if (sweep.repeats == 1 || sweep.mask == sweep.last_mask) return last;
    return std::max(last, block_at(sweep.repeats - 2, 0) + reach(sweep.mask));
  }
  /// True if each lane of the sweep, masked or not, lies straight after the one before.
  [[nodiscard]] bool is_dense(const Sweep& sweep) const {
    return block_step_bytes == kBlockBytes && (sweep.repeats == 1 || repeat_step_bytes == bytes_of(sweep.lanes));
  }

 private:
  [[nodiscard]] std::size_t strided_reach(LaneSet set) const;
};

/// For each block of a repeat, the bytes that hold a lane of the set: bit N stands for byte N.
using BlockBytes = std::array<std::uint32_t, kRepeatBlocks>;
[[nodiscard]] BlockBytes touched_bytes(LaneSet set, std::size_t lane_bits);

/// How an instruction's writes meet its reads, from harmless to harmful.
enum class Overlap : std::uint8_t {
  kNone,           ///< Apart, lane for lane, or only over lanes read before.
  kWithinRepeat,   ///< A repeat writes over other lanes of its own source.
  kAcrossRepeats,  ///< A repeat reads what an earlier one wrote.
};

/// Both operands must lie inside UB.
[[nodiscard]] Overlap find_overlap(const Sweep& sweep, const Layout& dst, const Layout& src);

}  // namespace cairn::emu::vec
