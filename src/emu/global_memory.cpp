#include "emu/global_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "base/bulk_bytes.h"
#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"
#include "base/host_memory.h"
#include "base/rounding.h"
#include "emu/check/global_shadow.h"
#include "emu/host/access_key.h"
#include "emu/host/provenance.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kGuardBytes = 2 * kMiB;
constexpr std::uint64_t kHugePageBytes = 2 * kMiB;
constexpr std::uint64_t kHostCheckBytes = 64 * kMiB;

/// Up to this many allocations are all opened for a launch, which spares a debugger the faults that open the others.
constexpr std::size_t kEagerAllocations = 16;

void protect(const Allocation& allocation, int protection) {
  if (pkey_mprotect(reinterpret_cast<void*>(allocation.begin), allocation.usable_bytes, protection,
                    device_memory_key()) != 0) {
    throw InternalError("The host refused to change the protection of device memory: " + errno_text());
  }
}

/// True if the slack was intact.
bool restore_slack(const Allocation& allocation) {
  auto* slack = reinterpret_cast<unsigned char*>(allocation.begin + allocation.bytes);
  const std::uint64_t count = allocation.usable_bytes - allocation.bytes;
  if (slack[0] == kPoison && std::memcmp(slack, slack + 1, count - 1) == 0) return true;
  std::memset(slack, kPoison, count);
  return false;
}

}  // namespace

std::string Allocation::describe(std::uintptr_t address, std::uint64_t count) const {
  const std::uint64_t first = address - begin;
  return fmt::format("bytes {} to {} of an allocation of {}", static_cast<std::int64_t>(first),
                     static_cast<std::int64_t>(first + count - 1), bytes);
}

std::variant<void*, MemoryLimit> GlobalMemory::allocate(std::uint64_t bytes) {
  if (bytes > capacity_bytes_ - used_bytes_) return MemoryLimit::kChip;
  if (bytes >= kHostCheckBytes && bytes + fresh_bytes_ > available_memory_bytes()) return MemoryLimit::kHost;

  const std::uint64_t usable_bytes = round_up(bytes + kReadSlackBytes, sysconf(_SC_PAGESIZE));
  const bool is_huge = bytes >= kHugePageBytes;
  const std::uint64_t reservation_bytes = usable_bytes + 2 * kGuardBytes + (is_huge ? kHugePageBytes : 0);
  void* mapping = mmap(nullptr, reservation_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return MemoryLimit::kHost;

  const auto reservation = reinterpret_cast<std::uintptr_t>(mapping);
  Allocation& allocation = allocations_[reservation + reservation_bytes];
  allocation.reservation = reservation;
  allocation.reservation_bytes = reservation_bytes;
  allocation.begin = round_up(reservation + kGuardBytes, is_huge ? kHugePageBytes : 1);
  allocation.bytes = bytes;
  allocation.usable_bytes = usable_bytes;
  allocation.shadow = std::make_shared<GlobalShadow>(bytes, fresh_.are_defined);
  allocation.fresh_byte = fresh_.value;
  if (follows_provenance_) allocation.provenance = std::make_shared<Provenance>(bytes);
  auto* data = reinterpret_cast<void*>(allocation.begin);
  if (is_huge) madvise(data, usable_bytes, MADV_HUGEPAGE);
  used_bytes_ += bytes;
  fresh_bytes_ += bytes;
  return data;
}

bool GlobalMemory::release(void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const Allocation* allocation = find(address);
  if (allocation == nullptr || allocation->begin != address) return false;
  used_bytes_ -= allocation->bytes;
  if (allocation->is_fresh) fresh_bytes_ -= allocation->bytes;
  munmap(reinterpret_cast<void*>(allocation->reservation), allocation->reservation_bytes);
  allocations_.erase(allocation->reservation + allocation->reservation_bytes);
  return true;
}

Allocation* GlobalMemory::find(std::uintptr_t address) {
  const auto next = allocations_.upper_bound(address);
  return next != allocations_.end() && address >= next->second.reservation ? &next->second : nullptr;
}

void GlobalMemory::follow_provenance() {
  follows_provenance_ = true;
  for_each([](Allocation& allocation) { allocation.provenance = std::make_shared<Provenance>(allocation.bytes); });
}

void GlobalMemory::open(Allocation& allocation, bool overwriting) {
  if (allocation.is_open.load(std::memory_order_acquire)) return;
  const std::lock_guard lock(opening_);
  if (allocation.is_open) return;
  protect(allocation, PROT_READ | PROT_WRITE);
  if (allocation.is_fresh) {
    if (!overwriting) set_bytes(reinterpret_cast<void*>(allocation.begin), fresh_.value, allocation.bytes);
    restore_slack(allocation);
    allocation.is_fresh = false;
    fresh_bytes_ -= allocation.bytes;
  }
  open_.push_back(&allocation);
  allocation.is_open.store(true, std::memory_order_release);
}

void GlobalMemory::prepare_launch() {
  const bool open_all = allocations_.size() <= kEagerAllocations;
  if (!open_all && fresh_bytes_ == 0) return;
  open_.reserve(allocations_.size());
  for (auto& [end, allocation] : allocations_) {
    if (open_all || allocation.is_fresh) open(allocation);
  }
}

const Allocation* GlobalMemory::close_all() {
  const Allocation* overrun = nullptr;
  for (Allocation* allocation : open_) {
    if (!restore_slack(*allocation) && (overrun == nullptr || allocation->bytes < overrun->bytes)) overrun = allocation;
    protect(*allocation, PROT_NONE);
    allocation->is_open = false;
  }
  open_.clear();
  return overrun;
}

}  // namespace cairn::emu
