// Copies between two strided views of lanes. Every rearrangement of a tile is one or two of them.
#pragma once

#include "tile/run/tile.h"

namespace cairn::tile {

/// Counts lanes.
struct View {
  std::int64_t first = 0;
  Steps steps{};
};

struct Window {
  std::size_t rank = 0;
  Steps sizes{};
};

[[nodiscard]] View row_major(const Shape& shape);
[[nodiscard]] Window window_of(const Shape& shape);

void copy_strided(std::byte* to, const View& to_view, const std::byte* from, const View& from_view,
                  const Window& window, std::size_t bytes_each);

}  // namespace cairn::tile
