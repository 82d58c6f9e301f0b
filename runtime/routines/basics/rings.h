// Lighter than queues, for kernels that pass many small pieces between pipes.
#pragma once

#include "routines/basics/arena.h"

namespace cann_bench::basics {

/// Buffers that one pipe fills and another drains, in turn. Each has an event ID, from `first_event` up to at most 4.
template <HardEvent kFull, HardEvent kFree>
class Ring {
 public:
  __aicore__ inline Ring(Arena& arena, int32_t count, int32_t bytes, int32_t first_event = 0)
      : count_(count),
        bytes_(round_up(bytes, Arena::kRoundBytes)),
        first_event_(first_event),
        buffers_(arena.take(count * bytes_)) {
    for (int32_t i = 0; i < count_; ++i) AscendC::SetFlag<kFree>(event(i));
  }

  /// Zeroes the first bytes of each buffer. Call it before the first is filled.
  __aicore__ inline void clear(int32_t bytes) {
    for (int32_t i = 0; i < count_; ++i) {
      AscendC::Duplicate(buffers_[i * bytes_].template ReinterpretCast<uint16_t>(), uint16_t{0}, bytes / 2);
    }
    order<kFree>();
  }

  __aicore__ inline Bytes begin_filling() {
    AscendC::WaitFlag<kFree>(event(filled_));
    return buffers_[filled_ * bytes_];
  }

  __aicore__ inline void end_filling() {
    AscendC::SetFlag<kFull>(event(filled_));
    if (++filled_ == count_) filled_ = 0;
  }

  __aicore__ inline Bytes begin_draining() {
    AscendC::WaitFlag<kFull>(event(drained_));
    return buffers_[drained_ * bytes_];
  }

  __aicore__ inline void end_draining() {
    AscendC::SetFlag<kFree>(event(drained_));
    if (++drained_ == count_) drained_ = 0;
  }

  /// Call it last, once all that was filled is drained.
  __aicore__ inline void close() {
    for (int32_t i = 0; i < count_; ++i) AscendC::WaitFlag<kFree>(event(i));
  }

 private:
  __aicore__ inline event_t event(int32_t buffer) const { return static_cast<event_t>(first_event_ + buffer); }

  int32_t count_;
  int32_t bytes_;
  int32_t first_event_;
  Bytes buffers_;
  int32_t filled_ = 0;
  int32_t drained_ = 0;
};

using InputRing = Ring<HardEvent::MTE2_V, HardEvent::V_MTE2>;
using OutputRing = Ring<HardEvent::V_MTE3, HardEvent::MTE3_V>;

}  // namespace cann_bench::basics
