// Drives the timing model with bare instructions. No bytes move, so a test may copy gigabytes.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <vector>

#include "emu/global_memory.h"
#include "emu/timing.h"

namespace cairn::emu {

/// The chip of the vendor's published examples.
inline const Chip& example_chip() {
  static const Chip chip = load_chip("910B1");
  return chip;
}

inline Instruction copy(Allocation& tensor, std::uint64_t offset, const Footprint& rows, bool is_write = false,
                        bool bypasses_l2 = false) {
  return {.name = "DataCopy",
          .site = Site(),
          .pipe = is_write ? Pipe::kMte3 : Pipe::kMte2,
          .operation = Operation::kCopy,
          .accesses = {{Memory::kGm, is_write, tensor.begin + offset, rows, "", &tensor, bypasses_l2}}};
}

inline Instruction order(Operation operation, Pipe pipe, std::uint32_t flag = 0) {
  return {.name = "Order", .site = Site(), .pipe = pipe, .operation = operation, .flag = flag};
}

inline Instruction compute(std::uint64_t repeats, std::vector<Access> operands = {},
                           VectorClass kind = VectorClass::kOneSource) {
  return {"Compute", Site(), Pipe::kVector, Operation::kVector, std::move(operands), {kind, 4, repeats}};
}

class Model : public Timeline {
 public:
  explicit Model(const Chip& chip = example_chip(), std::uintptr_t first_address = 1 << 20)
      : device(chip), chip_(chip), next_address_(first_address) {}

  Allocation& allocate(std::uint64_t bytes) {
    Allocation& allocation = allocations_.emplace_back();
    allocation.begin = next_address_;
    allocation.bytes = bytes;
    next_address_ += bytes + (1 << 20);
    return allocation;
  }

  /// `block` records one core's instructions.
  LaunchEvent launch(std::size_t cores, const std::function<void(CoreClock&, std::uint64_t)>& block) {
    std::deque<CoreClock> clocks;
    std::vector<CoreClock*> pointers;
    while (clocks.size() < cores) pointers.push_back(&clocks.emplace_back(chip_, kind));
    spans.clear();
    device.start_launch(pointers, keeps_spans ? this : nullptr);
    for (std::size_t core = 0; core < cores; ++core) {
      clocks[core].start_block();
      block(clocks[core], core);
      clocks[core].record(order(Operation::kBarrier, Pipe::kAll));
    }
    LaunchEvent launch;
    device.end_launch(launch);
    return launch;
  }

  void add(const Span& span) override { spans.push_back(span); }

  [[nodiscard]] double sum(double Span::* field) const {
    double total = 0;
    for (const Span& span : spans) total += span.*field;
    return total;
  }

  DeviceClock device;
  CoreKind kind = CoreKind::kVector;
  bool keeps_spans = false;
  std::vector<Span> spans;

 private:
  const Chip& chip_;
  std::uintptr_t next_address_;
  std::deque<Allocation> allocations_;
};

}  // namespace cairn::emu
