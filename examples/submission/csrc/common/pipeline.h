// The device's side: a double-buffered pipeline that hands a kernel float32 tiles, whatever the tensors' dtypes.
//
//   GM --copy (MTE2)--> input queue --widen, maths, narrow (V)--> output queue --copy (MTE3)--> GM
//
// The three pipes run at once, and each call only issues work to one of them. The queues order the pipes: EnQue and
// DeQue make a consumer wait for its data, FreeTensor and AllocTensor make a producer wait for its buffer. With two
// buffers a queue, one tile is copied in and another out while a third is computed. The compiler orders one vector
// instruction after another (--cce-auto-sync, on by default), so the maths needs no barriers.
#pragma once

#include "common/tiling.h"
#include "kernel_operator.h"

namespace cann_bench {

using Tile = AscendC::LocalTensor<float>;

constexpr int32_t kBuffersPerQueue = 2;

/// UB bytes for each element of a tile. Add up a kernel's for make_tiling.
constexpr int64_t kScratchBytes = sizeof(float);
template <class T>
constexpr int64_t kWriterBytes = kBuffersPerQueue * sizeof(T) + (sizeof(T) < sizeof(float) ? sizeof(float) : 0);
template <class T>
constexpr int64_t kReaderBytes = kWriterBytes<T> + (sizeof(T) == 1 ? sizeof(half) : 0);

__aicore__ inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/// `count` consecutive elements of a tensor. Offsets need 64 bits; nothing in UB does.
struct Span {
  int64_t offset;
  int32_t count;
};

/// The tiles of this core's share: `for (Span span = share.first(); span.count > 0; span = share.after(span))`.
class Share {
 public:
  __aicore__ inline explicit Share(const Tiling& tiling) : tile_length_(tiling.tile_length) {
    begin_ = smaller(AscendC::GetBlockIdx() * tiling.share, tiling.count);
    end_ = smaller(begin_ + tiling.share, tiling.count);
  }

  __aicore__ inline int64_t begin() const { return begin_; }
  __aicore__ inline int64_t end() const { return end_; }
  __aicore__ inline Span first() const { return from(begin_); }
  __aicore__ inline Span after(Span span) const { return from(span.offset + span.count); }

 private:
  __aicore__ inline Span from(int64_t offset) const {
    return {offset, static_cast<int32_t>(smaller(tile_length_, end_ - offset))};
  }

  int64_t tile_length_;
  int64_t begin_;
  int64_t end_;
};

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> global_tensor(GM_ADDR address, int64_t offset) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
  return tensor;
}

/// For DataCopyPad, which moves any number of bytes. DataCopy would drop a tail of less than 32.
template <class T>
__aicore__ inline AscendC::DataCopyExtParams one_row(int32_t count) {
  return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
}

/// A tile for intermediate values.
class Scratch {
 public:
  __aicore__ inline Scratch(AscendC::TPipe& pipe, int32_t tile_length) {
    pipe.InitBuffer(buffer_, tile_length * sizeof(float));
  }

  __aicore__ inline Tile tile() { return buffer_.Get<float>(); }

 private:
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
};

/// Brings in tiles of float, half, bfloat16_t, int8_t or uint8_t. Follow each read() with a release().
template <class T>
class TileReader {
 public:
  __aicore__ inline TileReader(AscendC::TPipe& pipe, int32_t tile_length) {
    pipe.InitBuffer(queue_, kBuffersPerQueue, tile_length * sizeof(T));
    if constexpr (sizeof(T) < sizeof(float)) pipe.InitBuffer(floats_, tile_length * sizeof(float));
    if constexpr (sizeof(T) == 1) pipe.InitBuffer(halves_, tile_length * sizeof(half));
  }

  /// The span's values as float32. The caller may overwrite them.
  __aicore__ inline Tile read(GM_ADDR tensor, Span span) { return read(tensor, span, one_row<T>(span.count)); }

  /// The same for several rows, which start at `span.offset` in GM and fill `span.count` elements of UB.
  __aicore__ inline Tile read(GM_ADDR tensor, Span span, const AscendC::DataCopyExtParams& rows) {
    const AscendC::LocalTensor<T> empty = queue_.template AllocTensor<T>();
    AscendC::DataCopyPad(empty, global_tensor<T>(tensor, span.offset), rows, AscendC::DataCopyPadExtParams<T>());
    queue_.EnQue(empty);
    held_ = queue_.template DeQue<T>();
    return widen(span.count);
  }

  /// Call it after the last instruction that uses the tile.
  __aicore__ inline void release() { queue_.FreeTensor(held_); }

 private:
  __aicore__ inline Tile widen(int32_t count) {
    if constexpr (sizeof(T) == sizeof(float)) {
      return held_;
    } else {
      const Tile floats = floats_.template Get<float>();
      if constexpr (sizeof(T) == 1) {  // 8-bit integers convert only to half, which holds them exactly.
        const AscendC::LocalTensor<half> halves = halves_.template Get<half>();
        AscendC::Cast(halves, held_, AscendC::RoundMode::CAST_NONE, count);
        AscendC::Cast(floats, halves, AscendC::RoundMode::CAST_NONE, count);
      } else {
        AscendC::Cast(floats, held_, AscendC::RoundMode::CAST_NONE, count);
      }
      return floats;
    }
  }

  AscendC::TQue<AscendC::TPosition::VECIN, 1> queue_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> floats_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> halves_;
  AscendC::LocalTensor<T> held_;
};

/// Sends out tiles as float, half or bfloat16_t. Follow each acquire() with a write().
template <class T>
class TileWriter {
 public:
  __aicore__ inline TileWriter(AscendC::TPipe& pipe, int32_t tile_length) {
    pipe.InitBuffer(queue_, kBuffersPerQueue, tile_length * sizeof(T));
    if constexpr (sizeof(T) < sizeof(float)) pipe.InitBuffer(floats_, tile_length * sizeof(float));
  }

  /// Where to compute the float32 result. It may hold intermediate values first.
  __aicore__ inline Tile acquire() {
    held_ = queue_.template AllocTensor<T>();
    if constexpr (sizeof(T) == sizeof(float)) {
      return held_;
    } else {
      return floats_.template Get<float>();
    }
  }

  /// Rounds the result to the nearest T and stores it.
  __aicore__ inline void write(GM_ADDR tensor, Span span) { write(tensor, span, one_row<T>(span.count)); }

  /// The same for several rows, which fill `span.count` elements of UB and start at `span.offset` in GM.
  __aicore__ inline void write(GM_ADDR tensor, Span span, const AscendC::DataCopyExtParams& rows) {
    if constexpr (sizeof(T) < sizeof(float)) {
      AscendC::Cast(held_, floats_.template Get<float>(), AscendC::RoundMode::CAST_RINT, span.count);
    }
    queue_.EnQue(held_);
    AscendC::LocalTensor<T> full = queue_.template DeQue<T>();
    AscendC::DataCopyPad(global_tensor<T>(tensor, span.offset), full, rows);
    queue_.FreeTensor(full);
  }

 private:
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> floats_;
  AscendC::LocalTensor<T> held_;
};

}  // namespace cann_bench
