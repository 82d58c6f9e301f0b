// Copies of at most 4,095 rows between GM and UB, measured in bytes or in elements. In UB a row starts at a whole
// block.
#pragma once

#include "common/launch.h"
#include "routines/basics/buffers.h"

namespace cann_bench::basics {

/// What a copy moves. Each pitch is in bytes, and at least `bytes` if there are several rows.
struct Rows {
  __aicore__ inline Rows(int32_t row_bytes) : Rows(1, row_bytes, 0, 0) {}
  __aicore__ inline Rows(int32_t rows, int32_t row_bytes, int64_t gm_pitch_bytes, int32_t ub_pitch_bytes)
      : count(rows), bytes(row_bytes), gm_pitch(gm_pitch_bytes), ub_pitch(ub_pitch_bytes) {}

  __aicore__ inline uint32_t gm_gap_bytes() const { return count > 1 ? gm_pitch - bytes : 0; }
  __aicore__ inline uint32_t ub_gap_blocks() const {
    return count > 1 ? static_cast<uint32_t>(ub_pitch - bytes) / kBlockBytes : 0;
  }

  int32_t count;
  int32_t bytes;
  int64_t gm_pitch;
  int32_t ub_pitch;
};

/// An address in GM is a GM_ADDR or a uint64_t.
template <class T, class Address>
__aicore__ inline void copy_in(const Local<T>& to, Address from, const Rows& rows) {
  const AscendC::DataCopyExtParams params(rows.count, rows.bytes, rows.gm_gap_bytes(), rows.ub_gap_blocks(), 0);
  AscendC::DataCopyPad(viewed<uint8_t>(to), global_tensor<uint8_t>((uint64_t)from, 0), params,
                       AscendC::DataCopyPadExtParams<uint8_t>());
}

/// An atomic copy needs the T of its mode.
template <class T, class Address>
__aicore__ inline void copy_out(Address to, const Local<T>& from, const Rows& rows) {
  const AscendC::DataCopyExtParams params(rows.count, rows.bytes, rows.ub_gap_blocks(), rows.gm_gap_bytes(), 0);
  AscendC::DataCopyPad(global_tensor<T>((uint64_t)to, 0), from, params);
}

template <class T>
__aicore__ inline uint32_t padding_blocks(Shape shape) {
  return (shape.pitch - shape.columns) * sizeof(T) / kBlockBytes;
}

/// `stride` is between the rows in GM, in elements.
template <class T>
__aicore__ inline void load_rows(const Local<T>& to, const AscendC::GlobalTensor<T>& from, int64_t stride,
                                 Shape shape) {
  const AscendC::DataCopyExtParams rows(shape.rows, shape.columns * sizeof(T), (stride - shape.columns) * sizeof(T),
                                        padding_blocks<T>(shape), 0);
  AscendC::DataCopyPad(to, from, rows, AscendC::DataCopyPadExtParams<T>());
}

template <class T>
__aicore__ inline void store_rows(const AscendC::GlobalTensor<T>& to, int64_t stride, const Local<T>& from,
                                  Shape shape) {
  const AscendC::DataCopyExtParams rows(shape.rows, shape.columns * sizeof(T), padding_blocks<T>(shape),
                                        (stride - shape.columns) * sizeof(T), 0);
  AscendC::DataCopyPad(to, from, rows);
}

template <class T>
__aicore__ inline void load_run(const Local<T>& to, const AscendC::GlobalTensor<T>& from, int32_t count) {
  load_rows(to, from, count, {1, count, count});
}

template <class T>
__aicore__ inline void store_run(const AscendC::GlobalTensor<T>& to, const Local<T>& from, int32_t count) {
  store_rows(to, count, from, {1, count, count});
}

}  // namespace cann_bench::basics
