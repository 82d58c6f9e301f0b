// Buffers that one pipe fills and another reads, with the flags between the two.
#pragma once

#include <cstdint>
#include <vector>

#include "emu/core.h"

namespace cairn::emu::matmul {

/// Matmul's share of the private flags.
namespace flags {
inline constexpr std::uint32_t kHandOver = 0;
inline constexpr std::uint32_t kOperands = 1;
inline constexpr std::uint32_t kSums = 3;
inline constexpr std::uint32_t kBiasRows = 5;
inline constexpr std::uint32_t kBiasTable = 7;
inline constexpr std::uint32_t kScales = 9;
inline constexpr std::uint32_t kA = 16;
inline constexpr std::uint32_t kPerOperand = 64;
inline constexpr std::uint32_t kB = kA + kPerOperand;
}  // namespace flags

/// Makes `to` wait for all that `from` has been given.
void hand_over(Pipe from, Pipe to, Site site);

/// Equal buffers in a row.
struct Row {
  std::int64_t begin = 0;
  std::int64_t bytes = 0;  ///< Of each.
  std::int64_t count = 0;

  bool operator==(const Row&) const = default;
  [[nodiscard]] std::int64_t end() const { return begin + bytes * count; }
};

class Slots {
 public:
  /// Slots beyond `flag_count` share flags, which costs time and no order.
  Slots(Memory memory, Pipe writer, Pipe reader, std::uint32_t first_flag, std::uint32_t flag_count = 2)
      : memory_(memory), writer_(writer), reader_(reader), first_flag_(first_flag), flag_count_(flag_count) {}

  [[nodiscard]] const Row& row() const { return row_; }
  [[nodiscard]] LocalRef at(std::int64_t slot) const;

  /// Moves the slots, once the writer has waited for all reads of the old ones.
  void move_to(const Row& row, Site site);
  /// Makes the writer wait for all reads of the slot.
  void claim(std::int64_t slot, Site site);
  /// Claims the slots in turn.
  std::int64_t claim_next(Site site);

  void note_read(std::int64_t slot) { is_read_[slot] = true; }
  /// For a slot whose next write the unit flag orders.
  void forget_read(std::int64_t slot) { is_read_[slot] = false; }
  /// Says that the reads so far may be the last. Without it, the next claim waits for all that the reader has been
  /// given by then, and double buffering is lost.
  void release(std::int64_t slot, Site site);

 private:
  Memory memory_;
  Pipe writer_;
  Pipe reader_;
  std::uint32_t first_flag_;
  std::uint32_t flag_count_;
  Row row_;
  std::int64_t next_ = 0;
  std::vector<bool> is_read_;  ///< Since its last release.
  std::uint64_t raised_ = 0;   ///< A bit for each flag.
};

[[nodiscard]] inline LocalRef offset_by(LocalRef tensor, std::int64_t bytes) {
  tensor.address += bytes;
  return tensor;
}

[[nodiscard]] inline GlobalRef offset_by(GlobalRef tensor, std::int64_t bytes) {
  tensor.address += bytes;
  return tensor;
}

}  // namespace cairn::emu::matmul
