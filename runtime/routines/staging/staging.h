// Buffers in UB for kernels that pass many small pieces between pipes, and hold floats whose dtype is a run-time value.
#pragma once

#include "common/launch.h"
#include "platform/platform_ascendc.h"

namespace cann_bench::pool {

using AscendC::HardEvent;
using Floats = Local<float>;

constexpr int32_t kFloatsPerBlock = kBlockBytes / sizeof(float);
constexpr int32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

inline int64_t vector_cores() { return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(); }

/// What a kernel's buffers may add up to. It leaves room for Select's scratch, and for the gaps of an Arena.
inline int64_t usable_ub_bytes() {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<int64_t>(bytes) - 14 * 1024;
}

/// This core's part of `total` units of work.
struct Portion {
  __aicore__ inline explicit Portion(int64_t total)
      : first(total * AscendC::GetBlockIdx() / AscendC::GetBlockNum()),
        end(total * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum()) {}

  int64_t first;
  int64_t end;
};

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

/// Makes one pipe wait for all that another has been given so far.
template <HardEvent kEvent>
__aicore__ inline void order() {
  AscendC::SetFlag<kEvent>(EVENT_ID5);  // No Ring has it.
  AscendC::WaitFlag<kEvent>(EVENT_ID5);
}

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

/// What a copy moves. Each pitch is in bytes, and at least `bytes` if there are several rows.
struct Rows {
  int32_t count;
  int32_t bytes;
  int64_t gm_pitch;
  int32_t ub_pitch;

  __aicore__ inline uint32_t gm_gap_bytes() const { return count > 1 ? gm_pitch - bytes : 0; }
  __aicore__ inline uint32_t ub_gap_blocks() const { return count > 1 ? (ub_pitch - bytes) / kBlockBytes : 0; }
};

__aicore__ inline void copy_in(const Bytes& to, uint64_t from, const Rows& rows) {
  const AscendC::DataCopyExtParams params(rows.count, rows.bytes, rows.gm_gap_bytes(), rows.ub_gap_blocks(), 0);
  AscendC::DataCopyPad(to, global_tensor<uint8_t>(from, 0), params, AscendC::DataCopyPadExtParams<uint8_t>());
}

__aicore__ inline void copy_out(uint64_t to, const Bytes& from, const Rows& rows) {
  const AscendC::DataCopyExtParams params(rows.count, rows.bytes, rows.ub_gap_blocks(), rows.gm_gap_bytes(), 0);
  AscendC::DataCopyPad(global_tensor<uint8_t>(to, 0), from, params);
}

/// The values as float32: `from` itself if it has them so, and else `spare`.
__aicore__ inline Floats widened(const Bytes& from, DType dtype, const Floats& spare, int32_t count) {
  if (dtype == DType::kFloat32) return from.ReinterpretCast<float>();
  if (dtype == DType::kFloat16) {
    AscendC::Cast(spare, from.ReinterpretCast<half>(), AscendC::RoundMode::CAST_NONE, count);
  } else {
    AscendC::Cast(spare, from.ReinterpretCast<bfloat16_t>(), AscendC::RoundMode::CAST_NONE, count);
  }
  return spare;
}

/// To float16 or bfloat16.
__aicore__ inline void narrow(const Bytes& to, DType dtype, const Floats& from, int32_t count) {
  if (dtype == DType::kFloat16) {
    AscendC::Cast(to.ReinterpretCast<half>(), from, AscendC::RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(to.ReinterpretCast<bfloat16_t>(), from, AscendC::RoundMode::CAST_RINT, count);
  }
}

/// Integer division in floats, for tables of offsets. Each dividend is a whole number below 2^21 plus a half, which
/// keeps rounding from reaching the next quotient.
__aicore__ inline void divide_down(const Floats& quotients, const Floats& dividends, int32_t divisor, int32_t count) {
  AscendC::Muls(quotients, dividends, 1.0F / static_cast<float>(divisor), count);
  AscendC::Cast(quotients, quotients, AscendC::RoundMode::CAST_FLOOR, count);
}

/// Adds `parts` runs of `count` values pairwise, into the first.
__aicore__ inline void add_parts(const Floats& values, int32_t parts, int32_t count) {
  while (parts > 1) {
    const int32_t pairs = parts / 2;
    parts -= pairs;
    AscendC::Add(values, values, values[parts * count], pairs * count);
  }
}

}  // namespace cann_bench::pool
