// Buffers in UB, placed with regard to its banks.
#pragma once

#include "platform/platform_ascendc.h"
#include "routines/basics/buffers.h"

namespace cann_bench::basics {

/// What a kernel's buffers may add up to. It leaves room for Select's scratch, and for the gaps of an Arena.
inline int64_t usable_ub_bytes() {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<int64_t>(bytes) - 14 * 1024;
}

class Arena {
 public:
  /// UB's banks recur at this distance.
  static constexpr int32_t kRoundBytes = 2 * kRepeatBytes;

  __aicore__ inline explicit Arena(AscendC::TPipe& pipe) : pipe_(pipe) {}

  template <class T = uint8_t>
  __aicore__ inline Local<T> take(int32_t count) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe_.InitBuffer(buffer, round_up<int32_t>(count * sizeof(T), kRoundBytes));
    return buffer.Get<T>();
  }

  /// One that an instruction can read beside those of take(), without a conflict of banks.
  template <class T>
  __aicore__ inline Local<T> take_staggered(int32_t count) {
    constexpr int32_t kSkipped = kRepeatBytes / sizeof(T);
    return take<T>(count + kSkipped)[kSkipped];
  }

 private:
  AscendC::TPipe& pipe_;
};

}  // namespace cann_bench::basics
