// The last step of the instructions that write rows of bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emu/core.h"

namespace cairn::emu {

/// Fills the runs of `rows` from pieces that are `from_stride` bytes apart.
void copy_rows(std::byte* to, const Footprint& rows, const std::byte* from, std::uint64_t from_stride);

/// The same for the instruction's last operand, which is in GM. It follows the atomic mode, and tells the checker the
/// values. Other cores may run once the rows have been read.
void store_rows(Core& core, const std::byte* from, std::uint64_t from_stride);

}  // namespace cairn::emu
