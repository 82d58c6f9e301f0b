#include "base/bulk_bytes.h"

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "base/parallel.h"
#include "base/rounding.h"

namespace cairn {
namespace {

constexpr std::uint64_t kParallelChunkBytes = 4 * kMiB;  // Two huge pages.

void for_each_chunk(std::uint64_t bytes, const auto& work) {
  if (bytes <= kParallelChunkBytes) return work(0, bytes);
  parallel_for(ceil_div(bytes, kParallelChunkBytes), [&](std::size_t chunk) {
    const std::uint64_t offset = chunk * kParallelChunkBytes;
    work(offset, std::min(kParallelChunkBytes, bytes - offset));
  });
}

}  // namespace

void move_bytes(void* to, const void* from, std::uint64_t bytes) {
  auto* target = static_cast<std::byte*>(to);
  const auto* source = static_cast<const std::byte*>(from);
  if (std::less()(target, source + bytes) && std::less()(source, static_cast<const std::byte*>(target) + bytes)) {
    std::memmove(to, from, bytes);
    return;
  }
  for_each_chunk(bytes, [&](std::uint64_t at, std::uint64_t count) { std::memcpy(target + at, source + at, count); });
}

void set_bytes(void* to, int value, std::uint64_t bytes) {
  auto* target = static_cast<std::byte*>(to);
  for_each_chunk(bytes, [&](std::uint64_t at, std::uint64_t count) { std::memset(target + at, value, count); });
}

}  // namespace cairn
