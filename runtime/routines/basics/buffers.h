// Buffers in UB, and their way from pipe to pipe.
#pragma once

#include "common/tile.h"

namespace cann_bench::basics {

using AscendC::HardEvent;
using Floats = Local<float>;
using Ints = Local<int32_t>;
using InputQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutputQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;

constexpr int32_t kUsableUbBytes = 184 * 1024;  ///< Select needs the 8 KiB beyond these.
constexpr int32_t kFloatsPerBlock = kBlockBytes / sizeof(float);
constexpr int32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

template <class To, class From>
__aicore__ inline Local<To> viewed(const Local<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

/// In whole repeats.
template <class T>
__aicore__ inline Local<T> allocate(AscendC::TPipe& pipe, int32_t count) {
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, round_up(count * static_cast<int32_t>(sizeof(T)), kRepeatBytes));
  return buffer.Get<T>();
}

/// Passes a filled buffer to the queue's second pipe.
template <class Queue, class T>
__aicore__ inline Local<T> hand_over(Queue& queue, const Local<T>& filled) {
  queue.EnQue(filled);
  return queue.template DeQue<T>();
}

/// The event's second pipe waits for all that its first has been given. It takes the last ID that a kernel may use, so
/// queues and rings may have five buffers between these pipes.
template <HardEvent kEvent>
__aicore__ inline void order() {
  AscendC::SetFlag<kEvent>(EVENT_ID5);
  AscendC::WaitFlag<kEvent>(EVENT_ID5);
}

}  // namespace cann_bench::basics
