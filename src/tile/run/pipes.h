// Puts a kernel's work into the instruction stream, with the flags that the chip's compiler would add between pipes.
#pragma once

#include <array>
#include <vector>

#include "emu/core.h"
#include "tile/run/executable.h"
#include "tile/run/tile.h"

namespace cairn::tile {

class Pipes {
 public:
  Pipes(emu::Core& core, std::uint32_t loop_count) : core_(core), turns_(loop_count) {}

  /// Holds `pipe` until the tile is there.
  void await(const Step& step, emu::Pipe pipe, const Tile& tile) {
    if (tile.maker != pipe && tile.ticket > known_[index(pipe)][index(tile.maker)]) order(step, tile.maker, pipe);
  }

  /// Notes that what was just issued on `pipe` makes the tile.
  void deliver(emu::Pipe pipe, Tile& tile) {
    tile.maker = pipe;
    tile.ticket = ++issued_[index(pipe)];
  }

  /// Issues the step's cost. `result` may be null.
  void pay(const Step& step, std::span<const Tile* const> operands, Tile* result);

  /// A turn reuses the buffers of an earlier one, so it waits until that one is done with them.
  void begin_turn(const Step& loop);
  void end_turn(const Step& loop);

 private:
  using Tickets = std::array<std::uint32_t, emu::kPipes>;

  [[nodiscard]] static std::size_t index(emu::Pipe pipe) { return static_cast<std::size_t>(pipe); }
  void order(const Step& step, emu::Pipe first, emu::Pipe second);
  [[nodiscard]] std::uint32_t flag_of(const LoopBuffers& loop, emu::Pipe setter) const;

  emu::Core& core_;
  Tickets issued_{};
  std::array<Tickets, emu::kPipes> known_{};  ///< For each pipe: how far it knows the others to have come.
  std::vector<std::uint32_t> turns_;          ///< By loop.
};

}  // namespace cairn::tile
