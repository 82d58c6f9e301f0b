// The copies that a load or a store comes down to.
#pragma once

#include <cstdint>
#include <vector>

#include "emu/instruction.h"
#include "tile/run/strided.h"

namespace cairn::tile {

/// One copy: rows in GM. It has no groups.
struct Piece {
  std::uintptr_t address = 0;
  emu::Footprint rows;
};

/// "Packed" lanes are in the order in which the pieces have them.
class Route {
 public:
  /// `mask` may be null. A load reads an address once for all the elements that share it, where it can.
  void find(const Tile& pointers, const Tile* mask, const Shape& shape, bool is_load, LanePool& pool);

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] std::size_t packed_count() const { return packed_count_; }
  /// Whether the mask leaves out no element.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// Whether packed lanes are the tile's own.
  [[nodiscard]] bool is_in_order() const { return is_in_order_; }

  void pack(std::byte* packed, const std::byte* lanes, std::size_t bytes_each) const;
  /// Leaves the masked lanes as they are.
  void unpack(std::byte* lanes, const std::byte* packed, std::size_t bytes_each) const;

 private:
  bool find_strided(const Tile& pointers, const Tile* mask, const Shape& shape, bool is_load);
  void cut_window(std::uintptr_t first, const Steps& address_steps);
  void find_listed(const Tile& pointers, const Tile* mask, std::size_t count, LanePool& pool);
  void add_run(std::uintptr_t address, std::uint64_t bytes, bool is_one_allocation);

  std::uint64_t element_bytes_ = 0;
  std::vector<Piece> pieces_;
  std::size_t packed_count_ = 0;
  bool is_whole_ = false;
  bool is_in_order_ = false;

  bool is_listed_ = false;
  std::vector<std::uint32_t> listed_;  ///< The lane of each packed one. Without it, the window maps them.
  Window window_;
  View in_tile_;
  View in_packed_;
  std::vector<std::size_t> axes_;  ///< Those along which the address changes, by rising step.
};

}  // namespace cairn::tile
