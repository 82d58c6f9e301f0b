// How fast UB's banks feed a vector instruction.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "chip/chip.h"
#include "emu/instruction.h"

namespace cairn::emu {

/// Blocks that follow each other in UB lie in groups that do, round and round. In a cycle a group serves one read and
/// one write, which must be in different banks of it.
class UbBanks {
 public:
  explicit UbBanks(const Chip& chip);

  /// The mean cycles that a repeat's operands take: 1 without conflicts.
  [[nodiscard]] double repeat_cycles(std::span<const Access> accesses, std::uint64_t repeats) const;

 private:
  /// An operand, repeat by repeat.
  struct Stream {
    std::uint32_t groups;  ///< A bit for each group of the current repeat.
    std::uint32_t depth;   ///< The most blocks that a repeat has in one group.
    std::uint32_t turn;    ///< By how many groups it moves on from one repeat to the next.
    std::uint32_t middle;  ///< The address that stands for its bank.
  };

  [[nodiscard]] Stream stream_of(const Access& access, std::uint64_t repeats) const;
  [[nodiscard]] std::uint32_t turned(std::uint32_t groups, std::uint32_t by) const;
  [[nodiscard]] std::uint32_t cycles_of(std::span<const Stream> reads, const Stream& write) const;

  std::uint32_t group_count_;
  std::uint32_t bank_span_bytes_;  ///< The addresses that lie in the same bank of each group.
};

}  // namespace cairn::emu
