// The host's side of a launch: choosing the kernel for a dtype, and dividing the work.
//
// Each vector core gets one contiguous *share* of the elements. It works through that share in *tiles*, which are
// small enough for its unified buffer (UB).
#pragma once

#include <algorithm>
#include <cstdint>

#include "common/device_tensor.h"
#include "kernel_operator.h"
#include "platform/platform_ascendc.h"

namespace cann_bench {

/// Passed to a kernel by value. All lengths are in elements.
struct Tiling {
  int64_t count;        ///< Of the whole tensor.
  int64_t share;        ///< For each core. The last one's may be shorter.
  int32_t tile_length;  ///< The last tile of a share may be shorter.
  uint32_t blocks;      ///< How many cores to launch: at least one, even with nothing to do.
};

inline int64_t divide_up(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
inline int64_t round_up(int64_t value, int64_t unit) { return divide_up(value, unit) * unit; }

inline int64_t vector_core_count() { return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(); }

inline int64_t usable_ub_bytes() {
  constexpr int64_t kReservedBytes = 8 * 1024;  // Part of the reported size, but Select and others work there.
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<int64_t>(bytes) - kReservedBytes;
}

/// `ub_bytes_per_element` is what all the kernel's buffers together need for each element of a tile.
inline Tiling make_tiling(int64_t count, int64_t ub_bytes_per_element) {
  constexpr int64_t kUnit = 512;         // Copies are fastest from multiples of 512 B, which this gives for any dtype.
  constexpr int64_t kLeastShare = 2048;  // Less work does not pay for starting a core.
  constexpr int64_t kLeastTiles = 4;     // Copies overlap with arithmetic only between tiles.

  const int64_t share = std::max(kLeastShare, round_up(divide_up(count, vector_core_count()), kUnit));
  const int64_t longest_tile = usable_ub_bytes() / ub_bytes_per_element / kUnit * kUnit;
  const int64_t wanted_tile = std::max(kLeastShare, round_up(divide_up(share, kLeastTiles), kUnit));
  const int64_t blocks = std::max<int64_t>(1, divide_up(count, share));
  return {count, share, static_cast<int32_t>(std::min(longest_tile, wanted_tile)), static_cast<uint32_t>(blocks)};
}

template <class T>
struct TypeTag {
  using Type = T;
};

/// Calls `launch(TypeTag<T>())` with the device's type for a floating dtype.
template <class Launch>
void with_float_type(DType dtype, Launch launch) {
  if (dtype == DType::kFloat32) launch(TypeTag<float>());
  if (dtype == DType::kFloat16) launch(TypeTag<half>());
  if (dtype == DType::kBFloat16) launch(TypeTag<bfloat16_t>());
}

}  // namespace cann_bench
