// Dividing a tensor between threads so that sums come out the same for any number of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/parallel.h"

namespace cairn::verify {

/// Elements converted at a time; a few such buffers stay in the first-level cache.
inline constexpr std::size_t kBlockElements = 1024;

/// Calls `scan(begin, end)` on pieces of [0, count) in parallel, and merges the results in order with `+=`.
/// The pieces depend on `count` and `grain` alone, begin at multiples of `grain`, and number at most 256.
template <class Scan>
[[nodiscard]] auto scan_chunks(std::uint64_t count, const Scan& scan, std::uint64_t grain = 64 * kBlockElements) {
  constexpr std::uint64_t kMostChunks = 256;
  const std::uint64_t length = grain * (count / grain / kMostChunks + 1);
  std::vector<decltype(scan(count, count))> results(std::max<std::uint64_t>(1, (count + length - 1) / length));
  parallel_for(results.size(), [&](std::size_t chunk) {
    results[chunk] = scan(chunk * length, std::min(count, (chunk + 1) * length));
  });
  auto total = std::move(results.front());
  for (std::size_t chunk = 1; chunk < results.size(); ++chunk) total += results[chunk];
  return total;
}

/// Calls `visit(first, length)` on consecutive blocks of [begin, end).
template <class Visit>
void for_each_block(std::uint64_t begin, std::uint64_t end, const Visit& visit) {
  for (; begin < end; begin += kBlockElements) visit(begin, std::min<std::size_t>(kBlockElements, end - begin));
}

}  // namespace cairn::verify
