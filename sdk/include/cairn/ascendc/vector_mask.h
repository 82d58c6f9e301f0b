// The core's mask, for calls whose isSetMask is false.
#pragma once

#include "cairn/ascendc/vector_params.h"

namespace AscendC {

inline void SetMaskCount(cairn::sdk::Site site = cairn::sdk::Site()) { cairn_vec::set_mask_mode(true, site); }
inline void SetMaskNorm(cairn::sdk::Site site = cairn::sdk::Site()) { cairn_vec::set_mask_mode(false, site); }
inline void ResetMask(cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_mask_bits("ResetMask", FULL_MASK, FULL_MASK, site);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn_vec::set_mask_bits("SetVectorMask", maskHigh, maskLow, site);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, cairn::sdk::Site site = cairn::sdk::Site()) {
  if constexpr (mode == MaskMode::COUNTER) {
    cairn_vec::set_mask_bits("SetVectorMask", 0, len, site);
  } else {
    cairn_vec::set_mask_length(len, sizeof(PrimT<T>), site);
  }
}

}  // namespace AscendC
