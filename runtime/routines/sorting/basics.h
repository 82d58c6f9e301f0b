// What all sorting kernels use: dtypes, copies, waits and tables of offsets.
#pragma once

#include <cstdint>
#include <type_traits>

#include "common/tile.h"
#include "platform/platform_ascendc.h"

namespace cann_bench::sorting {

using Floats = Local<float>;
using Ints = Local<int32_t>;
using AscendC::CMPMODE;
using AscendC::HardEvent;
using AscendC::RoundMode;
using InputQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutputQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;

/// Select needs the 8 KiB of UB beyond these.
constexpr int32_t kUsableUbBytes = 184 * 1024;

/// Numbered as DTYPES in cann_bench/runtime/launch.py.
enum class Dtype : int32_t { kFloat32, kFloat16, kBfloat16, kInt8, kUint8, kInt16, kInt32, kInt64, kBool };

HOST_AND_DEVICE int32_t bytes_of(Dtype dtype) {
  if (dtype == Dtype::kInt64) return 8;
  if (dtype == Dtype::kFloat32 || dtype == Dtype::kInt32) return 4;
  return dtype == Dtype::kFloat16 || dtype == Dtype::kBfloat16 || dtype == Dtype::kInt16 ? 2 : 1;
}
HOST_AND_DEVICE bool is_float(Dtype dtype) { return dtype <= Dtype::kBfloat16; }
/// A float cannot hold all its values.
HOST_AND_DEVICE bool is_wide(Dtype dtype) { return dtype == Dtype::kInt32 || dtype == Dtype::kInt64; }

inline int64_t vector_cores() { return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(); }
inline uint32_t cores_for(int64_t pieces) { return static_cast<uint32_t>(smaller(pieces, vector_cores())); }

/// This core's part of `total` things.
struct Part {
  __aicore__ inline explicit Part(int64_t total)
      : begin(total * AscendC::GetBlockIdx() / AscendC::GetBlockNum()),
        end(total * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum()) {}
  int64_t begin;
  int64_t end;
};

template <class To, class From>
__aicore__ inline Local<To> viewed(const Local<From>& tensor) {
  return tensor.template ReinterpretCast<To>();
}

template <class T>
__aicore__ inline Local<T> allocate(AscendC::TPipe& pipe, int32_t count) {
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, round_up(count * static_cast<int32_t>(sizeof(T)), kRepeatBytes));
  return buffer.Get<T>();
}

/// The event's second pipe waits for all that its first has been given.
template <HardEvent kEvent>
__aicore__ inline void await() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(kEvent));
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

/// Passes a filled buffer to the queue's second pipe.
template <class Queue>
__aicore__ inline Bytes hand_over(Queue& queue, const Bytes& filled) {
  queue.EnQue(filled);
  return queue.template DeQue<uint8_t>();
}

/// The shape of a copy. In UB, rows start at multiples of 32 B.
struct Rows {
  int32_t bytes;
  int32_t count = 1;
  int64_t gm_stride_bytes = 0;
  int32_t ub_stride_bytes = 0;

  __aicore__ inline uint32_t gm_gap_bytes() const {
    return count == 1 ? 0 : static_cast<uint32_t>(gm_stride_bytes - bytes);
  }
  __aicore__ inline uint32_t ub_gap_blocks() const { return count == 1 ? 0 : (ub_stride_bytes - bytes) / kBlockBytes; }
};

template <class T>
__aicore__ inline void load(const Local<T>& to, GM_ADDR from, const Rows& rows) {
  AscendC::GlobalTensor<uint8_t> source;
  source.SetGlobalBuffer(from);
  const AscendC::DataCopyExtParams shape{static_cast<uint16_t>(rows.count), static_cast<uint32_t>(rows.bytes),
                                         rows.gm_gap_bytes(), rows.ub_gap_blocks(), 0};
  AscendC::DataCopyPad(viewed<uint8_t>(to), source, shape, AscendC::DataCopyPadExtParams<uint8_t>());
}

/// An atomic store needs the T of its mode.
template <class T>
__aicore__ inline void store(GM_ADDR to, const Local<T>& from, const Rows& rows) {
  AscendC::GlobalTensor<T> target;
  target.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(to));
  const AscendC::DataCopyExtParams shape{static_cast<uint16_t>(rows.count), static_cast<uint32_t>(rows.bytes),
                                         rows.ub_gap_blocks(), rows.gm_gap_bytes(), 0};
  AscendC::DataCopyPad(target, from, shape);
}

/// to[i] is the element at byte offsets[i] + shift_bytes of `from`.
template <class T>
__aicore__ inline void gather(const Local<T>& to, const Local<T>& from, const Ints& offsets, int32_t count,
                              int32_t shift_bytes = 0) {
  AscendC::Gather(to, from, viewed<uint32_t>(offsets), shift_bytes, count);
}

/// Packs the elements whose bits are set, and returns how many those are.
template <class T>
__aicore__ inline int32_t compact(const Local<T>& to, const Local<T>& from, const Bytes& bits, int32_t count) {
  using Pattern = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  uint64_t kept = 0;
  AscendC::GatherMask(to, from, viewed<Pattern>(bits), true, count, {1, 1, 0, 0}, kept);
  await<HardEvent::V_S>();
  return static_cast<int32_t>(kept);
}

/// Packs word 0 or 1 of the first `count` pairs of each row. Rows are `stride` pairs apart, which is a multiple of 4.
__aicore__ inline void take_words(const Ints& to, const Ints& pairs, int32_t word, int32_t count, int32_t rows = 1,
                                  int32_t stride = 0) {
  uint64_t kept = 0;
  AscendC::GatherMask(to, pairs, static_cast<uint8_t>(word + 1), true, 2 * count,
                      {1, static_cast<uint16_t>(rows), static_cast<uint16_t>(stride / 4), 0}, kept);
}

/// Three nested loops, the innermost first, and what a step of each adds.
struct Nest {
  int32_t size0, step0;
  int32_t size1, step1;
  int32_t step2;
};

/// Adds factor * (i / divisor) to each to[i]. The quotients are exact for counts below 2^20.
__aicore__ inline void add_quotients(const Ints& to, int32_t divisor, int32_t factor, int32_t count,
                                     const Floats& scratch) {
  if (factor == 0 || divisor >= count) return;
  const Ints quotients = viewed<int32_t>(scratch);
  AscendC::CreateVecIndex(scratch, 0.5F, count);
  AscendC::Muls(scratch, scratch, 1.0F / static_cast<float>(divisor), count);
  AscendC::Cast(quotients, scratch, RoundMode::CAST_FLOOR, count);
  AscendC::Muls(quotients, quotients, factor, count);
  AscendC::Add(to, to, quotients, count);
}

/// to[i] is the sum at the nest's turn i.
__aicore__ inline void fill_offsets(const Ints& to, const Nest& nest, int32_t count, const Floats& scratch) {
  const int32_t step = nest.size0 == 1 ? nest.step1 : nest.step0;
  AscendC::CreateVecIndex(to, 0, count);
  if (step != 1) AscendC::Muls(to, to, step, count);
  add_quotients(to, nest.size0, nest.step1 - nest.size0 * step, count, scratch);
  add_quotients(to, nest.size0 * nest.size1, nest.step2 - nest.size1 * nest.step1, count, scratch);
}

}  // namespace cann_bench::sorting
