// Turns a bit for each element into the number of set bits up to it.
#pragma once

#include "routines/sorting/keys.h"

namespace cann_bench::sorting {

class RunningSum {
 public:
  /// `memory` has room for room(most) elements.
  __aicore__ inline RunningSum(const Ints& memory, int32_t most)
      : first_(memory), second_(memory[most + kFront]), offsets_(memory[2 * (most + kFront)]) {
    AscendC::Duplicate(first_, 0, kFront);
    AscendC::CreateVecIndex(offsets_, 0, most);
    AscendC::Muls(offsets_, offsets_, 4, most);
  }

  HOST_AND_DEVICE static constexpr int32_t room(int32_t most) { return 3 * most + 2 * kFront; }

  /// Element i of the result counts bits 0 to i. It lasts until the next call.
  __aicore__ inline Ints of(const Bytes& bits, int32_t count) const {
    constexpr int32_t kBlockLanes = kBlockBytes / 4;
    Ints sums = first_[kFront];
    Ints other = second_[kFront];
    AscendC::Duplicate(other, 1, count);
    keep_or(viewed<float>(sums), viewed<float>(other), bits, 0, count);
    // Operands start at whole blocks, so a shorter shift needs a Gather.
    for (int32_t shift = 1; shift < kBlockLanes; shift *= 2) {
      gather(other, first_, offsets_, count, 4 * (kFront - shift));
      AscendC::Add(sums, sums, other, count);
    }
    for (int32_t shift = kBlockLanes; shift < count; shift *= 2) {
      AscendC::Adds(other, sums, 0, shift);
      AscendC::Add(other[shift], sums[shift], sums, count - shift);
      const Ints done = other;
      other = sums;
      sums = done;
    }
    return sums;
  }

 private:
  static constexpr int32_t kFront = 64;  // Zeros before the first element.

  Ints first_;
  Ints second_;
  Ints offsets_;
};

}  // namespace cann_bench::sorting
