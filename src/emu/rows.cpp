#include "emu/rows.h"

#include <cstring>

#include "emu/core_parts.h"

namespace cairn::emu {

void copy_rows(std::byte* to, const Footprint& rows, const std::byte* from, std::uint64_t from_stride) {
  for (std::uint32_t row = 0; row < rows.runs; ++row, to += rows.run_stride_bytes, from += from_stride) {
    std::memcpy(to, from, rows.run_bytes);
  }
}

void store_rows(Core& core, const std::byte* from, std::uint64_t from_stride) {
  CoreParts& parts = core.parts();
  const Access& store = core.instruction().accesses.back();
  const Footprint& rows = store.footprint;
  auto* to = reinterpret_cast<std::byte*>(store.address);
  if (!store.is_atomic) {
    if (core.is_checked()) parts.checker.global.before_store(from, from_stride, store);
    return copy_rows(to, rows, from, from_stride);
  }
  for (std::uint32_t row = 0; row < rows.runs; ++row, to += rows.run_stride_bytes, from += from_stride) {
    parts.atomics.add(parts.block.atomic_mode, to, from, rows.run_bytes);
  }
  if (parts.atomics.bytes() >= CoreParts::kEpochPendingBytes) parts.pause();
}

}  // namespace cairn::emu
