// How matrices of 16-bit floats move through a cube core. Both dtypes are moved as half.
#pragma once

#include "common/tile.h"

namespace cann_bench::attention {

constexpr int32_t kFractalSide = 16;

__aicore__ inline int32_t padded(int32_t length) { return (length + kFractalSide - 1) & -kFractalSide; }

/// Buffers that one pipe fills and another takes, in turn. The events say that one is full and that one is free.
template <AscendC::HardEvent kFull, AscendC::HardEvent kFree, int32_t kSize, int32_t kFirstEvent = 0>
class Ring {
 public:
  __aicore__ inline Ring() {
    for (int32_t slot = 0; slot < kSize; ++slot) release(slot);
  }

  /// Returns the buffer's number. Several may be held at once.
  __aicore__ inline int32_t acquire() {
    const int32_t slot = next_;
    next_ = next_ + 1 == kSize ? 0 : next_ + 1;
    AscendC::WaitFlag<kFree>(kFirstEvent + slot);
    return slot;
  }

  __aicore__ inline void hand_over(int32_t slot) {
    AscendC::SetFlag<kFull>(kFirstEvent + slot);
    AscendC::WaitFlag<kFull>(kFirstEvent + slot);
  }

  __aicore__ inline void release(int32_t slot) { AscendC::SetFlag<kFree>(kFirstEvent + slot); }

  /// No flag may outlast the kernel.
  __aicore__ inline void drain() {
    for (int32_t slot = 0; slot < kSize; ++slot) acquire();
  }

 private:
  int32_t next_ = 0;
};

/// A matrix in L1, in NZ form.
struct Panel {
  Local<half> data;
  int32_t height;  ///< A multiple of 16.

  /// The column is a multiple of 16.
  __aicore__ inline Panel from(int32_t row, int32_t column) const {
    return {data[column * height + row * kFractalSide], height};
  }

  /// Fills every `spacing`th row, and pads it with zeros to a multiple of 16 columns.
  __aicore__ inline void load(const AscendC::GlobalTensor<half>& source, int32_t rows, int32_t columns, int64_t stride,
                              int32_t spacing = 1) const {
    constexpr int64_t kMostStride = 65535;
    const bool is_one_copy = stride > 0 && stride <= kMostStride;
    AscendC::Nd2NzParams layout;
    layout.ndNum = 1;
    layout.nValue = is_one_copy ? rows : 1;
    layout.dValue = columns;
    layout.srcNdMatrixStride = 0;
    layout.srcDValue = is_one_copy ? stride : columns;
    layout.dstNzC0Stride = height;
    layout.dstNzNStride = spacing;
    layout.dstNzMatrixStride = 0;
    for (int32_t row = 0; row < rows; row += layout.nValue) {
      AscendC::DataCopy(data[row * spacing * kFractalSide], source[row * stride], layout);
    }
  }

  /// To L0A, or transposed to L0B. A matrix in NZ form is an image that is one pixel high, so a 1 x 1 filter takes
  /// its rows in one instruction.
  __aicore__ inline void send_rows(const Local<half>& step, int32_t first_row, int32_t rows, int32_t columns,
                                   bool transposes) const {
    AscendC::LoadData3DParamsV2<half> window;
    window.l1H = 1;
    window.l1W = height;
    window.channelSize = padded(columns);
    window.kExtension = padded(columns);
    window.mStartPt = first_row;
    window.mExtension = padded(rows);
    window.enTranspose = transposes;
    AscendC::LoadData(step, data, window);
  }

  /// To L0B, as a factor whose k runs along the rows.
  __aicore__ inline void send_fractals(const Local<half>& step, int32_t columns) const {
    AscendC::LoadData2DParams fractals;
    fractals.repeatTimes = padded(columns) / kFractalSide * (height / kFractalSide);
    fractals.srcStride = 1;
    AscendC::LoadData(step, data, fractals);
  }
};

/// A matrix of sums in L0C.
struct Sums {
  Local<float> data;
  int32_t height;  ///< A multiple of 16.

  template <class Stored>
  __aicore__ inline void write(const AscendC::GlobalTensor<Stored>& target, int32_t first_row, int32_t rows,
                               int32_t columns, int64_t stride, QuantMode_t conversion = QuantMode_t::NoQuant) const {
    AscendC::FixpipeParamsV220 layout;
    layout.mSize = rows;
    layout.nSize = columns;
    layout.srcStride = height;
    layout.dstStride = stride;
    layout.quantPre = conversion;
    AscendC::Fixpipe(target, data[first_row * kFractalSide], layout);
  }
};

}  // namespace cann_bench::attention
