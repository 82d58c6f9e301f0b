// Running cases side by side without raising the peak of memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace cairn::eval {

/// Calls `body` for each index of `costs`, on up to `threads` threads. Indices start in order as far as they can:
/// those running together never cost more than `budget`, and one that costs more runs alone.
/// After an exception nothing more starts, and the first is rethrown.
void run_within_budget(std::span<const std::uint64_t> costs, std::uint64_t budget, unsigned threads,
                       const std::function<void(std::size_t)>& body);

}  // namespace cairn::eval
