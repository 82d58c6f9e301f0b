// Running cases side by side without raising the peak of memory.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>

namespace cairn::eval {

/// Calls `body` for each index of `costs`, on up to `threads` threads. Indices start in order as far as they can:
/// those running together never cost more than `budget`, and one that costs more runs alone.
/// After an exception nothing more starts, and the first is rethrown.
void run_within_budget(std::span<const std::uint64_t> costs, std::uint64_t budget, unsigned threads,
                       const std::function<void(std::size_t)>& body);

/// The same rule, for work that arrives while other work runs. It is let in in the order of its arrival.
class MemoryGate {
 public:
  explicit MemoryGate(std::uint64_t budget) : budget_(budget), unspent_(budget) {}

  class Pass {
   public:
    /// Waits until there is room.
    Pass(MemoryGate& gate, std::uint64_t cost);
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

   private:
    MemoryGate& gate_;
    std::uint64_t cost_;
  };

 private:
  std::uint64_t budget_;
  std::uint64_t unspent_;
  std::uint64_t arrived_ = 0;
  std::uint64_t admitted_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace cairn::eval
