// y = x * factor, on up to 8 cores. The tests plant their faults with the macros.
#pragma once

#include "kernel_operator.h"

#ifndef EXTRA_ELEMENTS
#define EXTRA_ELEMENTS 0
#endif
#ifndef ELEMENT
#define ELEMENT float
#endif

constexpr uint32_t kTileElements = 1024;

template <class T, bool kWaitsForLoad = true>
__global__ __aicore__ void scale_kernel(__gm__ T* x, __gm__ T* y, int64_t count, float factor) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kTileElements * sizeof(T));
  const AscendC::LocalTensor<T> tile = buffer.Get<T>();
  AscendC::GlobalTensor<T> input;
  AscendC::GlobalTensor<T> output;
  input.SetGlobalBuffer(x);
  output.SetGlobalBuffer(y);
  const int64_t step = AscendC::GetBlockNum() * kTileElements;
  for (int64_t at = AscendC::GetBlockIdx() * kTileElements; at < count; at += step) {
    const auto length = static_cast<uint32_t>(count - at < kTileElements ? count - at : kTileElements);
    const AscendC::DataCopyExtParams copy{1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(tile, input[at], copy, AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
    if (kWaitsForLoad) AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::Muls(tile, tile, static_cast<T>(factor), length + EXTRA_ELEMENTS);  // compute
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(output[at], tile, copy);  // store
    AscendC::PipeBarrier<PIPE_ALL>();
  }
}
