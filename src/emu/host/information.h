// How much the host can tell a kernel by some bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cairn::emu {

/// The length of a lossless code for `bytes`, and so a true bound on what they hold. It is never more than their size.
/// Tiling data is mostly zeros and small numbers in wide fields. So the code has a bit for each word of 8 bytes, and
/// for each word that is not zero a length and its significant bytes. An address costs the same wherever it points.
[[nodiscard]] std::uint64_t information_bytes(std::span<const std::byte> bytes);

}  // namespace cairn::emu
