// How much UB a kernel needs. It errs low: it counts little of the scratch space that the chip's compiler adds.
#pragma once

#include <cstdint>
#include <vector>

#include "tile/placement.h"

namespace cairn::tile {

struct BufferShare {
  ValueId value = 0;
  Place place;  ///< Where it is made; for a second buffer, where it is copied.
  std::int64_t bytes = 0;
  const char* role = "";  ///< Such as "a second buffer of ".
};

/// The moment at which most is in use.
struct BufferPeak {
  std::int64_t bytes = 0;
  Place place;
  std::vector<BufferShare> shares;  ///< The largest first.
};

/// With `is_doubled`, each copy in a loop has a second buffer.
[[nodiscard]] BufferPeak find_buffer_peak(const Kernel& kernel, const Placement& placement, bool is_doubled);

}  // namespace cairn::tile
