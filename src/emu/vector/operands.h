// From a call's arguments to checked sweeps and layouts. Each function faults on the core if the call is wrong.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cairn/ascendc/vector_calls.h"
#include "emu/core.h"
#include "emu/vector/loops.h"
#include "emu/vector/sweep.h"

namespace cairn::emu::vec {

inline constexpr std::int64_t kMaxRepeats = 255;
inline constexpr std::int64_t kMaxStride = 65535;

[[nodiscard]] inline std::size_t lanes_of(Element element) { return 8 * kRepeatBytes / element_bits(element); }
[[nodiscard]] inline std::uint32_t size_of(Element element) { return element_bits(element) / 8; }

/// Sets the core's mask as the call does, and gives the lanes that it then visits.
[[nodiscard]] Sweep take_sweep(Core& core, const Extent& extent, std::size_t lanes,
                               std::int64_t max_repeats = kMaxRepeats);

/// What every count form does before it returns.
void reset_mask(VectorState& state);

/// The register that SetDeqScale sets.
[[nodiscard]] std::uint64_t cast_scale(Core& core);

[[nodiscard]] Layout dense_layout(const LocalRef& tensor, std::size_t lane_bits, std::size_t lanes);
[[nodiscard]] Layout layout_of(const Operand& operand, const Extent& extent, std::size_t lanes);

/// Checks the bytes that the sweep, which is not empty, touches, and adds them to the instruction.
/// Both return the start of UB, from which a Layout counts.
const std::byte* read_lanes(Core& core, const LocalRef& tensor, const char* role, const Layout& layout,
                            const Sweep& sweep);
std::byte* write_lanes(Core& core, const LocalRef& tensor, const Layout& layout, const Sweep& sweep);

/// Warns if a buffer reaches into the last 8 KiB of UB. The chip passes Select's scalar, the address of its bits, and
/// AddDeqRelu's sums through them. A step of a high-level call is not checked.
void check_reserved_space(Core& core);

/// Faults, or warns, unless `overlap` is kNone.
void report_overlap(Core& core, Overlap overlap, const char* role);

}  // namespace cairn::emu::vec
