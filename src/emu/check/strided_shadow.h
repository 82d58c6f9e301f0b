// What a strided or converting copy of the framework's, or a fill, does to the shadow of its target.
#pragma once

#include <cstdint>
#include <span>

#include "emu/check/global_shadow.h"

namespace cairn::emu {

/// Strides are in bytes.
struct CopyAxis {
  std::int64_t size;
  std::int64_t to_stride;
  std::int64_t from_stride;
};

/// A tensor's place in its allocation.
struct ShadowedTensor {
  GlobalShadow* shadow = nullptr;
  std::int64_t first_byte = 0;  ///< Of the element whose indices are all 0.
  std::int64_t element_bytes = 0;
};

/// A copy of more separate runs of elements than this is not followed: its target's whole span counts as defined.
inline constexpr std::int64_t kMostFollowedRuns = 1 << 20;

/// An element of `to` becomes undefined if any byte of its source is, and the gaps between them stay as they were.
/// `axes` has the innermost first. For a fill, `from` has no shadow.
void follow_strided_copy(const ShadowedTensor& to, const ShadowedTensor& from, std::span<const CopyAxis> axes);

}  // namespace cairn::emu
