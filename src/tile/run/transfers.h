// The operations on GM.
#pragma once

#include "emu/atomics.h"
#include "tile/run/pipes.h"
#include "tile/run/route.h"
#include "tile/run/snapshot.h"

namespace cairn::tile {

class Transfers {
 public:
  /// `trial` is null in a real launch.
  Transfers(emu::Core& core, Pipes& pipes, LanePool& pool, Snapshot* trial)
      : core_(core), pipes_(pipes), pool_(pool), trial_(trial) {}

  void load(const Step& step, const Call& call, Tile& result);
  void store(const Step& step, const Call& call);
  /// `atomic` and `compare_exchange`.
  void update(const Step& step, const Call& call, Tile& result);

 private:
  void prepare(const Step& step, const Call& call, const Tile* mask, const Shape& shape, emu::Pipe pipe);
  /// Starts the piece's instruction, checks its bounds, and returns its first byte.
  std::byte* begin(const Step& step, emu::Pipe pipe, const Piece& piece, std::uintptr_t anchor);
  void report_stray(const Piece& piece, const emu::Allocation* allocation, bool is_write);

  [[nodiscard]] Lanes packed(const Lanes& lanes, std::size_t bytes_each);
  [[nodiscard]] Lanes packed(const Tile& values, std::size_t count);
  /// `background` fills the masked lanes; null stands for 0.
  [[nodiscard]] Lanes unpacked(const Lanes& packed, const Tile* background, std::size_t count, std::size_t bytes_each);

  void note_undefined_reads(std::size_t first_lane, Lanes& flags, Tile& result);
  void note_undefined_padding(const Call& call, const Lanes& flags, Tile& result);
  void note_undefined_writes(const Piece& piece, const std::int32_t* flags, const Tile& values);

  /// Writes packed elements. With `deferred`, it combines them with those in memory when the epoch ends.
  void write_pieces(const Step& step, const Call& call, const Shape& shape, const emu::AtomicMode* deferred);
  void update_at_once(const Step& step, const Call& call, Tile& result);

  emu::Core& core_;
  Pipes& pipes_;
  LanePool& pool_;
  Snapshot* trial_;
  Route route_;
};

/// Ends the launch if an address, a mask or a condition is undefined where it matters. `mask` may be null.
void require_defined(const Call& call, const Tile& tile, const Tile* mask, const char* role);

}  // namespace cairn::tile
