// The buffers of a cube core, and the events that pass them from pipe to pipe.
#pragma once

#include "common/matmul/product.h"
#include "routines/convolution/geometry.h"

namespace cann_bench::conv {

constexpr uint32_t kStepBytes = 32 * 1024;     ///< Half of L0A or L0B.
constexpr uint32_t kHalfSumBytes = 64 * 1024;  ///< Half of L0C.

template <class T>
__aicore__ inline Local<T> l1(uint32_t address, uint32_t bytes) {
  return Local<T>(AscendC::TPosition::A1, address, bytes / sizeof(T));
}

/// The stages of L1. Unlike cube::Ring, it lets MTE2 be given the next ones before MTE1 is given this one.
class Stages {
  using Event = AscendC::HardEvent;

 public:
  __aicore__ inline explicit Stages(uint32_t count) : count_(count) {
    for (uint32_t slot = 0; slot < count_; ++slot) end_use(slot);
  }

  __aicore__ inline uint32_t after(uint32_t slot) const { return slot + 1 == count_ ? 0 : slot + 1; }
  __aicore__ inline static void begin_fill(uint32_t slot) { AscendC::WaitFlag<Event::MTE1_MTE2>(slot); }
  __aicore__ inline static void end_fill(uint32_t slot) { AscendC::SetFlag<Event::MTE2_MTE1>(slot); }
  __aicore__ inline static void begin_use(uint32_t slot) { AscendC::WaitFlag<Event::MTE2_MTE1>(slot); }
  __aicore__ inline static void end_use(uint32_t slot) { AscendC::SetFlag<Event::MTE1_MTE2>(slot); }

  __aicore__ inline void drain() const {
    for (uint32_t slot = 0; slot < count_; ++slot) begin_fill(slot);
  }

 private:
  uint32_t count_;
};

/// MTE2 fills a ring of stages in L1, MTE1 the halves of L0A and L0B in turn, and Fixpipe empties L0C.
template <class T>
class CubePipes {
  using Event = AscendC::HardEvent;
  using Position = AscendC::TPosition;

 public:
  __aicore__ inline CubePipes(uint32_t stage_count, uint32_t sum_buffers)
      : stages(stage_count), steps_(2), sum_ring_(sum_buffers), sum_bytes_(2 * kHalfSumBytes / sum_buffers) {}

  /// Starts new sums. Both sizes are multiples of 16.
  __aicore__ inline void begin_sums(uint32_t rows, uint32_t columns) {
    sums_ = Local<float>(Position::CO1, sum_ring_.acquire() * kHalfSumBytes, sum_bytes_ / sizeof(float));
    sizes_.m = rows;
    sizes_.n = columns;
    sizes_.cmatrixInitVal = true;
    is_small_ = rows * columns < kLeastPipelinedFractals * kSide * kSide;
  }

  /// Adds the product of what `load(left, right)` puts into L0A and L0B.
  template <class Load>
  __aicore__ inline void multiply(uint32_t depth, bool is_left_transposed, const Load& load) {
    const uint32_t address = steps_.acquire() * kStepBytes;
    const Local<T> left(Position::A2, address, kStepBytes / sizeof(T));
    const Local<T> right(Position::B2, address, kStepBytes / sizeof(T));
    load(left, right);
    steps_.hand_over();
    sizes_.k = depth;
    sizes_.kDirectionAlign = sizeof(T) == 4 && is_left_transposed;
    AscendC::Mmad(sums_, left, right, sizes_);
    if (is_small_) AscendC::PipeBarrier<PIPE_M>();
    sizes_.cmatrixInitVal = false;
    steps_.release();
  }

  /// `write(sums)` takes them out of L0C.
  template <class Write>
  __aicore__ inline void end_sums(const Write& write) {
    sum_ring_.hand_over();
    write(sums_);
    sum_ring_.release();
  }

  __aicore__ inline void drain() {
    stages.drain();
    steps_.drain();
    sum_ring_.drain();
  }

  Stages stages;

 private:
  static constexpr uint32_t kLeastPipelinedFractals = 10;  ///< With fewer, an Mmad must wait for the one before it.

  cube::Ring<Event::MTE1_M, Event::M_MTE1> steps_;
  cube::Ring<Event::M_FIX, Event::FIX_M> sum_ring_;
  uint32_t sum_bytes_;
  Local<float> sums_;
  AscendC::MmadParams sizes_;
  bool is_small_ = false;
};

/// Rows of blocks from GM, end to end into L1.
__aicore__ inline void load_blocks(uint32_t to, uint64_t from, uint32_t rows, uint32_t width, uint32_t stride) {
  AscendC::DataCopy(l1<half>(to, rows * width * kBlockBytes), global_tensor<half>(from, 0),
                    AscendC::DataCopyParams(rows, width, rows > 1 ? stride - width : 0, 0));
}

/// Consecutive fractals from L1. They may start at any block.
template <class T>
__aicore__ inline void load_fractals(const Local<T>& to, uint32_t from, uint32_t count) {
  AscendC::LoadData2DParams fractals;
  fractals.repeatTimes = count;
  fractals.srcStride = 1;
  AscendC::LoadData(to, l1<T>(from, count * kSide * kBlockBytes), fractals);
}

}  // namespace cann_bench::conv
