// What a trial launch has overwritten, so that it can be put back.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "base/bulk_bytes.h"
#include "emu/global_memory.h"

namespace cairn::tile {

class Snapshot {
 public:
  /// Every core calls it before it writes to the allocation, which is open.
  void keep(emu::Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<std::byte[]>& kept = kept_[&allocation];
    if (kept) return;
    kept = std::make_unique_for_overwrite<std::byte[]>(allocation.bytes);
    std::copy_n(reinterpret_cast<const std::byte*>(allocation.begin), allocation.bytes, kept.get());
  }

  void restore(emu::GlobalMemory& memory) const {
    for (const auto& [allocation, kept] : kept_) {
      memory.open(*allocation);
      move_bytes(reinterpret_cast<void*>(allocation->begin), kept.get(), allocation->bytes);
    }
  }

 private:
  std::mutex mutex_;
  std::map<emu::Allocation*, std::unique_ptr<std::byte[]>> kept_;
};

}  // namespace cairn::tile
