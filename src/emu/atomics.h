// Atomic stores to GM. A core collects them, and they are applied between epochs, core by core, so that a
// floating-point sum never depends on which thread came first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cairn/ascendc/core_calls.h"
#include "emu/instruction.h"

namespace cairn::emu {

struct AtomicMode {
  sdk::Atomic operation = sdk::Atomic::kNone;
  Element element = Element::kFloat;
  Site site = Site();  ///< Where it was turned on.
};

class PendingAtomics {
 public:
  void add(const AtomicMode& mode, std::byte* target, const std::byte* values, std::uint64_t bytes);
  void apply();

  [[nodiscard]] std::size_t bytes() const { return values_.size(); }
  /// May say true of bytes between two stores.
  [[nodiscard]] bool may_touch(std::uintptr_t begin, std::uintptr_t end) const { return begin < end_ && begin_ < end; }

 private:
  struct Store {
    std::byte* target;
    std::uint64_t bytes;
    sdk::Atomic operation;
    Element element;
  };

  std::vector<Store> stores_;
  std::vector<std::byte> values_;
  std::uintptr_t begin_ = UINTPTR_MAX;
  std::uintptr_t end_ = 0;
};

}  // namespace cairn::emu
