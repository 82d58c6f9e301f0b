// How much scratch a high-level call takes. The host's helpers and the emulator use the same figures.
//
// Where the vendor documents no formula, a figure is what the call's steps need at the least, so that a size which
// works on the chip works here.
#pragma once

#include <stdint.h>

namespace cairn::sdk {

/// Bytes. With less than `most` a call works in several passes; it leaves anything past `most` alone.
struct ScratchSize {
  uint32_t least = 0;
  uint32_t most = 0;
};

constexpr uint32_t saturated(uint64_t bytes) { return bytes > UINT32_MAX ? UINT32_MAX : static_cast<uint32_t>(bytes); }

/// For a call that keeps `copies` values the size of its source, which has `bytes`. A pass takes at least a repeat.
constexpr ScratchSize scratch_for(uint32_t copies, uint64_t bytes) {
  return {copies * 256, saturated(copies * (bytes < 256 ? 256 : (bytes + 31) / 32 * 32))};
}

}  // namespace cairn::sdk
