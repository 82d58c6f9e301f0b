// The copies that only a cube core makes, and those that a vector core has it make.
#pragma once

#include <cstdint>
#include <functional>

#include "cairn/ascendc/copy_calls.h"
#include "emu/core.h"

namespace cairn::emu::cube {

/// From GM to L1, on a cube core.
void copy_to_nz(const sdk::Transfer& transfer, const AscendC::Nd2NzParams& layout, Site site);

/// From L1 to the bias table or the Fixpipe buffer. The length is in the table's units, or in bytes for a count.
void copy_to_table(const LocalRef& to, const LocalRef& from, const AscendC::DataCopyParams& bursts, bool widens_halves,
                   Site site);
void copy_bytes_to_table(const LocalRef& to, const LocalRef& from, std::uint64_t bytes, Site site);

/// Has the block's cube core run `copy`. The chip does that through the Matmul object's messages.
void send_to_cube_core(const char* name, std::function<void()> copy, Site site);

/// From UB to L1, on a vector core.
void copy_ub_to_l1(const LocalRef& to, const LocalRef& from, const Footprint& written, const Footprint& read,
                   Site site);

}  // namespace cairn::emu::cube
