// The vector unit's registers. A core holds them; each block starts with these defaults.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "cairn/ascendc/abi.h"

namespace cairn::emu {

struct VectorState {
  std::uint64_t mask_low = ~std::uint64_t{0};  ///< In counter mode, the number of elements.
  std::uint64_t mask_high = ~std::uint64_t{0};
  bool counter_mode = false;
  bool is_mask_chosen = false;         ///< The kernel has set the mask, and no call with a count has reset it since.
  std::optional<sdk::Site> mask_site;  ///< The SetVectorMask that the mask is from.
  sdk::Site counter_mode_site = sdk::Site();

  std::array<std::byte, 16> compare_register{};
  std::optional<std::uint64_t> cast_scale;  ///< Undefined on the chip until it is set.
  std::array<std::uint32_t, 4> results{};   ///< By sdk::vec::Result.
  std::uint64_t merged_counts = 0;
  std::array<std::array<std::uint32_t, 8>, 8> address_registers{};  ///< VA0 to VA7.

  bool saturates_halves = false;  ///< Of half and bfloat16_t results: infinity gives the largest number, and NaN 0.
  bool wraps_casts = false;       ///< To integers.
  std::uint16_t scalar_atomic_type = 0;
};

}  // namespace cairn::emu
