// The vector unit's registers. A core holds them; each block starts with these defaults.
#pragma once

#include <cstdint>

namespace cairn::emu {

struct VectorState {
  std::uint64_t mask_low = ~std::uint64_t{0};  ///< In counter mode, the number of elements.
  std::uint64_t mask_high = ~std::uint64_t{0};
  bool counter_mode = false;
};

}  // namespace cairn::emu
