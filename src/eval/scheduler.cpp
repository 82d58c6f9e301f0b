#include "eval/scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

namespace cairn::eval {

void run_within_budget(std::span<const std::uint64_t> costs, std::uint64_t budget, unsigned threads,
                       const std::function<void(std::size_t)>& body) {
  std::list<std::size_t> waiting(costs.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::mutex mutex;
  std::condition_variable finished;
  std::uint64_t unspent = budget;
  std::exception_ptr failure;
  const auto cost_of = [&](std::size_t index) { return std::min(costs[index], budget); };

  const auto work = [&] {
    std::unique_lock lock(mutex);
    while (!waiting.empty()) {
      const auto next = std::ranges::find_if(waiting, [&](std::size_t index) { return cost_of(index) <= unspent; });
      if (next == waiting.end()) {
        finished.wait(lock);
        continue;
      }
      const std::size_t index = *next;
      waiting.erase(next);
      unspent -= cost_of(index);
      lock.unlock();
      std::exception_ptr thrown;
      try {
        body(index);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      unspent += cost_of(index);
      if (thrown) waiting.clear();
      if (!failure) failure = thrown;
      finished.notify_all();
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(threads, costs.size())) helpers.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

MemoryGate::Pass::Pass(MemoryGate& gate, std::uint64_t cost) : gate_(gate), cost_(std::min(cost, gate.budget_)) {
  std::unique_lock lock(gate.mutex_);
  const std::uint64_t turn = gate.arrived_++;
  gate.changed_.wait(lock, [&] { return gate.admitted_ == turn && cost_ <= gate.unspent_; });
  gate.unspent_ -= cost_;
  ++gate.admitted_;
  gate.changed_.notify_all();
}

MemoryGate::Pass::~Pass() {
  const std::lock_guard lock(gate_.mutex_);
  gate_.unspent_ += cost_;
  gate_.changed_.notify_all();
}

}  // namespace cairn::eval
