// Runs a loop over the lanes of a sweep, whatever their mask and strides.
#pragma once

#include <cstddef>

#include "emu/vector/loops.h"
#include "emu/vector/sweep.h"

namespace cairn::emu::vec {

inline constexpr std::size_t kMostRepeatsAhead = 5;

/// An element-wise instruction whose operands have been checked to lie inside UB.
struct Plan {
  Loop loop = nullptr;
  Sweep sweep;
  Layout dst;
  Layout src[3];  ///< As in Lanes. One that the loop does not read has no lane_bits.
  std::uint32_t scalar = 0;
  std::uint8_t mode = 0;
  bool overlaps = false;                     ///< Each repeat must read all it needs before it writes.
  bool reads_ahead = false;                  ///< All repeats, at most kMostRepeatsAhead, read before any writes.
  const std::byte* register_bits = nullptr;  ///< Stands for the third source in every repeat.
  std::uintptr_t shadow_to_values = 0;
};

/// Changes no byte of `ub` but those of the destination's lanes. It may load up to a repeat past an operand.
void execute(const Plan& plan, std::byte* ub);

/// Packs the blocks of one repeat that hold any of `bytes` into `to`, each at its place in the repeat.
void load_repeat(const std::byte* ub, const Layout& layout, std::size_t repeat, const BlockBytes& bytes, std::byte* to);

/// The inverse of load_repeat, exact to the byte.
void store_repeat(const std::byte* from, const Layout& layout, std::size_t repeat, const BlockBytes& bytes,
                  std::byte* ub);

}  // namespace cairn::emu::vec
